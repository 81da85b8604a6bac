/* Rewrites the short array initialisers that varargs calls are made of, so that they become one filled-new-array:
 *
 *   iconst 2; anewarray; dup; iconst 0; A; aastore; dup; iconst 1; B; aastore      becomes      A; B; fill 2
 *
 * That instruction checks no element at run time, so the array must be an Object[], or one of constant strings or
 * classes. */
#include "base/texts.h"
#include "classfile/flow.h"
#include "dex/instruction.h"

static bool pushes_int(const Bytecode *bytecode, int32_t value) {
    return bytecode->action == DO_PUSH && bytecode_info[bytecode->opcode].gives[0] == KIND_INT &&
           bytecode->value == value;
}

static bool surely_fits(const ClassFile *file, const char *element, const Bytecode *first, const Bytecode *store) {
    if (text_equals(element, "java/lang/Object")) return true;
    if (first + 1 != store || first->action != DO_LDC) return false;
    ConstantTag tag = file->constants[first->index].tag;
    return (tag == CONSTANT_STRING && text_equals(element, "java/lang/String")) ||
           (tag == CONSTANT_CLASS && text_equals(element, "java/lang/Class"));
}

/* The aastore that ends the element which starts at `dup`, or NULL. */
static Bytecode *find_store(const MethodBody *body, const Bytecode *allocation, Bytecode *dup, const Bytecode *end,
                            int32_t position) {
    uint32_t array_depth = allocation->untouched_depth + 1U;
    if (dup + 2 >= end || dup->opcode != JVM_DUP || !pushes_int(dup + 1, position)) return NULL;
    Bytecode *store = dup + 2;
    while (store < end && store->untouched_depth >= array_depth + 2) store++;
    bool is_store = store < end && store->opcode == JVM_AASTORE && store->untouched_depth == array_depth;
    return is_store && surely_fits(body->file, body->file->constants[allocation->index].text, dup + 2, store) ? store
                                                                                                              : NULL;
}

static void erase(Bytecode *bytecode) {
    bytecode->opcode = JVM_NOP;
    bytecode->action = DO_SHUFFLE;
}

static void rewrite(const MethodBody *body, Bytecode *allocation, const Bytecode *end) {
    int32_t length = allocation[-1].value;
    if (length < 1 || length > INSTRUCTION_MAX_LISTED_ARGUMENTS || !pushes_int(allocation - 1, length)) return;
    Bytecode *before[INSTRUCTION_MAX_LISTED_ARGUMENTS + 1] = {allocation}; /* each element, and the end */
    for (int32_t i = 0; i < length; i++) {
        before[i + 1] = find_store(body, allocation, before[i] + 1, end, i);
        if (!before[i + 1]) return;
    }
    before[length]->action = DO_FILL_NEW_ARRAY;
    before[length]->index = allocation->index;
    before[length]->value = length;
    erase(allocation - 1);
    for (int32_t i = 0; i < length; i++) {
        for (int j = 0; j < 3; j++) erase(before[i] + j);
    }
}

void flow_gather_array_literals(MethodBody *body, Flow *flow) {
    for (const Block *block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        for (uint32_t at = block->start + 1; block->stack && at < block->end; at++) {
            if (body->code.items[at].opcode == JVM_ANEWARRAY)
                rewrite(body, &body->code.items[at], body->code.items + block->end);
        }
    }
    /* Up to four earlier elements now lie where the array, its copy and an index did. */
    flow->deepest_stack = 2 * flow->deepest_stack + 1;
}
