/* Puts a vector loop before a simple counted one. It does as many whole vectors as fit, and the old loop does the rest.
 * If two accesses turn out to be too close in one array, it does none.
 *
 *   loop i = 0; i < n; i++            loop j = 0; j < (n & -8); j += 8
 *     a[i] = b[i] + 1                   a[j..j+8] = b[j..j+8] + broadcast 1
 *                                     loop i = n & -8; i < n; i++
 *                                       a[i] = b[i] + 1
 */
#include "compiler/loops/vector_plan.h"
#include "compiler/passes.h"
#include "compiler/target.h"

typedef struct {
    Graph *graph;
    const VectorPlan *plan;
    Node *before, *inside, *after; /* new nodes go in front of these */
    Node *index;                   /* the vector loop's counter, which starts where the old loop's does */
    Node **vectors;                /* by the id of the scalar */
} Vectorizer;

static Node *integer(const Vectorizer *vectorizer, int64_t value) {
    return graph_constant(vectorizer->graph, IR_INT, value);
}

static Node *scalar(const Vectorizer *vectorizer, Node *place, IrOp op, Node *a, Node *b) {
    return FOLD_BEFORE(vectorizer->graph, place, op, a->type, a, b);
}

static Node *choose(const Vectorizer *vectorizer, Node *a, Condition condition, Node *b, Node *then, Node *otherwise) {
    Node *select = NODE_NEW(vectorizer->graph, IR_SELECT, then->type, a, b, then, otherwise);
    select->condition = condition;
    return fold(vectorizer->graph, node_insert_before(vectorizer->before, select));
}

/* A counter's value when the main one has the value `reached`. */
static Node *counter_at(const Vectorizer *vectorizer, Node *place, Node *phi, Node *reached) {
    const Counter *main = &vectorizer->plan->counted.counter;
    Counter counter;
    CHECK(loop_find_counter(vectorizer->plan->loop, phi, &counter));
    Node *gap = scalar(vectorizer, vectorizer->before, IR_SUBTRACT, counter.start,
                       scalar(vectorizer, vectorizer->before, IR_MULTIPLY, main->start, counter.step));
    return scalar(vectorizer, place, IR_ADD, scalar(vectorizer, place, IR_MULTIPLY, reached, counter.step), gap);
}

/* An index less the main counter, which is the same in every iteration. */
static Node *offset_of(const Vectorizer *vectorizer, Node *index) {
    index = node_origin(index);
    if (loop_is_invariant(vectorizer->plan->loop, index)) return index;
    if (index->op == IR_PHI) return counter_at(vectorizer, vectorizer->before, index, integer(vectorizer, 0));
    Node *a = offset_of(vectorizer, node_input(index, 0)), *b = offset_of(vectorizer, node_input(index, 1));
    return scalar(vectorizer, vectorizer->before, index->op, a, b);
}

/* `count`, or 0 if `earlier` might touch what `later` does in a previous iteration of the same vector. */
static Node *unless_overlapping(const Vectorizer *vectorizer, const Node *earlier, const Node *later, Node *count) {
    const VectorPlan *plan = vectorizer->plan;
    Node *one = node_origin(node_input(earlier, 0)), *other = node_origin(node_input(later, 0));
    if (earlier->access != later->access || (earlier->op == IR_LOAD && later->op == IR_LOAD)) return count;
    Node *if_same = integer(vectorizer, 0);
    if (!access_is_invariant(plan, earlier) && !access_is_invariant(plan, later)) {
        Node *from = offset_of(vectorizer, node_input(earlier, 1)), *to = offset_of(vectorizer, node_input(later, 1));
        if (node_origin(node_input(earlier, 1)) == node_origin(node_input(later, 1))) return count;
        Node *distance = scalar(vectorizer, vectorizer->before, IR_SUBTRACT, to, from);
        distance = scalar(vectorizer, vectorizer->before, IR_ADD, distance, integer(vectorizer, -1));
        if_same = choose(vectorizer, distance, IF_BELOW, integer(vectorizer, plan->lane_count - 1), if_same, count);
    }
    return choose(vectorizer, one, IF_EQUAL, other, if_same, count);
}

/* The main counter's value after the last whole vector. */
static Node *find_end(const Vectorizer *vectorizer) {
    const VectorPlan *plan = vectorizer->plan;
    Graph *graph = vectorizer->graph;
    Node *before = vectorizer->before, *start = plan->counted.counter.start;
    Node *span =
        scalar(vectorizer, before, IR_SUBTRACT, FOLD_BEFORE(graph, before, IR_CONVERT, IR_LONG, plan->counted.limit),
               FOLD_BEFORE(graph, before, IR_CONVERT, IR_LONG, start));
    span = scalar(vectorizer, before, IR_ADD, span,
                  graph_constant(graph, IR_LONG, -plan->counted.offset - plan->counted.tests_next));
    span = scalar(vectorizer, before, IR_MAXIMUM, span, graph_constant(graph, IR_LONG, 0));
    Node *count = FOLD_BEFORE(graph, before, IR_CONVERT, IR_INT, span);
    count = scalar(vectorizer, before, IR_AND, count, integer(vectorizer, -plan->lane_count));
    for (size_t i = 0; i < plan->accesses.count; i++) {
        for (size_t j = 0; j < i; j++)
            count = unless_overlapping(vectorizer, plan->accesses.items[j], plan->accesses.items[i], count);
    }
    return scalar(vectorizer, before, IR_ADD, start, count);
}

/* Vectors */

static Node *add_vector(const Vectorizer *vectorizer, Node *place, Access lane, Node *node) {
    node->access = lane;
    node->lane_count = vectorizer->plan->lane_count;
    return node_insert_before(place, node);
}

static Node *broadcast(const Vectorizer *vectorizer, Node *place, Node *value) {
    return add_vector(vectorizer, place, vector_plan_lane(vectorizer->plan, value->type),
                      NODE_NEW(vectorizer->graph, IR_BROADCAST, IR_VECTOR, value));
}

/* `from` says how to read the vector's lanes. */
static Node *convert(const Vectorizer *vectorizer, Node *vector, Access from, Access to) {
    bool are_integers = from <= ACCESS_LONG && to <= ACCESS_LONG;
    if (from == to || (are_integers && access_size_shift(from) == access_size_shift(to))) return vector;
    Node *converted = NODE_NEW(vectorizer->graph, IR_CONVERT_LANES, IR_VECTOR, vector);
    converted->index = from;
    return add_vector(vectorizer, vectorizer->inside, to, converted);
}

static Node *lanewise(const Vectorizer *vectorizer, IrOp op, Access lane, uint32_t count, Node *const *inputs) {
    Node *node = node_new(vectorizer->graph, IR_LANEWISE, IR_VECTOR, count, inputs);
    node->index = op;
    return add_vector(vectorizer, vectorizer->inside, lane, node);
}

static Node *vector_of(Vectorizer *vectorizer, Node *value);

static Node *make_vector(Vectorizer *vectorizer, Node *node) {
    const VectorPlan *plan = vectorizer->plan;
    Graph *graph = vectorizer->graph;
    Access lane = vector_plan_lane(plan, node->type);
    if (loop_is_invariant(plan->loop, node)) return broadcast(vectorizer, vectorizer->before, node);
    if (node->op == IR_PHI) {
        Node *steps =
            add_vector(vectorizer, vectorizer->before, lane, node_new(graph, IR_LANE_NUMBERS, IR_VECTOR, 0, NULL));
        steps->bits = node_input(node_origin(node_input(node, 1)), 1)->bits;
        Node *first = broadcast(vectorizer, vectorizer->inside,
                                counter_at(vectorizer, vectorizer->inside, node, vectorizer->index));
        return lanewise(vectorizer, IR_ADD, lane, 2, (Node *[]){first, steps});
    }
    Node *inputs[3] = {vector_of(vectorizer, node_input(node, 0))};
    switch (node->op) {
    case IR_CONVERT: return convert(vectorizer, inputs[0], vector_plan_lane(plan, node_input(node, 0)->type), lane);
    case IR_NARROW: return convert(vectorizer, convert(vectorizer, inputs[0], lane, node->access), node->access, lane);
    case IR_ZERO_EXTEND:
        inputs[0] = convert(vectorizer, inputs[0], ACCESS_INT, lane);
        if (node_input(node, 0)->facts.minimum >= 0) return inputs[0];
        inputs[1] = broadcast(vectorizer, vectorizer->before, graph_constant(graph, IR_LONG, UINT32_MAX));
        return lanewise(vectorizer, IR_AND, lane, 2, inputs);
    default: break;
    }
    bool is_shift = node->op >= IR_SHIFT_LEFT && node->op <= IR_ROTATE_RIGHT;
    for (uint32_t i = 1; i < node->input_count; i++) {
        inputs[i] = is_shift ? node_input(node, i) : vector_of(vectorizer, node_input(node, i));
    }
    return lanewise(vectorizer, node->op, lane, node->input_count, inputs);
}

static Node *vector_of(Vectorizer *vectorizer, Node *value) {
    value = node_origin(value);
    if (!vectorizer->vectors[value->id]) vectorizer->vectors[value->id] = make_vector(vectorizer, value);
    return vectorizer->vectors[value->id];
}

static void add_access(Vectorizer *vectorizer, const Node *access) {
    const VectorPlan *plan = vectorizer->plan;
    Node *copy = node_copy(vectorizer->graph, access);
    copy->inputs[0] = node_origin(node_input(access, 0));
    copy->inputs[1] = offset_of(vectorizer, node_input(access, 1));
    if (access_is_invariant(plan, access)) {
        vectorizer->vectors[access->id] =
            broadcast(vectorizer, vectorizer->inside, node_insert_before(vectorizer->inside, copy));
        return;
    }
    copy->inputs[1] = scalar(vectorizer, vectorizer->inside, IR_ADD, vectorizer->index, copy->inputs[1]);
    Access lane = vector_plan_lane(plan, access_type(access->access));
    if (access->op == IR_STORE) {
        copy->inputs[2] = convert(vectorizer, vector_of(vectorizer, node_input(access, 2)), lane, access->access);
    } else {
        copy->type = IR_VECTOR;
    }
    add_vector(vectorizer, vectorizer->inside, access->access, copy);
    if (access->op == IR_LOAD) vectorizer->vectors[access->id] = convert(vectorizer, copy, access->access, lane);
}

/* Every lane starts with a value that can be counted many times over. */
static void begin_reduction(Vectorizer *vectorizer, const Node *phi) {
    IrOp op = reduction_operation(phi);
    Node *start = op == IR_ADD || op == IR_XOR ? graph_constant(vectorizer->graph, phi->type, 0) : node_input(phi, 0);
    Node *partial =
        NODE_NEW(vectorizer->graph, IR_PHI, IR_VECTOR, broadcast(vectorizer, vectorizer->before, start), NULL);
    vectorizer->vectors[phi->id] =
        add_vector(vectorizer, vectorizer->index, vector_plan_lane(vectorizer->plan, phi->type), partial);
}

static Node *end_reduction(Vectorizer *vectorizer, const Node *phi) {
    Node *partial = vectorizer->vectors[phi->id];
    partial->inputs[1] = vector_of(vectorizer, node_input(phi, 1));
    Node *total = NODE_NEW(vectorizer->graph, IR_REDUCE_LANES, phi->type, partial);
    total->index = reduction_operation(phi);
    add_vector(vectorizer, vectorizer->after, partial->access, total);
    return scalar(vectorizer, vectorizer->after, reduction_operation(phi), node_input(phi, 0), total);
}

static void vectorize(Graph *graph, const VectorPlan *plan, Arena *scratch) {
    const Loop *loop = plan->loop;
    BasicBlock *preheader = loop_preheader(loop), *header = block_new(graph);
    float trips = loop->header->frequency / preheader->frequency / (float)plan->lane_count;
    BasicBlock *rest = block_split(graph, preheader->last);
    block_goto(graph, preheader, header);
    Vectorizer vectorizer = {graph, plan, .before = preheader->last, .after = rest->last};
    Node *end = find_end(&vectorizer);
    vectorizer.index = node_append(header, NODE_NEW(graph, IR_PHI, IR_INT, plan->counted.counter.start, NULL));
    block_branch(graph, header, vectorizer.index, IF_LESS, end, 1 - 1 / (trips + 2));
    block_goto(graph, header->successors.items[0], header);
    block_goto(graph, header->successors.items[1], rest);
    vectorizer.inside = header->successors.items[0]->last;
    vectorizer.vectors = ARENA_ARRAY(scratch, Node *, graph->node_count);

    VECTOR_FOR_EACH (phi, &plan->reductions) begin_reduction(&vectorizer, *phi);
    VECTOR_FOR_EACH (access, &plan->accesses) add_access(&vectorizer, *access);
    /* The old loop's starts change last, since all else is worked out from them. */
    NodeList starts = {0};
    BLOCK_FOR_EACH_PHI (phi, loop->header) {
        const Node *vector = vectorizer.vectors[phi->id];
        bool is_reduction = vector && vector->op == IR_PHI;
        Node *start =
            is_reduction ? end_reduction(&vectorizer, phi) : counter_at(&vectorizer, vectorizer.after, phi, end);
        VECTOR_PUSH_IN(scratch, &starts, start);
    }
    Node **start = starts.items;
    BLOCK_FOR_EACH_PHI (phi, loop->header) phi->inputs[0] = *start++;
    vectorizer.index->inputs[1] =
        scalar(&vectorizer, vectorizer.inside, IR_ADD, vectorizer.index, integer(&vectorizer, plan->lane_count));
}

void vectorize_loops(Graph *graph) {
    if (!target_get()->vector_bytes) return;
    SCOPED_ARENA(scratch);
    VECTOR_FOR_EACH (loop, &graph->loops) {
        VectorPlan plan;
        if (vector_plan_make(graph, *loop, &plan)) vectorize(graph, &plan, &scratch);
    }
}
