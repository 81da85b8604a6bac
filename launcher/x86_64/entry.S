/* Where `roe` starts: calls quick_main(arguments, environment), which does not return. */
        .text
        .globl  _start
_start:
        xor     %ebp, %ebp
        mov     (%rsp), %rax                /* the count of arguments */
        lea     8(%rsp), %rdi
        lea     16(%rsp,%rax,8), %rsi
        call    quick_main

        .section .note.GNU-stack, "", @progbits
