#include "tests/unit/support/assembler.h"

#include "base/texts.h"
#include "dex/instruction.h"

#include <limits.h>

typedef struct {
    DexWriter *writer;
    Arena *arena;
    VECTOR(uint16_t) units;
    VECTOR(DexTrySpec) tries;
    uint32_t labels[UCHAR_MAX + 1];
    char *rest; /* of the statement */
} Assembler;

uint32_t assemble_member(DexWriter *writer, const char *text, Arena *arena) {
    char *rest = arena_copy_text(arena, text, strlen(text));
    uint32_t class_id = dex_writer_type(writer, strsep(&rest, "."));
    uint32_t name_id = dex_writer_string(writer, strsep(&rest, ":"));
    CHECK(rest);
    if (*rest == '(') return dex_writer_method(writer, class_id, name_id, dex_writer_proto(writer, rest));
    return dex_writer_field(writer, class_id, name_id, dex_writer_type(writer, rest));
}

/* Empty at the end of the statement. */
static const char *next_word(Assembler *assembler) {
    const char *word = strtok_r(NULL, " ", &assembler->rest);
    return word ? word : "";
}

static uint32_t label_pc(const Assembler *assembler, const char *word) {
    return assembler->labels[(uint8_t)word[1]];
}

static uint32_t intern(const Assembler *assembler, DexPool pool, const char *word) {
    switch (pool) {
    case DEX_STRINGS: return dex_writer_string(assembler->writer, word);
    case DEX_TYPES: return dex_writer_type(assembler->writer, word);
    case DEX_PROTOS: return dex_writer_proto(assembler->writer, word);
    default: return assemble_member(assembler->writer, word, assembler->arena);
    }
}

static void add_instruction(Assembler *assembler, const char *name) {
    Instruction instruction = {0};
    while (!opcode_info[instruction.opcode].text || !text_equals(opcode_info[instruction.opcode].text, name)) {
        CHECK(++instruction.opcode < (Opcode)OPCODE_COUNT);
    }
    const OpcodeInfo *info = &opcode_info[instruction.opcode];
    const char *word = next_word(assembler);
    for (size_t i = 0; i < COUNT_OF(info->roles) && info->roles[i] != ROLE_UNUSED; i++) {
        if (info->roles[i] == ROLE_ARGUMENTS) {
            for (; *word == 'v'; word = next_word(assembler)) {
                uint32_t position = instruction.argument_count++;
                if (position < INSTRUCTION_MAX_LISTED_ARGUMENTS) {
                    instruction.arguments[position] = (uint16_t)strtol(word + 1, NULL, 0);
                }
            }
            continue;
        }
        if (role_is_register(info->roles[i])) {
            instruction.registers[i] = (uint32_t)strtol(word + 1, NULL, 0);
        } else if (info->roles[i] == ROLE_INDEX) {
            instruction.index = intern(assembler, info->pool, word);
        } else if (*word == ':') {
            instruction.offset = (int32_t)(label_pc(assembler, word) - assembler->units.count);
        } else {
            instruction.literal = strtoll(word, NULL, 0);
            instruction.offset = (int32_t)instruction.literal;
        }
        word = next_word(assembler);
    }
    if (*word) instruction.proto_index = intern(assembler, DEX_PROTOS, word);
    VECTOR_RESERVE_IN(assembler->arena, &assembler->units, INSTRUCTION_MAX_UNITS);
    assembler->units.count += instruction_encode(&instruction, assembler->units.items + assembler->units.count);
}

static void add_try(Assembler *assembler) {
    DexHandler *handler = ARENA_NEW(assembler->arena, DexHandler);
    DexTrySpec try_item = {.handler_count = 1, .handlers = handler};
    try_item.start_pc = label_pc(assembler, next_word(assembler));
    try_item.end_pc = label_pc(assembler, next_word(assembler));
    handler->pc = label_pc(assembler, next_word(assembler));
    const char *type = next_word(assembler);
    handler->type_index = *type ? intern(assembler, DEX_TYPES, type) : DEX_NO_INDEX;
    VECTOR_PUSH_IN(assembler->arena, &assembler->tries, try_item);
}

static void add_statement(Assembler *assembler, char *statement) {
    const char *word = strtok_r(statement, " ", &assembler->rest);
    if (!word) return;
    if (*word == ':') {
        assembler->labels[(uint8_t)word[1]] = (uint32_t)assembler->units.count;
    } else if (text_equals(word, ".catch")) {
        add_try(assembler);
    } else if (text_equals(word, ".units")) {
        while (*(word = next_word(assembler))) {
            VECTOR_PUSH_IN(assembler->arena, &assembler->units, (uint16_t)strtol(word, NULL, 0));
        }
    } else {
        add_instruction(assembler, word);
    }
}

void assemble(DexWriter *writer, const char *text, Arena *arena, DexCodeSpec *code) {
    Assembler assembler = {.writer = writer, .arena = arena};
    /* The first pass only finds the labels. */
    for (int pass = 0; pass < 2; pass++) {
        assembler.units.count = assembler.tries.count = 0;
        for (char *rest = arena_copy_text(arena, text, strlen(text)); rest;)
            add_statement(&assembler, strsep(&rest, "|"));
    }
    code->insns = assembler.units.items;
    code->insns_size = (uint32_t)assembler.units.count;
    code->tries = assembler.tries.items;
    code->try_count = (uint32_t)assembler.tries.count;
}
