/* Global value numbering, and removal of the checks and branches that a dominating one has decided.
 *
 * It walks the dominator tree, folding each node. What a branch or a check shows about a value is kept on a stack for
 * that value, and dropped on leaving the blocks that it dominates.
 *
 *   if i < n                           if i < n
 *     v2 = check i, n <u                 v2 = refine i           (i is known not to be negative)
 *     v3 = add v2, 1                     v3 = add v2, 1
 *     v4 = add v2, 1
 */
#include "compiler/passes.h"

/* How far back to look among the things known of one value. */
enum { SEARCH_LIMIT = 12 };

typedef struct Knowledge Knowledge;
struct Knowledge {
    const BasicBlock *block; /* it holds in the rest of this block, and in those that it dominates */
    Knowledge *earlier;
    Facts facts;      /* of an integer: all that is known so far */
    Node *refinement; /* of a reference: the version with the most facts so far, or NULL */
    Node *other;      /* an origin to which the value stands in `condition`, or NULL */
    Condition condition;
};

typedef struct {
    Graph *graph;
    Arena *arena;
    BasicBlock *block;
    HashTable values;
    VECTOR(Knowledge *) knowledge; /* by the id of an origin */
} Numbering;

/* Knowledge */

static Knowledge **knowledge_of(Numbering *numbering, Node *value) {
    uint32_t id = node_origin(value)->id;
    while (numbering->knowledge.count <= id) VECTOR_PUSH_IN(numbering->arena, &numbering->knowledge, NULL);
    Knowledge **top = &numbering->knowledge.items[id];
    while (*top && !block_dominates((*top)->block, numbering->block)) *top = (*top)->earlier;
    return top;
}

static Facts known_range(Numbering *numbering, Node *value) {
    Facts facts = value->facts;
    const Knowledge *known = *knowledge_of(numbering, value);
    if (known) facts_narrow(value->type, &facts, known->facts);
    return facts;
}

static Facts range_here(Numbering *numbering, Node *value) {
    Facts facts = known_range(numbering, value);
    const Node *sum = node_origin(value);
    if (sum->op == IR_ADD) {
        Facts a = known_range(numbering, node_input(sum, 0)), b = known_range(numbering, node_input(sum, 1));
        facts_narrow(value->type, &facts, facts_of_sum(value->type, a, b));
    }
    return facts;
}

static Knowledge *learn(Numbering *numbering, Node *value) {
    Facts facts = type_is_integer(value->type) ? range_here(numbering, value) : value->facts;
    Knowledge **top = knowledge_of(numbering, value), *knowledge = ARENA_NEW(numbering->arena, Knowledge);
    *knowledge = (Knowledge){numbering->block, *top, facts, *top ? (*top)->refinement : NULL, NULL, 0};
    return *top = knowledge;
}

static void learn_relation(Numbering *numbering, Node *a, Condition condition, Node *b) {
    if (node_origin(a)->op == IR_CONSTANT) return;
    Node other = *b;
    if (type_is_integer(b->type)) other.facts = range_here(numbering, b);
    Knowledge *knowledge = learn(numbering, a);
    knowledge->facts = facts_of_condition(a->type, knowledge->facts, condition, &other);
    knowledge->other = node_origin(b);
    knowledge->condition = condition;
}

static Node *most_refined(Numbering *numbering, Node *reference) {
    Knowledge *known = *knowledge_of(numbering, reference);
    if (!known || !known->refinement) return reference;
    Node *refinement = node_resolve(&known->refinement);
    return facts_imply(IR_REF, &refinement->facts, &reference->facts) ? refinement : reference;
}

/* The new REFINE is learnt when the walk comes to it. */
static void refine_before(Numbering *numbering, Node *successor, Node *reference, Facts facts) {
    if (numbering->graph->has_no_refinements || node_origin(reference)->op == IR_CONSTANT) return;
    Node *refinement = NODE_NEW(numbering->graph, IR_REFINE, IR_REF, reference);
    facts_narrow(IR_REF, &refinement->facts, facts);
    node_insert_before(successor, refinement);
}

static void learn_condition(Numbering *numbering, Node *successor, Node *a, Condition condition, Node *b) {
    learn_relation(numbering, a, condition, b);
    learn_relation(numbering, b, condition_swap(condition), a);
    if (condition != IF_NOT_EQUAL || !node_is_constant(b, 0)) return;
    const Node *test = node_origin(a);
    if (a->type == IR_REF) refine_before(numbering, successor, a, (Facts){.is_non_null = true});
    if (test->op != IR_INSTANCE_OF) return;
    Facts facts = {.class = test->class, .is_exact = test->flags & NODE_IS_EXACT, .is_non_null = true};
    refine_before(numbering, successor, node_input(test, 0), facts);
}

/* Deciding */

/* The outcomes of comparing two values that the recorded relations between them leave possible. */
static Condition related_outcomes(Numbering *numbering, Node *a, Node *b, bool is_unsigned) {
    Node *other = node_origin(b);
    if (node_origin(a) == other && !type_is_floating(a->type)) return IF_EQUAL;
    Condition outcomes = IF_ORDERED | (type_is_floating(a->type) ? IF_UNORDERED : 0);
    bool is_natural = type_is_integer(a->type) && range_here(numbering, a).minimum >= 0 &&
                      range_here(numbering, b).minimum >= 0; /* then the two orders agree */
    const Knowledge *known = *knowledge_of(numbering, a);
    for (int i = 0; known && i < SEARCH_LIMIT; known = known->earlier, i++) {
        if (known->other != other) continue;
        Condition condition = known->condition;
        if (is_natural || condition == IF_EQUAL || !(condition & IF_UNSIGNED) == !is_unsigned) {
            outcomes &= condition;
        } else if (!(condition & IF_EQUAL)) {
            outcomes &= ~IF_EQUAL;
        }
    }
    return outcomes;
}

/* The signed outcomes for a and b, given those for a - step and b, when nothing overflows. */
static Condition after_step(Condition outcomes, int64_t step) {
    if (step < 0) return condition_swap(after_step(condition_swap(outcomes), 1 + (step < -1)));
    if (!(outcomes & IF_LESS)) return IF_GREATER;
    return step == 1 && outcomes == IF_LESS ? IF_AT_MOST : IF_ORDERED;
}

static Condition outcomes_by_step(Numbering *numbering, Node *a, Node *b) {
    const Node *sum = node_origin(a);
    int64_t step = 0;
    if (!node_has_constant(sum, IR_ADD, &step) || step == 0) return IF_ORDERED;
    Facts start = range_here(numbering, node_input(sum, 0)), whole = facts_of_type(a->type);
    if (step > 0 ? start.maximum > whole.maximum - step : start.minimum < whole.minimum - step) return IF_ORDERED;
    return after_step(related_outcomes(numbering, node_input(sum, 0), b, false), step);
}

static Condition outcomes_nearby(Numbering *numbering, Node *a, Node *b) {
    return related_outcomes(numbering, a, b, false) & outcomes_by_step(numbering, a, b) &
           condition_swap(outcomes_by_step(numbering, b, a));
}

static Condition chain(Condition first, Condition second) {
    if ((first | second) & IF_GREATER) return IF_ORDERED;
    return first & second & IF_EQUAL ? IF_AT_MOST : IF_LESS;
}

/* Looks for a third value that is at least a, and at most b. */
static Condition outcomes_through_bound(Numbering *numbering, Node *a, Node *b) {
    Condition outcomes = IF_ORDERED;
    const Node *origin = node_origin(a);
    for (uint32_t i = 0; i < origin->input_count && i < 2; i++) {
        Node *bound = node_input(origin, i);
        bool is_strict = origin->op == IR_REMAINDER && i == 1;
        if (origin->op == IR_MINIMUM ||
            ((origin->op == IR_AND || is_strict) && range_here(numbering, bound).minimum >= 0)) {
            outcomes &= chain(is_strict ? IF_LESS : IF_AT_MOST, outcomes_nearby(numbering, bound, b));
        }
    }
    const Knowledge *known = *knowledge_of(numbering, a);
    for (int i = 0; known && i < SEARCH_LIMIT; known = known->earlier, i++) {
        if (!known->other || known->other->op == IR_CONSTANT || known->condition & IF_GREATER) continue;
        if (known->condition & IF_UNSIGNED && range_here(numbering, known->other).minimum < 0) continue;
        outcomes &= chain(known->condition, outcomes_nearby(numbering, known->other, b));
    }
    return outcomes;
}

/* `a & mask`, for a mask that is not negative here. */
static Facts range_of_masked(Numbering *numbering, Node *value) {
    Facts facts = range_here(numbering, value);
    const Node *origin = node_origin(value);
    for (uint32_t i = 0; origin->op == IR_AND && i < 2; i++) {
        if (range_here(numbering, node_input(origin, i)).minimum >= 0) facts.minimum = MAX(facts.minimum, 0);
    }
    return facts;
}

static Verdict decide(Numbering *numbering, Node *a, Condition condition, Node *b) {
    bool is_unsigned = condition & IF_UNSIGNED;
    Condition outcomes = related_outcomes(numbering, a, b, is_unsigned) & facts_outcomes(a, b, is_unsigned);
    if (!type_is_integer(a->type)) return condition_decide(condition, outcomes);
    Facts first = range_of_masked(numbering, a), second = range_here(numbering, b);
    outcomes &= facts_compare(first, second, is_unsigned);
    if (condition_decide(condition, outcomes) == UNDECIDED &&
        (!is_unsigned || (first.minimum >= 0 && second.minimum >= 0))) {
        outcomes &= outcomes_nearby(numbering, a, b) & outcomes_through_bound(numbering, a, b);
    }
    return condition_decide(condition, outcomes);
}

/* A counter that only steps one way, and cannot overflow here, never passes its first value. */
static void bound_counters(Numbering *numbering, const BasicBlock *header) {
    BLOCK_FOR_EACH_PHI (phi, header) {
        if (!type_is_integer(phi->type)) continue;
        Node *next = node_input(phi, 1);
        Facts first = node_input(phi, 0)->facts, later = range_here(numbering, next);
        Condition direction = outcomes_by_step(numbering, next, phi);
        Facts bounds = {.minimum = direction == IF_GREATER ? first.minimum : MIN(first.minimum, later.minimum),
                        .maximum = direction == IF_LESS ? first.maximum : MAX(first.maximum, later.maximum)};
        facts_narrow(phi->type, &phi->facts, bounds);
    }
}

/* Numbering */

static bool is_same_value(const void *entry, const void *key) {
    const Node *one = *(Node *const *)entry, *other = key;
    if (one->op != other->op || one->type != other->type || one->condition != other->condition ||
        one->access != other->access || one->lane_count != other->lane_count || one->flags != other->flags ||
        one->bits != other->bits || one->memory.offset != other->memory.offset ||
        one->memory.shift != other->memory.shift || one->memory.location != other->memory.location ||
        one->input_count != other->input_count) {
        return false;
    }
    if (one->op == IR_PHI && one->block != other->block) return false;
    for (uint32_t i = 0; i < one->input_count; i++) {
        if (node_origin(node_input(one, i)) != node_origin(node_input(other, i))) return false;
    }
    return true;
}

static bool can_be_numbered(const Node *node) {
    if (node->op == IR_LOAD) return location_is_immutable(node->memory.location);
    if (node->op == IR_CONSTANT || node->op == IR_OBJECT || node->op == IR_CHECK || node_is(node, ENDS_BLOCK))
        return false;
    return node->op == IR_PHI || node->op == IR_INITIALIZE || node_is(node, IS_PURE | DEOPTIMIZES);
}

static void order_inputs(Node *node) {
    if (!node_is(node, COMMUTES)) return;
    const Node *a = node_origin(node_input(node, 0)), *b = node_origin(node_input(node, 1));
    /* Of two NaNs the CPU gives the first, so floating-point operands stay as they are. */
    if (type_is_integer(node->type) && b->op != IR_CONSTANT && a->id > b->id) SWAP(node->inputs[0], node->inputs[1]);
}

/* Returns whether the node was replaced. */
static bool number(Numbering *numbering, Node *node) {
    order_inputs(node);
    uint64_t word = node->op + (uint64_t)node->bits + ((uint64_t)node->memory.offset << 8);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node_input(node, i)) word = word * 1000003 + node_origin(node->inputs[i])->id;
    }
    uint32_t hash = hash_word(word);
    Node **entry = hash_table_find(&numbering->values, hash, is_same_value, node);
    if (!entry) {
        entry = ARENA_NEW(numbering->arena, Node *);
        hash_table_add(&numbering->values, numbering->arena, hash, entry);
    } else if (block_dominates((*entry)->block, node->block)) {
        /* A check may have been dropped for this node's facts, so they must not be lost while nodes can move. */
        if (numbering->graph->has_no_refinements && node_is(node, YIELDS_INPUT)) {
            node_replace(node, node_input(node, 0));
        } else if (numbering->graph->has_no_refinements || facts_imply(node->type, &(*entry)->facts, &node->facts)) {
            node_replace(node, *entry);
        } else if (!node_is(node, IS_PURE) || node->op == IR_DIVIDE || node->op == IR_REMAINDER) {
            Node *refinement = NODE_NEW(numbering->graph, IR_REFINE, node->type, *entry);
            refinement->facts = node->facts;
            node_replace(node, node->op == IR_PHI ? node_prepend(node->block, refinement)
                                                  : node_insert_before(node, refinement));
        }
        if (node->replacement) return true;
    }
    *entry = node;
    return false;
}

static void visit_check(Numbering *numbering, Node *check) {
    Graph *graph = numbering->graph;
    Node *a = node_input(check, 0), *b = node_input(check, 1);
    Verdict verdict = decide(numbering, a, check->condition, b);
    if (verdict == ALWAYS) {
        Node *refinement = graph->has_no_refinements ? a : check_to_refinement(graph, check);
        if (refinement != a && a->type != IR_REF) refinement->flags = NODE_IS_INDEX;
        node_replace(check, refinement);
    } else if (verdict == UNDECIDED) {
        learn_condition(numbering, check->next, a, check->condition, b);
    }
}

static void visit_branch(Numbering *numbering, Node *branch) {
    Verdict verdict = decide(numbering, node_input(branch, 0), branch->condition, node_input(branch, 1));
    if (verdict == UNDECIDED) return;
    /* The edges stay as they are until simplify_control. */
    branch->inputs[0] = branch->inputs[1] = graph_constant(numbering->graph, IR_INT, 0);
    branch->condition = verdict == ALWAYS ? IF_EQUAL : IF_NOT_EQUAL;
}

static bool tests_reference(const Node *node) {
    return node_is(node, YIELDS_INPUT) || node->op == IR_INSTANCE_OF || node->op == IR_IF ||
           (node->op == IR_LOAD && node->memory.location == LOCATION_CLASS);
}

static void visit(Numbering *numbering, Node *node) {
    Graph *graph = numbering->graph;
    Node *before = node->previous;
    bool is_kept = fold(graph, node) == node;
    if (is_kept && !graph->has_no_refinements && tests_reference(node) && node_input(node, 0)->type == IR_REF) {
        node->inputs[0] = most_refined(numbering, node->inputs[0]);
        is_kept = fold(graph, node) == node;
    }
    /* Folding may have put simpler nodes in front. */
    if (node->op != IR_PHI) {
        const Node *end = is_kept ? node : node_following(node);
        for (Node *made = before ? before->next : numbering->block->first; made != end; made = node_following(made)) {
            if (made->op == IR_CHECK || can_be_numbered(made)) visit(numbering, made);
        }
    }
    if (!is_kept || (can_be_numbered(node) && number(numbering, node))) return;
    if (node->op == IR_CHECK) visit_check(numbering, node);
    if (node->op == IR_IF) visit_branch(numbering, node);
    if (node->block && node_is(node, YIELDS_INPUT) && node->type == IR_REF && !graph->has_no_refinements) {
        learn(numbering, node)->refinement = node;
    }
}

/* What a loop's last test shows of a phi's next value holds for the phi, if it holds for its first value too. */
static void learn_by_induction(Numbering *numbering, const Loop *loop) {
    const BasicBlock *latch = loop->header->predecessors.items[1];
    const Node *test = latch->predecessors.count == 1 ? latch->predecessors.items[0]->last : NULL;
    if (!test || test->op != IR_IF || !type_is_integer(node_input(test, 0)->type)) return;
    Node *limit = node_origin(node_input(test, 1));
    if (loop_contains(loop, limit->block)) return;
    Condition condition =
        test->block->successors.items[0] == latch ? test->condition : condition_negate(test->condition, IR_INT);
    BLOCK_FOR_EACH_PHI (phi, loop->header) {
        if (node_origin(node_input(phi, 1)) != node_origin(node_input(test, 0))) continue;
        if (decide(numbering, node_input(phi, 0), condition, limit) == ALWAYS)
            learn_relation(numbering, phi, condition, limit);
    }
}

static void visit_block(Numbering *numbering, BasicBlock *block) {
    numbering->block = block;
    const BasicBlock *source = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (source && source->last->op == IR_IF) {
        const Node *branch = source->last;
        Node *a = node_input(branch, 0);
        bool is_taken = source->successors.items[0] == block;
        Condition condition = is_taken ? branch->condition : condition_negate(branch->condition, a->type);
        learn_condition(numbering, block->first, a, condition, node_input(branch, 1));
    }
    if (block_is_loop_header(block)) learn_by_induction(numbering, block->loop);
    BLOCK_FOR_EACH_NODE (node, block) visit(numbering, node);
    if (block->loop && block->loop->header->predecessors.items[1] == block)
        bound_counters(numbering, block->loop->header);
}

void number_values(Graph *graph) {
    SCOPED_ARENA(arena);
    Numbering numbering = {.graph = graph, .arena = &arena};
    BasicBlock **preorder = ARENA_ARRAY(&arena, BasicBlock *, graph->blocks.count);
    GRAPH_FOR_EACH_BLOCK (block, graph) preorder[block->tree_start] = block;
    for (size_t i = 0; i < graph->blocks.count; i++) visit_block(&numbering, preorder[i]);
}
