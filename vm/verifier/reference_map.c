#include "verifier/reference_map.h"

#include "base/memory.h"
#include "verifier/liveness.h"
#include "verifier/type_flow.h"

#include <string.h>

/* The words of a map that is being built. */
typedef VECTOR(uint32_t) Words;

/* Which registers the flow has as references. It follows the changes, so that a step need not look at them all. */
typedef struct {
    const TypeFlow *flow;
    uint32_t *bits;
    SavedSlots pages; /* that the bits are of; NULL for one that has changed since */
} References;

static void note_registers(References *references, uint32_t first, uint32_t count) {
    const TypeFlow *flow = references->flow;
    for (uint32_t i = first; i < MIN(first + count, (uint32_t)flow->graph->code->registers_size); i++) {
        uint32_t *word = &references->bits[i / REGISTERS_PER_WORD];
        *word = (*word & ~(1U << i % REGISTERS_PER_WORD)) | (uint32_t)(flow->types[i] == TYPE_REFERENCE)
                                                                << i % REGISTERS_PER_WORD;
        references->pages[i / SLOTS_PER_PAGE] = NULL;
    }
}

static void note_block_entry(References *references) {
    const PagedSlots *row = &references->flow->row;
    for (uint32_t page = 0; page < row->page_count; page++) {
        if (references->pages[page] != row->origins[page])
            note_registers(references, page * SLOTS_PER_PAGE, SLOTS_PER_PAGE);
        references->pages[page] = row->origins[page];
    }
}

/* Appends the row for the present references, unless it repeats the last. Returns where the row is. */
static uint32_t add_row(Words *words, const References *references, const uint32_t *live, uint32_t live_words,
                        Arena *arena) {
    uint32_t row_words = register_set_words(references->flow->graph->code->registers_size);
    VECTOR_RESERVE_IN(arena, words, row_words);
    uint32_t *row = memcpy(words->items + words->count, references->bits, row_words * sizeof *row);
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
    References references = {&flow, ARENA_ARRAY(arena, uint32_t, row_words),
                             ARENA_ARRAY(arena, const uint32_t *, flow.row.page_count)};
    for (uint32_t block = 0; block < graph.block_count; block++) {
        if (!type_flow_enter(&flow, block)) continue;
        note_block_entry(&references);
        for (const Step *step = flow.block->first; step <= flow.block->last; step++) {
            uint32_t row =
                add_row(&words, &references, live + (size_t)(step - graph.steps) * live_words, live_words, arena);
            words.items[step->pc] = row;
            type_flow_apply(&flow, step);
            note_registers(&references, step->instruction.a, 2); /* among coarse types, no others can change */
        }
    }

    size_t size_bytes = sizeof(ReferenceMap) + words.count * sizeof(uint32_t);
    ReferenceMap *map = memory_allocate(1, size_bytes);
    *map = (ReferenceMap){.size_bytes = (uint32_t)size_bytes, .row_words = row_words};
    memcpy(map->words, words.items, words.count * sizeof(uint32_t));
    return map;
}
