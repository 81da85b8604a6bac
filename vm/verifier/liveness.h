/* Finds which of a method's lowest registers may still be read, at each instruction. */
#pragma once

#include "verifier/code_graph.h"

enum { REGISTERS_PER_WORD = 32 };

static inline uint32_t register_set_words(uint32_t register_count) {
    return (register_count + REGISTERS_PER_WORD - 1) / REGISTERS_PER_WORD;
}

/* Returns a set of register_set_words(register_count) words for each step, in `arena`. A register is in the set if
 * the step or a later one may read it before writing it. The spare bits of a set's last word are all ones. */
const uint32_t *liveness_find(const CodeGraph *graph, uint32_t register_count, Arena *arena);
