/* The parts of the bridges that C cannot express. bridges.h gives the convention. */
#include "arch/x86_64/bridges.h"

        .intel_syntax noprefix
        .text

.macro FUNCTION name
        .globl \name
        .hidden \name
        .type \name, @function
        .p2align 4
\name:
        .cfi_startproc
        push rbp
        .cfi_def_cfa_offset 16
        .cfi_offset rbp, -16
        mov rbp, rsp
        .cfi_def_cfa_register rbp
.endm

.macro END name
        leave
        .cfi_def_cfa rsp, 8
        ret
        .cfi_endproc
        .size \name, . - \name
.endm

/* uint64_t bridge_to_compiled(Method *method, Thread *self, ArgumentRegisters *registers,
 *                             const uint64_t *stack, size_t stack_count, uintptr_t heap_base)
 * Returns rax, and leaves xmm0 in the first float of `registers`. */
FUNCTION bridge_to_compiled
        push r14
        push r15
        push rdx
        mov r15, rsi
        mov r14, r9
        test r8, 1                      /* rsp must be aligned to 16 at the call */
        jnz 2f
        push rax
        jmp 2f
1:      push qword ptr [rcx + r8 * 8]
2:      sub r8, 1
        jnc 1b
        mov rax, rdx
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movq xmm\n, [rax + BRIDGE_FLOATS + \n * 8]
.endr
        mov rsi, [rax + BRIDGE_INTEGERS]
        mov rdx, [rax + BRIDGE_INTEGERS + 8]
        mov rcx, [rax + BRIDGE_INTEGERS + 16]
        mov r8, [rax + BRIDGE_INTEGERS + 24]
        mov r9, [rax + BRIDGE_INTEGERS + 32]
        call [rdi]                      /* Method.entry_point */
        .globl bridge_to_compiled_return
        .hidden bridge_to_compiled_return
bridge_to_compiled_return:
        mov rdx, [rbp - 24]
        movq [rdx + BRIDGE_FLOATS], xmm0
        mov r14, [rbp - 8]
        mov r15, [rbp - 16]
END bridge_to_compiled

/* The entry point of every method that is not compiled. */
FUNCTION bridge_from_compiled
        sub rsp, BRIDGE_REGISTERS_BYTES
        mov [rsp + BRIDGE_INTEGERS], rsi
        mov [rsp + BRIDGE_INTEGERS + 8], rdx
        mov [rsp + BRIDGE_INTEGERS + 16], rcx
        mov [rsp + BRIDGE_INTEGERS + 24], r8
        mov [rsp + BRIDGE_INTEGERS + 32], r9
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movq [rsp + BRIDGE_FLOATS + \n * 8], xmm\n
.endr
        mov rsi, r15
        mov rdx, rsp
        mov rcx, rbp
        call bridge_interpret
        movq xmm0, rax
END bridge_from_compiled

        .section .note.GNU-stack, "", @progbits
