/* Loop-invariant code motion. A check is moved on the guess that it passes; if it does not, the loop runs in the
 * interpreter, and is compiled again without the guess.
 *
 *   loop:                               v1 = check a, null !=
 *     v1 = check a, null !=             v2 = load v1.length
 *     v2 = load v1.length               loop:
 */
#include "compiler/loops/loop.h"
#include "compiler/passes.h"

/* What fewer iterations than this run is not worth a register for the whole loop. */
#define LEAST_SHARE 0.05F

static bool has_invariant_inputs(const Loop *loop, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!loop_is_invariant(loop, node_input(node, i))) return false;
    }
    return true;
}

static bool may_move_check(const Graph *graph, const Loop *loop, const Node *check) {
    Failure failure = loop_failure_for(loop, check->block);
    /* A branch that was never taken in one arm says nothing of the iterations that take another. */
    if (failure == FAILURE_HOISTED_RARE && check->failure == FAILURE_BRANCH) return false;
    return loop_may_speculate(graph, loop, failure);
}

static void hoist_from_block(Speculator *speculator, const Writes *writes, BasicBlock *block) {
    const Loop *loop = speculator->loop;
    for (Node *node = block->first, *next = NULL; node != block->last; node = next) {
        next = node->next;
        if (!has_invariant_inputs(loop, node)) continue;
        bool only_reads = node_is(node, READS) && node_is_removable(node);
        if (node_is(node, IS_PURE) || (only_reads && node->op == IR_LOAD && !writes_affect(writes, node))) {
            node_remove(node);
            node_insert_before(loop_preheader(loop)->last, node);
        } else if (node_is(node, DEOPTIMIZES) && may_move_check(speculator->graph, loop, node)) {
            node_remove(node);
            loop_speculate(speculator, node, loop_failure_for(loop, block));
        }
    }
}

void hoist_invariants(Graph *graph) {
    for (size_t i = graph->loops.count; i-- > 0;) {
        const Loop *loop = graph->loops.items[i];
        Speculator speculator = {graph, loop, NULL};
        Writes writes = writes_of_loop(graph, loop);
        float least = MAX(loop->header->frequency * LEAST_SHARE, loop_preheader(loop)->frequency / 2);
        LOOP_FOR_EACH_BLOCK (block, graph, loop) {
            if (block->loop == loop && block->frequency >= least) hoist_from_block(&speculator, &writes, block);
        }
    }
}
