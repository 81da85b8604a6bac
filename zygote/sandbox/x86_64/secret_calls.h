/* The system calls that show the fork pass. In C, the compiler could leave a copy of the secret on the stack. */
#pragma once

#include <stdint.h>
#include <sys/syscall.h>
#include <sys/types.h>

/* Calls clone, and in the child setsid, with the secret's halves as their fifth and sixth arguments. Returns clone's
 * result, or an errno negated. */
static inline long clone_and_lead_session(unsigned long flags, pid_t *tid_address, const uint32_t *first_half,
                                          const uint32_t *second_half) {
    register pid_t *r10 __asm__("r10") = tid_address;
    long result = SYS_clone;
    __asm__ volatile("movl %[first], %%r8d\n"
                     "movl %[second], %%r9d\n"
                     "syscall\n"
                     "testq %%rax, %%rax\n"
                     "jnz 1f\n"
                     "movl %[setsid], %%eax\n"
                     "syscall\n"
                     "xorl %%eax, %%eax\n"
                     "1: xorl %%r8d, %%r8d\n"
                     "xorl %%r9d, %%r9d\n"
                     : "+&a"(result)
                     : "D"(flags), "S"(0L), "d"(0L),
                       "r"(r10), [first] "m"(*first_half), [second] "m"(*second_half), [setsid] "i"(SYS_setsid)
                     : "rcx", "r8", "r9", "r11", "cc", "memory");
    return result;
}
