/* Prints finished code in the syntax of GNU as, with a symbol for the method and for each block:
 *
 *   roevm --dump-ir=code --dump-method=Main.run ... 2>code.s && as code.s -o code.o && objdump -d code.o */
#include "arch/x86_64/compiler/emitter.h"

void print_listing(const Emitter *emitter, const Buffer *instructions, Buffer *text) {
    enum { BYTES_PER_LINE = 16 };
    static uint32_t listing_count; /* keeps symbols apart when a method is compiled twice */
    uint32_t number = __atomic_add_fetch(&listing_count, 1, __ATOMIC_RELAXED);
    const Method *method = emitter->request->method;
    char *name = arena_format(emitter->code->arena, "%s.%s.%u", class_name(emitter->code->arena, method->class),
                              method->name, number);
    for (char *next = name; *next; next++) {
        if (*next == '"' || *next == '\\' || (uint8_t)*next < ' ') *next = '_';
    }
    buffer_format(text, ".section .text.%u, \"ax\"\n\"%s\":\n", number, name);
    VECTOR_FOR_EACH (block, &emitter->allocation->layout) {
        uint32_t offset = emitter->code->label_offsets[emitter->block_labels[(*block)->id]];
        if (offset) buffer_format(text, "b%u.%u = . + %u\n", (*block)->id, number, offset);
    }
    for (size_t i = 0; i < instructions->count; i++) {
        bool ends_line = (i + 1) % BYTES_PER_LINE == 0 || i + 1 == instructions->count;
        buffer_format(text, "%s0x%02x%s", i % BYTES_PER_LINE ? "" : ".byte ", instructions->items[i],
                      ends_line ? "\n" : ",");
    }
}
