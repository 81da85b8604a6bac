/* Replaces the checks on a counted loop's indexes with checks, before it, on their first and last values. Those are
 * worked out in longs, so they cannot wrap; and an index that is in range as a long is the same as an int.
 *
 *   loop i = 0; i < n; i++              check k >= 0
 *     check i + k, length <u            check (n - 1) + k < length
 *                                       loop i = 0; i < n; i++
 *
 * Each end is checked on one side only, so that a loop which runs no iteration seldom fails. */
#include "compiler/fold.h"
#include "compiler/loops/loop.h"
#include "compiler/passes.h"

enum { DEPTH_LIMIT = 4, FACTOR_LIMIT = 1 << 20 };
#define LEAST_SHARE 0.1F

typedef struct {
    Speculator speculator;
    const Loop *loop;
    CountedLoop counted;
    Failure failure;
    /* These are made on first need. */
    Node *last;  /* the counter's last value that passes the test, or a bound on it */
    Node *steps; /* how many steps that is from its first; NULL if its step varies */
} Predicator;

typedef enum { FALLS = -1, UNKNOWN = 0, RISES = 1, STAYS = 2 } Trend;

static Trend trend_of_counter(const Predicator *predicator, Node *phi) {
    const CountedLoop *counted = &predicator->counted;
    if (phi == counted->counter.phi) return counted->condition & IF_LESS ? RISES : FALLS;
    Counter counter;
    if (!loop_find_counter(predicator->loop, phi, &counter) || counted->counter.step->op != IR_CONSTANT) return UNKNOWN;
    if (counter.step->op != IR_CONSTANT || llabs(counter.step->bits) > FACTOR_LIMIT) return UNKNOWN;
    return counter.step->bits > 0 ? RISES : FALLS;
}

static Trend trend_of_product(const Predicator *predicator, const Node *product, Node **factor) {
    for (uint32_t i = 0; i < 2; i++) {
        Node *other = node_origin(node_input(product, 1 - i));
        int64_t offset = 0;
        if (!counter_offset_of(&predicator->counted.counter, node_input(product, i), &offset)) continue;
        Trend trend = trend_of_counter(predicator, predicator->counted.counter.phi);
        if (product->op == IR_SHIFT_LEFT)
            return i == 0 && other->op == IR_CONSTANT && other->bits < 20 ? trend : UNKNOWN;
        if (other->op == IR_CONSTANT) return other->bits > 0 ? trend : -trend;
        if (!loop_is_invariant(predicator->loop, other) || *factor) return UNKNOWN;
        *factor = other;
        return trend;
    }
    return UNKNOWN;
}

/* An invariant that a product needs not to be negative is put in `factor`. */
static Trend trend_of(const Predicator *predicator, Node *value, int depth, Node **factor) {
    value = node_origin(value);
    if (loop_is_invariant(predicator->loop, value)) return STAYS;
    if (value->op == IR_PHI) return trend_of_counter(predicator, value);
    if (value->op == IR_MULTIPLY || value->op == IR_SHIFT_LEFT) return trend_of_product(predicator, value, factor);
    if (depth == DEPTH_LIMIT || (value->op != IR_ADD && value->op != IR_SUBTRACT)) return UNKNOWN;
    Trend a = trend_of(predicator, node_input(value, 0), depth + 1, factor);
    Trend b = trend_of(predicator, node_input(value, 1), depth + 1, factor);
    if (b == STAYS) return a;
    return a != STAYS ? UNKNOWN : value->op == IR_ADD ? b : -b;
}

/* Arithmetic in the preheader */

static Node *compute(const Predicator *predicator, IrOp op, Node *a, Node *b) {
    return FOLD_BEFORE(predicator->speculator.graph, loop_preheader(predicator->loop)->last, op, IR_LONG, a, b);
}

static Node *number(const Predicator *predicator, int64_t value) {
    return graph_constant(predicator->speculator.graph, IR_LONG, value);
}

static Node *widen(const Predicator *predicator, Node *value) {
    return FOLD_BEFORE(predicator->speculator.graph, loop_preheader(predicator->loop)->last, IR_CONVERT, IR_LONG,
                       value);
}

static void require(Predicator *predicator, Node *a, Condition condition, Node *b) {
    Node *check = NODE_NEW(predicator->speculator.graph, IR_CHECK, IR_LONG, a, b);
    check->condition = condition;
    loop_speculate(&predicator->speculator, check, predicator->failure);
}

static Node *count_steps(const Predicator *predicator, Node *distance, int64_t stride) {
    if (is_power_of_two((uint64_t)stride)) {
        Node *shift = graph_constant(predicator->speculator.graph, IR_INT, __builtin_ctzll((uint64_t)stride));
        return compute(predicator, IR_SHIFT_RIGHT, distance, shift);
    }
    Node *trips = compute(predicator, IR_DIVIDE, compute(predicator, IR_ADD, distance, number(predicator, stride)),
                          number(predicator, stride));
    return compute(predicator, IR_ADD, trips, number(predicator, -1));
}

/* Also makes sure that nothing which the loop's test sees has wrapped around. */
static void find_last(Predicator *predicator) {
    const CountedLoop *counted = &predicator->counted;
    bool rises = counted->condition & IF_LESS;
    int64_t margin = counted->condition & IF_EQUAL ? 0 : rises ? -1 : 1;
    Node *start = widen(predicator, counted->counter.start), *step = widen(predicator, counted->counter.step);
    Node *last_tested = compute(predicator, IR_ADD, widen(predicator, counted->limit), number(predicator, margin));
    Node *first_tested = compute(predicator, IR_ADD, start, number(predicator, counted->offset));
    Node *least = number(predicator, INT32_MIN), *most = number(predicator, INT32_MAX);
    if (rises) require(predicator, step, IF_GREATER, number(predicator, 0));
    require(predicator, compute(predicator, IR_ADD, last_tested, step), rises ? IF_AT_MOST : IF_AT_LEAST,
            rises ? most : least);
    if (counted->tests_next) require(predicator, start, counted->condition, widen(predicator, counted->limit));
    require(predicator, first_tested, IF_AT_LEAST, least);
    require(predicator, first_tested, IF_AT_MOST, most);

    predicator->last = compute(predicator, IR_ADD, last_tested, number(predicator, -counted->offset));
    if (step->op != IR_CONSTANT) return;
    Node *distance =
        compute(predicator, IR_SUBTRACT, rises ? predicator->last : start, rises ? start : predicator->last);
    predicator->steps = count_steps(predicator, distance, llabs(step->bits));
    if (llabs(step->bits) > 1)
        predicator->last =
            compute(predicator, IR_ADD, start, compute(predicator, IR_MULTIPLY, predicator->steps, step));
}

/* The value in the first iteration, or the last. trend_of has accepted it. */
static Node *evaluate(const Predicator *predicator, Node *value, bool is_last) {
    value = node_origin(value);
    if (loop_is_invariant(predicator->loop, value)) return widen(predicator, value);
    if (value->op != IR_PHI) {
        Node *a = evaluate(predicator, node_input(value, 0), is_last), *b = node_input(value, 1);
        return compute(predicator, value->op, a,
                       value->op == IR_SHIFT_LEFT ? node_origin(b) : evaluate(predicator, b, is_last));
    }
    if (is_last && value == predicator->counted.counter.phi) return predicator->last;
    Counter counter;
    CHECK(loop_find_counter(predicator->loop, value, &counter));
    Node *start = widen(predicator, counter.start);
    if (!is_last) return start;
    return compute(predicator, IR_ADD, start,
                   compute(predicator, IR_MULTIPLY, predicator->steps, widen(predicator, counter.step)));
}

static bool is_range_check(const Loop *loop, const Node *check) {
    if (check->op != IR_CHECK || check->type != IR_INT || !loop_is_invariant(loop, node_origin(node_input(check, 1))))
        return false;
    /* A signed test may be the way out of the loop, but for the library's own checks of an index, which throw. */
    if (check->condition == IF_BELOW) return node_input(check, 1)->facts.minimum >= 0;
    return check->condition == IF_LESS ||
           (check->condition == IF_AT_LEAST && node_is_constant(node_input(check, 1), 0));
}

static void hoist_check(Predicator *predicator, Node *check) {
    Node *index = node_input(check, 0), *factor = NULL;
    Trend trend = trend_of(predicator, index, 0, &factor);
    predicator->failure =
        check->condition == IF_BELOW ? loop_failure_for(predicator->loop, check->block) : FAILURE_HOISTED_RARE;
    if ((trend != RISES && trend != FALLS) ||
        !loop_may_speculate(predicator->speculator.graph, predicator->loop, predicator->failure))
        return;
    if (!predicator->last) find_last(predicator);
    if (factor) require(predicator, widen(predicator, factor), IF_AT_LEAST, number(predicator, 0));
    Node *lowest = evaluate(predicator, index, trend == FALLS), *highest = evaluate(predicator, index, trend == RISES);
    require(predicator, lowest, IF_AT_LEAST, number(predicator, check->condition == IF_LESS ? INT32_MIN : 0));
    if (check->condition == IF_AT_LEAST) {
        require(predicator, highest, IF_AT_MOST, number(predicator, INT32_MAX));
    } else {
        require(predicator, highest, IF_LESS, widen(predicator, node_origin(node_input(check, 1))));
    }
    Node *refinement = check_to_refinement(predicator->speculator.graph, check);
    refinement->flags = NODE_IS_INDEX;
    node_replace(check, refinement);
}

static void hoist_from_loop(Graph *graph, const Loop *loop) {
    Predicator predicator = {.speculator = {graph, loop, NULL}, .loop = loop};
    CountedLoop *counted = &predicator.counted;
    if (!loop_is_counted(graph, loop, counted) || counted->limit->type != IR_INT) return;
    float least = MAX(loop->header->frequency * LEAST_SHARE, loop_preheader(loop)->frequency * 1.5F);
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        if (block->loop != loop || block->frequency < least) continue;
        if (!counted->tests_next && !block_dominates(counted->body, block)) continue;
        bool is_after_test = counted->tests_next || block != counted->test->block;
        BLOCK_FOR_EACH_NODE (node, block) {
            if (is_after_test && node != counted->test && is_range_check(loop, node)) hoist_check(&predicator, node);
            is_after_test |= node == counted->test;
        }
    }
}

void hoist_range_checks(Graph *graph) {
    for (size_t i = graph->loops.count; i-- > 0;) hoist_from_loop(graph, graph->loops.items[i]);
}
