#include "verifier/reference_map.h"

#include "base/memory.h"
#include "verifier/liveness.h"
#include "verifier/type_flow.h"

#include <string.h>

/* The words of a map that is being built. */
typedef VECTOR(uint32_t) Words;

/* Appends the row for the flow's present types, unless it repeats the last. Returns where the row is. */
static uint32_t add_row(Words *words, const TypeFlow *flow, const uint32_t *live, uint32_t live_words, Arena *arena) {
    uint32_t register_count = flow->graph->code->registers_size;
    uint32_t row_words = register_set_words(register_count);
    VECTOR_RESERVE_IN(arena, words, row_words);
    uint32_t *row = memset(words->items + words->count, 0, row_words * sizeof *row);
    for (uint32_t i = 0; i < register_count; i++) {
        row[i / REGISTERS_PER_WORD] |= (uint32_t)(flow->types[i] == TYPE_REFERENCE) << i % REGISTERS_PER_WORD;
    }
    for (uint32_t i = 0; i < live_words; i++) row[i] &= live[i];
    if (memcmp(row, row - row_words, row_words * sizeof *row) != 0) words->count += row_words;
    return (uint32_t)words->count - row_words;
}

ReferenceMap *reference_map_new(const DexFile *dex, const DexMember *method, uint32_t temporary_count) {
    const DexCode *code = method->code;
    CLEANUP(type_table_free) TypeTable table = {.dex = dex, .is_coarse = true, .steps_left = INT64_MAX};
    Arena *arena = &table.arena;
    CodeGraph graph;
    TypeFlow flow;
    Error error;
    if (!code_graph_build(&graph, &table, code, arena, &error)) {
        fatal("%s.%s ran unverified: %s", dex_method_class_descriptor(dex, method->index),
              dex_method_name(dex, method->index), error.message);
    }
    CHECK(type_flow_solve(&flow, &graph, method, arena));
    temporary_count = MIN(temporary_count, code->registers_size);
    const uint32_t *live = liveness_find(&graph, temporary_count, arena);
    uint32_t live_words = register_set_words(temporary_count);

    /* The first row is empty, and stands for every pc where no frame can be. */
    uint32_t row_words = register_set_words(code->registers_size);
    size_t first_words = (size_t)code->insns_size + row_words;
    Words words = {ARENA_ARRAY(arena, uint32_t, 2 * first_words), first_words, 2 * first_words};
    for (uint32_t pc = 0; pc < code->insns_size; pc++) words.items[pc] = code->insns_size;
    for (uint32_t block = 0; block < graph.block_count; block++) {
        if (!type_flow_enter(&flow, block)) continue;
        for (const Step *step = flow.block->first; step <= flow.block->last; step++) {
            uint32_t row = add_row(&words, &flow, live + (size_t)(step - graph.steps) * live_words, live_words, arena);
            words.items[step->pc] = row;
            type_flow_apply(&flow, step);
        }
    }

    size_t size_bytes = sizeof(ReferenceMap) + words.count * sizeof(uint32_t);
    ReferenceMap *map = memory_allocate(1, size_bytes);
    *map = (ReferenceMap){.size_bytes = (uint32_t)size_bytes, .row_words = row_words};
    memcpy(map->words, words.items, words.count * sizeof(uint32_t));
    return map;
}
