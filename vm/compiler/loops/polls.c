/* Removes the POLL of a loop that cannot keep the collector waiting for long: an innermost one that counts through an
 * array or a short range, and makes no call whose time depends on its data. */
#include "compiler/loops/loop.h"
#include "compiler/passes.h"

enum { SHORT_RANGE = 1 << 16 };

static bool indexes_array(const Graph *graph, const Loop *loop, const Counter *counter) {
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        if (!block_dominates(block, loop_latch(loop))) continue;
        BLOCK_FOR_EACH_NODE (node, block) {
            if ((node->op != IR_LOAD && node->op != IR_STORE) || node->memory.location < LOCATION_ELEMENTS) continue;
            Node *index = node_origin(node_input(node, 1));
            int64_t offset = 0;
            if (index && counter_offset_of(counter, index, &offset)) return true;
            for (uint32_t i = 0; index && index->op == IR_ADD && i < 2; i++) {
                if (counter_offset_of(counter, node_input(index, i), &offset) &&
                    loop_is_invariant(loop, node_input(index, 1 - i)))
                    return true;
            }
        }
    }
    return false;
}

static bool has_long_call(const Graph *graph, const Loop *loop) {
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node->op == IR_CALL || (node->op == IR_CALL_LEAF && node->memory.location != LOCATION_IMMUTABLE))
                return true;
        }
    }
    return false;
}

static bool is_short(const Graph *graph, const Loop *loop) {
    CountedLoop counted;
    if (!loop->is_innermost || has_long_call(graph, loop) || !loop_is_counted(graph, loop, &counted)) return false;
    const Node *step = counted.counter.step, *start = counted.counter.start;
    if (step->op != IR_CONSTANT || step->type != IR_INT) return false;
    Facts limit = counted.limit->facts;
    bool is_small = MAX(limit.maximum, start->facts.maximum) <= SHORT_RANGE &&
                    MIN(limit.minimum, start->facts.minimum) >= -SHORT_RANGE;
    return (is_small && llabs(step->bits) <= SHORT_RANGE) || indexes_array(graph, loop, &counted.counter);
}

void remove_polls(Graph *graph) {
    VECTOR_FOR_EACH (loop, &graph->loops) {
        Node *poll = loop_poll(*loop);
        if (poll && is_short(graph, *loop)) node_remove(poll);
    }
}
