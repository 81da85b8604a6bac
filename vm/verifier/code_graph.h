/* A method's instructions, decoded and divided into basic blocks.
 *
 * Building a graph checks all that needs no types, in reachable code or not: opcodes, registers, pool indexes, branch
 * targets, payloads and handlers. A block does not end at an instruction that may throw. */
#pragma once

#include "dex/instruction.h"
#include "verifier/types.h"

enum { NO_BLOCK = UINT32_MAX };

typedef struct {
    Instruction instruction;
    uint32_t pc;
    uint32_t block; /* the one that starts here, or NO_BLOCK */
} Step;

typedef struct {
    const Step *first, *last;
    uint32_t next;       /* the block that `last` may fall into, or NO_BLOCK */
    Type exception_type; /* all that it catches; TYPE_CONFLICT unless it is a handler */
    bool is_branch_target;
} Block;

typedef struct {
    TypeTable *types;
    const DexCode *code;
    Step *steps;
    Block *blocks; /* ascending by pc */
    uint32_t step_count, block_count;
    Step **step_at; /* by pc; NULL inside an instruction, and at a payload */
} CodeGraph;

/* The graph lives in `arena`. An error starts with the pc. */
MUST_CHECK bool code_graph_build(CodeGraph *graph, TypeTable *types, const DexCode *code, Arena *arena, Error *error);
/* Fills an ERROR_VERIFY about an instruction, and returns false. */
COLD PRINTF_LIKE(3) bool step_reject(const Step *step, Error *error, const char *format, ...);
/* The error for a method whose checking would pass the limits on time or memory. Returns false. */
COLD bool code_graph_reject_complexity(Error *error);

static inline const OpcodeInfo *step_info(const Step *step) {
    return &opcode_info[step->instruction.opcode];
}

static inline const uint16_t *code_graph_payload(const CodeGraph *graph, const Step *step) {
    return graph->code->insns + (step->pc + step->instruction.offset);
}

/* The targets of a branch or a switch. Falling through is not among them. */
static inline uint32_t code_graph_target_count(const CodeGraph *graph, const Step *step) {
    if (step_info(step)->flow & FLOW_SWITCHES) return switch_case_count(code_graph_payload(graph, step));
    return step_info(step)->flow & FLOW_BRANCHES ? 1 : 0;
}

static inline uint32_t code_graph_target_pc(const CodeGraph *graph, const Step *step, uint32_t position) {
    if (step_info(step)->flow & FLOW_BRANCHES) return step->pc + step->instruction.offset;
    return step->pc + switch_case_target(code_graph_payload(graph, step), position);
}

static inline uint32_t code_graph_block_at(const CodeGraph *graph, uint32_t pc) {
    return graph->step_at[pc]->block;
}

/* Empty unless the instruction may throw, or is a branch with a try of its own. */
static inline DexHandlers code_graph_handlers(const CodeGraph *graph, const Step *step) {
    const OpcodeInfo *info = step_info(step);
    bool may_throw = info->flow & FLOW_THROWS || (info->flow & (FLOW_BRANCHES | FLOW_SWITCHES) &&
                                                  dex_code_has_own_try(graph->code, step->pc, info->size_units));
    return may_throw ? dex_code_handlers(graph->code, step->pc) : (DexHandlers){0};
}
