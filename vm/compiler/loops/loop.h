/* What the loop passes know of a loop. The graph is analysed. */
#pragma once

#include "compiler/ir.h"

static inline BasicBlock *loop_preheader(const Loop *loop) {
    return loop->header->predecessors.items[0];
}

static inline BasicBlock *loop_latch(const Loop *loop) {
    return loop->header->predecessors.items[1];
}

/* In order. */
#define LOOP_FOR_EACH_BLOCK(block, graph, loop)                                         \
    for (BasicBlock **block##_place = (graph)->blocks.items + (loop)->header->order,    \
                    **block##_end = block##_place + (loop)->block_count, *block = NULL; \
         block##_place < block##_end && (block = *block##_place); block##_place++)

static inline bool loop_is_invariant(const Loop *loop, const Node *value) {
    return !value || !value->block || !loop_contains(loop, value->block);
}

uint32_t loop_node_count(const Graph *graph, const Loop *loop);
/* The header's POLL, or NULL once that is removed. */
Node *loop_poll(const Loop *loop);

/* Speculating before a loop, which deoptimises to its start. */
typedef struct {
    Graph *graph;
    const Loop *loop;
    FrameState *state; /* made on first need */
} Speculator;

/* `failure` is FAILURE_HOISTED or FAILURE_HOISTED_RARE. */
bool loop_may_speculate(const Graph *graph, const Loop *loop, Failure failure);
/* The failure to note for a check that is moved out of this block. */
Failure loop_failure_for(const Loop *loop, const BasicBlock *block);
/* Puts a check, which is in no block, at the end of the preheader. Returns it folded. */
Node *loop_speculate(Speculator *speculator, Node *check, Failure failure);

/* A header's phi to which each iteration adds the same amount. */
typedef struct {
    Node *phi, *start;
    Node *step; /* invariant */
} Counter;

bool loop_find_counter(const Loop *loop, Node *phi, Counter *counter);
/* Whether `value` is the phi plus a constant. */
bool counter_offset_of(const Counter *counter, Node *value, int64_t *offset);

/* A loop that goes on only while `counter + offset` stands in `condition` to an invariant limit. It may have other
 * exits. Whether the counter overflows is not known.
 *
 * The translator puts most loops' tests last, on the counter's next value. Such a test says the same of the iteration
 * that follows, and nothing of the first. */
typedef struct {
    Counter counter;
    int64_t offset;
    Condition condition; /* a signed order; less for a counter that rises */
    Node *limit;
    bool tests_next;  /* then `offset` is 0 */
    Node *test;       /* an IF or a CHECK that every iteration makes */
    BasicBlock *body; /* the IF's successor in the loop, or the CHECK's block */
} CountedLoop;

bool loop_is_counted(const Graph *graph, const Loop *loop, CountedLoop *counted);

/* Copies of a loop's blocks, after close_regions. The exits lead to the same blocks as the loop's. The copy's header
 * has its latch for its only predecessor, and its phis have only that input. */
typedef struct {
    BasicBlock *header, *latch;
    Node **nodes; /* by the id of each node of the loop */
} LoopCopy;

LoopCopy loop_copy(Graph *graph, const Loop *loop, Arena *scratch);
/* Puts a copy of one iteration before the loop, after close_regions. It may be done again before the next analysis. */
void loop_peel(Graph *graph, const Loop *loop, Arena *scratch);
