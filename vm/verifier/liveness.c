#include "verifier/liveness.h"

#include <string.h>

/* A compiler's output needs a sweep for each level of loops. Past this, calling everything live is safe and quick. */
enum { SWEEP_LIMIT = 64 };

typedef struct {
    const CodeGraph *graph;
    uint32_t register_count, word_count;
    uint32_t *sets; /* by step */
    uint32_t *live; /* the set being worked out */
} Liveness;

static uint32_t *set_of(const Liveness *liveness, const Step *step) {
    return liveness->sets + (size_t)(step - liveness->graph->steps) * liveness->word_count;
}

static void add_successor(const Liveness *liveness, const Step *successor) {
    const uint32_t *set = set_of(liveness, successor);
    for (uint32_t i = 0; i < liveness->word_count; i++) liveness->live[i] |= set[i];
}

static void set_live(const Liveness *liveness, uint32_t number, bool is_live) {
    if (number >= liveness->register_count) return;
    uint32_t *word = &liveness->live[number / REGISTERS_PER_WORD];
    uint32_t bit = 1U << number % REGISTERS_PER_WORD;
    *word = is_live ? *word | bit : *word & ~bit;
}

static void set_operands_live(const Liveness *liveness, const Step *step, OperandRole access, bool is_live) {
    const OpcodeInfo *info = step_info(step);
    for (size_t i = 0; i < COUNT_OF(info->roles); i++) {
        if (!(info->roles[i] & access)) continue;
        set_live(liveness, step->instruction.registers[i], is_live);
        if (role_is_wide(info->roles[i])) set_live(liveness, step->instruction.registers[i] + 1, is_live);
    }
}

static void step_backwards(const Liveness *liveness, const Step *step) {
    const Instruction *instruction = &step->instruction;
    set_operands_live(liveness, step, ROLE_WRITES, false);
    set_operands_live(liveness, step, ROLE_READS, true);
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        set_live(liveness, instruction_argument(instruction, i), true);
    }
    DexHandler handler;
    for (DexHandlers handlers = code_graph_handlers(liveness->graph, step); dex_handlers_next(&handlers, &handler);) {
        add_successor(liveness, liveness->graph->step_at[handler.pc]);
    }
}

/* Returns whether the set at the block's start grew. */
static bool sweep_block(const Liveness *liveness, const Block *block) {
    const CodeGraph *graph = liveness->graph;
    size_t size_bytes = liveness->word_count * sizeof(uint32_t);
    memset(liveness->live, 0, size_bytes);
    if (block->next != NO_BLOCK) add_successor(liveness, block->last + 1);
    for (uint32_t i = 0, count = code_graph_target_count(graph, block->last); i < count; i++) {
        add_successor(liveness, graph->step_at[code_graph_target_pc(graph, block->last, i)]);
    }
    bool has_grown = false;
    for (const Step *step = block->last + 1; step != block->first;) {
        step_backwards(liveness, --step);
        if (step == block->first) has_grown = memcmp(set_of(liveness, step), liveness->live, size_bytes) != 0;
        memcpy(set_of(liveness, step), liveness->live, size_bytes);
    }
    return has_grown;
}

const uint32_t *liveness_find(const CodeGraph *graph, uint32_t register_count, Arena *arena) {
    uint32_t word_count = register_set_words(register_count);
    size_t total_words = (size_t)graph->step_count * word_count;
    Liveness liveness = {graph, register_count, word_count, ARENA_ARRAY(arena, uint32_t, total_words),
                         ARENA_ARRAY(arena, uint32_t, word_count)};
    bool has_grown = word_count > 0;
    for (int sweep = 0; has_grown && sweep < SWEEP_LIMIT; sweep++) {
        has_grown = false;
        for (uint32_t i = graph->block_count; i-- > 0;) has_grown |= sweep_block(&liveness, &graph->blocks[i]);
    }
    if (has_grown) memset(liveness.sets, 0xff, total_words * sizeof(uint32_t));
    if (register_count % REGISTERS_PER_WORD) {
        for (size_t last = word_count - 1; last < total_words; last += word_count) {
            liveness.sets[last] |= UINT32_MAX << register_count % REGISTERS_PER_WORD;
        }
    }
    return liveness.sets;
}
