/* Removes a loop that does nothing but count. Its counters start with the values of its last iteration, and its test
 * is decided.
 *
 *   loop i = 0; i < n; i++            i = max(n, 0)
 *     total += 3                      total += 3 * i
 */
#include "compiler/loops/loop.h"
#include "compiler/passes.h"

static bool only_counts(const Graph *graph, const Loop *loop, const Node *test) {
    Counter counter;
    BLOCK_FOR_EACH_PHI (phi, loop->header) {
        if (!loop_find_counter(loop, phi, &counter)) return false;
    }
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node != test && node != block->last && node->op != IR_POLL && !node_is_removable(node)) return false;
        }
        VECTOR_FOR_EACH (successor, &block->successors) {
            if (block->last != test && !loop_contains(loop, *successor)) return false;
        }
    }
    return true;
}

/* How far beyond the limit the tested value can be when the test ends the loop. */
static int64_t overshoot(const CountedLoop *counted) {
    int64_t step = counted->counter.step->bits;
    return counted->condition & IF_EQUAL ? step : step > 0 ? step - 1 : step + 1;
}

static bool ends_without_wrapping(const CountedLoop *counted) {
    if (counted->limit->type != IR_INT || counted->counter.step->op != IR_CONSTANT) return false;
    const Facts *limit = &counted->limit->facts;
    return limit->maximum + overshoot(counted) <= INT32_MAX && limit->minimum + overshoot(counted) >= INT32_MIN;
}

/* How many times the test passes, as a long. */
static Node *count_passes(Graph *graph, Node *place, const CountedLoop *counted) {
    int64_t step = counted->counter.step->bits;
    Node *first = FOLD_BEFORE(graph, place, IR_ADD, IR_INT, counted->counter.start,
                              graph_constant(graph, IR_INT, counted->tests_next ? step : counted->offset));
    Node *span =
        FOLD_BEFORE(graph, place, IR_SUBTRACT, IR_LONG, FOLD_BEFORE(graph, place, IR_CONVERT, IR_LONG, counted->limit),
                    FOLD_BEFORE(graph, place, IR_CONVERT, IR_LONG, first));
    span = FOLD_BEFORE(graph, place, IR_ADD, IR_LONG, span, graph_constant(graph, IR_LONG, overshoot(counted)));
    Node *count = FOLD_BEFORE(graph, place, IR_DIVIDE, IR_LONG, span, graph_constant(graph, IR_LONG, step));
    return FOLD_BEFORE(graph, place, IR_MAXIMUM, IR_LONG, count, graph_constant(graph, IR_LONG, 0));
}

static bool remove_if_empty(Graph *graph, const Loop *loop) {
    CountedLoop counted;
    if (!loop->is_innermost || !loop_is_counted(graph, loop, &counted) || !ends_without_wrapping(&counted) ||
        !only_counts(graph, loop, counted.test)) {
        return false;
    }
    Node *place = loop_preheader(loop)->last, *passes = count_passes(graph, place, &counted);
    BLOCK_FOR_EACH_PHI (phi, loop->header) {
        Counter counter;
        CHECK(loop_find_counter(loop, phi, &counter));
        Node *count = FOLD_BEFORE(graph, place, IR_CONVERT, phi->type, passes);
        phi->inputs[0] = FOLD_BEFORE(graph, place, IR_ADD, phi->type, counter.start,
                                     FOLD_BEFORE(graph, place, IR_MULTIPLY, phi->type, count, counter.step));
    }
    Node *test = counted.test;
    if (test->op == IR_IF) {
        test->inputs[0] = test->inputs[1] = graph_constant(graph, IR_INT, 0);
        test->condition = test->block->successors.items[0] == counted.body ? IF_NOT_EQUAL : IF_EQUAL;
    } else {
        BasicBlock *block = test->block;
        block_split(graph, test);
        node_append(block, deoptimization_like(graph, test));
    }
    return true;
}

/* One loop at a time, since the loop around it may be empty once its exit values are folded. */
void remove_empty_loops(Graph *graph) {
    enum { ROUND_LIMIT = 8 };
    for (size_t i = graph->loops.count, rounds = 0; i-- > 0 && rounds < ROUND_LIMIT;) {
        if (!remove_if_empty(graph, graph->loops.items[i])) continue;
        RUN_PASSES(graph, simplify_control, number_values, remove_dead_code);
        i = graph->loops.count;
        rounds++;
    }
}
