/* What the builder knows of a method before it parses it: its blocks in an order that suits parsing, its loops, and its
 * registers' liveness and types. A body is worked out once in a compilation, however often the method is inlined. */
#pragma once

#include "compiler/ir.h"
#include "verifier/code_graph.h"

typedef struct BodyLoop BodyLoop;

/* What the verifier says that a register holds. */
typedef struct {
    IrType type;            /* IR_VOID if it says nothing. A constant of no one type is an int or a long */
    bool is_zero;           /* on every path */
    const char *descriptor; /* of a reference, or NULL */
} RegisterType;

struct BodyLoop {
    BodyLoop *parent;
    uint32_t index, header;
    uint32_t start, end; /* its blocks, in Body.order */
    uint32_t *assigned;  /* the registers that it writes */
    float trips;         /* how often the header runs for each entry */
};

typedef struct {
    BodyLoop *loop;            /* the innermost, or NULL */
    uint32_t position;         /* in Body.order */
    bool only_throws;          /* every way on from here ends in a throw */
    const RegisterType *types; /* at the start of a loop's header, or of the block where the code is entered */
} BodyBlock;

typedef struct {
    Method *method;
    CodeGraph code;
    uint32_t register_count, set_words;
    const uint32_t *live;
    BodyBlock *blocks;
    uint32_t *order; /* the reachable blocks: each after all that lead to it but by a back edge, a loop's together */
    uint32_t order_count, loop_count;
    uint32_t weight;          /* instructions that do something, leaving out those that only lead to a throw */
    bool makes_calls;         /* among those */
    bool *has_floating_array; /* by step, for an aget or an aput */
    const char *refusal;      /* why it cannot be compiled, in which case the rest is incomplete */
} Body;

/* `entry_pc_units` is where on-stack replacement enters, or NO_OSR_PC. */
Body *body_new(Arena *arena, Method *method, uint32_t entry_pc_units);

static inline bool register_set_has(const uint32_t *set, uint32_t number) {
    return set[number / 32] >> number % 32 & 1;
}

/* The registers that the step, a later one or a handler may read. */
static inline const uint32_t *body_live_before(const Body *body, const Step *step) {
    return body->live + (size_t)(step - body->code.steps) * body->set_words;
}

/* The edge into a handler does its move-exception, so parsing starts after that. */
static inline const Step *body_entry_step(const Body *body, uint32_t block) {
    const Step *first = body->code.blocks[block].first;
    return first + (first->instruction.opcode == OP_MOVE_EXCEPTION);
}

/* javac's handler for `synchronized` covers its own monitor-exit. That is no loop worth compiling. Only the
 * interpreter throws at a branch. */
static inline bool step_may_have_compiled_handlers(const Step *step) {
    return step_info(step)->flow & FLOW_THROWS && step->instruction.opcode != OP_MONITOR_EXIT;
}

static inline bool body_loop_contains(const Body *body, const BodyLoop *loop, uint32_t block) {
    return body->blocks[block].position - loop->start < loop->end - loop->start;
}
