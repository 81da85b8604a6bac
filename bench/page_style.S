/* page_style.css as a C string. */
    .section .rodata
    .globl page_style
    .hidden page_style
page_style:
    .incbin "bench/page_style.css"
    .byte 0

    .section .note.GNU-stack, "", @progbits
