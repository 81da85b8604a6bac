/* The parts of the bridges that C cannot express. bridges.h gives the convention.
 *
 * A stub that compiled code calls is told by C from which machine frame to return. That is its own, unless an exception
 * or a deoptimisation has ended some of its callers too. */
#include "arch/x86_64/bridges.h"

#define ARGUMENT_FLOATS 0, 1, 2, 3, 4, 5, 6, 7
#define VECTORS ARGUMENT_FLOATS, 8, 9, 10, 11, 12, 13, 14, 15

        .intel_syntax noprefix
        .text

.macro SYMBOL name
        .globl \name
        .hidden \name
\name:
.endm

.macro FUNCTION name
        .type \name, @function
        .p2align 4
        SYMBOL \name
        .cfi_startproc
        push rbp
        .cfi_def_cfa_offset 16
        .cfi_offset rbp, -16
        mov rbp, rsp
        .cfi_def_cfa_register rbp
.endm

.macro END name
        .cfi_endproc
        .size \name, . - \name
.endm

/* Into compiled code. The second argument is the Thread, and the fourth HEAP_BASE. */

.macro ENTER_JAVA
        push rbx
        push r12
        push r13
        push r14
        push r15
        mov r15, rsi
        mov r14, rcx
.endm

.macro RETURN_TO_C
        mov rbx, [rbp - 8]
        mov r12, [rbp - 16]
        mov r13, [rbp - 24]
        mov r14, [rbp - 32]
        mov r15, [rbp - 40]
        leave
        ret
.endm

.macro LOAD_ARGUMENTS base
.irp n, ARGUMENT_FLOATS
        movq xmm\n, [\base + BRIDGE_FLOATS + \n * 8]
.endr
        mov rsi, [\base + BRIDGE_INTEGERS]
        mov rdx, [\base + BRIDGE_INTEGERS + 8]
        mov rcx, [\base + BRIDGE_INTEGERS + 16]
        mov r8, [\base + BRIDGE_INTEGERS + 24]
        mov r9, [\base + BRIDGE_INTEGERS + 32]
        mov rdi, [\base + BRIDGE_METHOD]
.endm

/* (registers, self, entry, heap_base, stack, stack_count) */
FUNCTION bridge_to_compiled
        ENTER_JAVA
        test r9, 1                      /* rsp must be aligned to 16 at the call */
        jnz 2f
        push rax
        jmp 2f
1:      push qword ptr [r8 + r9 * 8]
2:      sub r9, 1
        jnc 1b
        mov rax, rdx
        LOAD_ARGUMENTS rdi
        call rax
        RETURN_TO_C
END bridge_to_compiled

/* (method, self, words, heap_base) */
FUNCTION bridge_to_compiled_plainly
        ENTER_JAVA
        push rax
        mov esi, [rdx]
        mov ecx, [rdx + 8]
        mov r8d, [rdx + 12]
        mov r9d, [rdx + 16]
        mov edx, [rdx + 4]
        call [rdi]
        RETURN_TO_C
END bridge_to_compiled_plainly

/* Out of it, with a method's arguments */

.macro CALL_WITH_ARGUMENTS function
        sub rsp, BRIDGE_REGISTERS_BYTES
        mov [rsp + BRIDGE_INTEGERS], rsi
        mov [rsp + BRIDGE_INTEGERS + 8], rdx
        mov [rsp + BRIDGE_INTEGERS + 16], rcx
        mov [rsp + BRIDGE_INTEGERS + 24], r8
        mov [rsp + BRIDGE_INTEGERS + 32], r9
.irp n, ARGUMENT_FLOATS
        movq [rsp + BRIDGE_FLOATS + \n * 8], xmm\n
.endr
        mov [rsp + BRIDGE_METHOD], rdi
        mov rsi, r15
        mov rdx, rsp
        call \function
.endm

/* Returns rax, whichever type it has, from the machine frame in rdx. */
.macro RETURN_OUTCOME
        movq xmm0, rax
        mov rsp, rdx
        pop rbp
        ret
.endm

/* The entry point of every method that is not compiled. */
FUNCTION bridge_from_compiled
        test byte ptr [rdi + METHOD_CALL_SHAPE], SHAPE_IS_MIXED
        jnz 1f
        push rbp
        push r15
        call bridge_interpret_plainly
        RETURN_OUTCOME
1:      CALL_WITH_ARGUMENTS bridge_interpret
        RETURN_OUTCOME
END bridge_from_compiled

FUNCTION bridge_enter_slowly
        CALL_WITH_ARGUMENTS bridge_enter
        mov rdx, rax
        test rax, rax
        jnz 1f
        LOAD_ARGUMENTS rsp
        leave
        jmp [rdi]
1:      RETURN_OUTCOME
END bridge_enter_slowly

/* Slow calls. Each has a stub that leaves its number where r15 would be saved. */

.macro EACH_INTEGER action
        .set .Lnumber, 0
.irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13
.if .Lnumber != 4 && .Lnumber != 5
        \action \name, (SAVED_INTEGERS+.Lnumber*8)
.endif
        .set .Lnumber, .Lnumber + 1
.endr
.endm

.macro SAVE name, offset
        mov [rbp + \offset], \name
.endm

.macro RESTORE name, offset
        mov \name, [rbp + \offset]
.endm

#define VECTOR(number) rbp + SAVED_VECTORS + number * SAVED_VECTOR_BYTES

        .type bridge_slow_call, @function
        .p2align 4
bridge_slow_call:
        .cfi_startproc
        .cfi_def_cfa rbp, 16
        .cfi_offset rbp, -16
        lea rsp, [rbp + SAVED_VECTORS]
        EACH_INTEGER SAVE
        cmp byte ptr [rip + bridge_saves_avx], 0
        je 1f
.irp n, VECTORS
        vmovdqu [VECTOR(\n)], ymm\n
.endr
        vzeroupper
        jmp 2f
1:
.irp n, VECTORS
        movdqu [VECTOR(\n)], xmm\n
.endr
2:      mov rdi, r15
        mov rsi, rbp
        mov rdx, [rbp - 8]
        call slow_call_run
        cmp rdx, rbp
        je 3f
        RETURN_OUTCOME

        /* Loading a whole ymm register slows the SSE code that follows, so it is done only where it matters. */
3:      cmp byte ptr [rip + bridge_saves_avx], 0
        je 4f
.irp n, VECTORS
.if \n == 0
        vmovdqu xmm0, [VECTOR(0) + 16]
.else
        vpor xmm0, xmm0, [VECTOR(\n) + 16]
.endif
.endr
        vptest xmm0, xmm0
        jz 4f
.irp n, VECTORS
        vmovdqu ymm\n, [VECTOR(\n)]
.endr
        jmp 5f
4:
.irp n, VECTORS
        movdqu xmm\n, [VECTOR(\n)]
.endr
5:      EACH_INTEGER RESTORE
        leave
        ret
END bridge_slow_call

/* Code that should be short has no fast path of its own, so the stubs for allocation start with one. */
.macro RETURN_IF_ALLOCATED is_array
        push rax
        push rcx
        movsxd rcx, dword ptr [r15 + THREAD_SLOW_VALUES]
.if \is_array
        movzx ecx, byte ptr [r14 + rcx + LAYOUT_ELEMENT_SHIFT]
        mov eax, [r15 + THREAD_SLOW_VALUES + 8]
        shl rax, cl
        add rax, ARRAY_ELEMENTS_OFFSET + 7
        and rax, -8
.else
        mov eax, [r14 + rcx + LAYOUT_INSTANCE_BYTES]
.endif
        mov rcx, [r15 + THREAD_ALLOCATION]
        add rax, rcx
        cmp rax, [r15 + THREAD_ALLOCATION + 8]
        ja 1f
        mov [r15 + THREAD_ALLOCATION], rax
        mov eax, [r15 + THREAD_SLOW_VALUES]
        mov [rcx], eax
.if \is_array
        mov eax, [r15 + THREAD_SLOW_VALUES + 8]
        mov [rcx + ARRAY_LENGTH_OFFSET], eax
.endif
        sub rcx, r14
        shr rcx, 3
        mov [r15 + THREAD_SLOW_VALUES], rcx
        pop rcx
        pop rax
        pop rbp
        ret
1:      pop rcx
        pop rax
.endm

/* Tries a function of monitor.h on the slow call's object, saving only the registers that it may change. */
.macro RETURN_IF_DONE_BY function
.irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rax
        push \register
.endr
        mov rdi, r15
        mov esi, [r15 + THREAD_SLOW_VALUES]
        lea rsi, [r14 + rsi * 8]
        call \function
        test al, al
.irp register, rax, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
        pop \register
.endr
        jz 1f
        pop rbp
        ret
1:
.endm

.macro SLOW_STUB name
FUNCTION \name
.ifc \name, bridge_slow_new
        RETURN_IF_ALLOCATED 0
.endif
.ifc \name, bridge_slow_new_array
        RETURN_IF_ALLOCATED 1
.endif
.ifc \name, bridge_slow_monitor_enter
        RETURN_IF_DONE_BY monitor_enter_at_once
.endif
.ifc \name, bridge_slow_monitor_exit
        RETURN_IF_DONE_BY monitor_exit_at_once
.endif
        push .Lslow_call
        jmp bridge_slow_call
END \name
        .set .Lslow_call, .Lslow_call + 1
.endm

        .set .Lslow_call, 0
#define SLOW_CALL(name, function) SLOW_STUB bridge_##function
#define LEAF_CALL(name, function)
#include "runtime/compiled_calls.def"
#undef SLOW_CALL
#undef LEAF_CALL

/* The callee has popped its true return address into rbp. */
SYMBOL bridge_redirected_return
        push rbp
        jmp bridge_slow_leave_code

        .section .data.rel.ro, "aw"
        .p2align 3
SYMBOL bridge_call_table
        .quad bridge_enter_slowly
#define SLOW_CALL(name, function) .quad bridge_##function
#define LEAF_CALL(name, function)
#include "runtime/compiled_calls.def"
#undef SLOW_CALL
#undef LEAF_CALL
#define SLOW_CALL(name, function)
#define LEAF_CALL(name, function) .quad function
#include "runtime/compiled_calls.def"

        .bss
SYMBOL bridge_saves_avx
        .zero 1

        .section .note.GNU-stack, "", @progbits
