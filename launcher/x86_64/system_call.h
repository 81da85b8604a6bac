/* System calls for code that runs without libc. */
#pragma once

#include <sys/syscall.h>

/* Returns the result, or an errno negated. */
static inline long system_call(long number, long first, long second, long third, long fourth, long fifth) {
    register long r10 __asm__("r10") = fourth;
    register long r8 __asm__("r8") = fifth;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8)
                     : "rcx", "r11", "memory");
    return number;
}

#define SYSTEM_CALL_PADDED(number, a, b, c, d, e, ...) \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e))
/* SYSTEM_CALL(close, descriptor) */
#define SYSTEM_CALL(name, ...) SYSTEM_CALL_PADDED(SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0)
