/* Jump threading: a predecessor whose value for a phi decides the branch that follows goes straight to that side.
 * It is what makes an inlined `boolean` method, or one that returns null for "none", cost nothing.
 *
 *   b1: goto b3                       b1: goto b4
 *   b2: goto b3                       b2: goto b5
 *   b3: v1 = phi 1, 0
 *       if v1 != 0, b4, b5
 *
 * First each phi of such a *fork* is given a copy on each side, and its later uses are pointed at those, with new phis
 * where the sides meet again. After that, moving an edge is a local matter. */
#include "compiler/passes.h"

typedef struct Copy Copy;
struct Copy {
    const Node *phi;
    Node *copy;
    Copy *next;
};

typedef struct {
    Graph *graph;
    Arena *arena;
    bool *is_fork; /* these two by block id */
    Copy **copies;
    BasicBlock *user; /* the block whose uses are being rewritten */
} Threader;

static Node *input_from(const BasicBlock *block, Node *value, uint32_t predecessor) {
    return value->op == IR_PHI && value->block == block ? node_input(value, predecessor) : value;
}

static Verdict decide_from(const Node *test, uint32_t predecessor) {
    return facts_decide(input_from(test->block, node_input(test, 0), predecessor), test->condition,
                        input_from(test->block, node_input(test, 1), predecessor));
}

/* The IF or CHECK that directly follows a merge's phis, if some predecessor decides it. */
static Node *find_test(const BasicBlock *block) {
    if (block->predecessors.count < 2 || block_is_loop_header(block)) return NULL;
    Node *test = block->first;
    while (test->op == IR_PHI) test = test->next;
    if (test->op != IR_IF && test->op != IR_CHECK) return NULL;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        /* Taking a path around a check that passes on it is seldom worth a merge. */
        Verdict verdict = decide_from(test, i);
        if (test->op == IR_IF ? verdict != UNDECIDED : verdict == NEVER) return test;
    }
    return NULL;
}

static void check_to_branch(Graph *graph, Node *check) {
    BasicBlock *block = check->block;
    Node *refinement = check_to_refinement(graph, check);
    refinement->flags = check->type == IR_REF ? 0 : NODE_IS_INDEX;
    node_replace(check, refinement);
    BasicBlock *rest = block_split(graph, refinement);
    block_branch(graph, block, node_input(check, 0), check->condition, node_input(check, 1), 1);
    block_goto(graph, block->successors.items[0], rest);
    node_append(block->successors.items[1], deoptimization_like(graph, check));
}

static Node *value_in(Threader *threader, Node *value, BasicBlock *block);

/* `block` is one that the phi's fork dominates immediately. */
static Node *copy_in(Threader *threader, Node *phi, BasicBlock *block) {
    for (const Copy *known = threader->copies[block->id]; known; known = known->next) {
        if (known->phi == phi) return known->copy;
    }
    Node *copy = node_new(threader->graph, IR_PHI, phi->type, 0, NULL);
    copy->facts = phi->facts;
    copy->access = phi->access;
    Copy *record = ARENA_NEW(threader->arena, Copy);
    *record = (Copy){phi, node_prepend(block, copy), threader->copies[block->id]};
    threader->copies[block->id] = record;
    VECTOR_FOR_EACH (predecessor, &block->predecessors) {
        node_add_input(threader->graph, copy, value_in(threader, phi, *predecessor));
    }
    return copy;
}

static Node *value_in(Threader *threader, Node *value, BasicBlock *block) {
    while (value && value->op == IR_PHI && value->block != block && threader->is_fork[value->block->id]) {
        BasicBlock *below = value->block->first_dominated;
        while (!block_dominates(below, block)) below = below->next_dominated;
        value = copy_in(threader, value, below);
    }
    return value;
}

static Node *value_for_user(Node *value, void *context) {
    Threader *threader = context;
    return value_in(threader, value, threader->user);
}

static void separate_uses(Threader *threader) {
    GRAPH_FOR_EACH_BLOCK (block, threader->graph) {
        threader->user = block;
        FrameState *last_state = NULL, *last_mapped = NULL;
        BLOCK_FOR_EACH_NODE (node, block) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                BasicBlock *where = node->op == IR_PHI ? block->predecessors.items[i] : block;
                node->inputs[i] = value_in(threader, node_input(node, i), where);
            }
            if (!node->state) continue;
            if (node->state != last_state)
                last_mapped = state_map(threader->graph, node->state, value_for_user, threader);
            last_state = node->state;
            node->state = last_mapped;
        }
    }
}

/* Makes a successor of the fork a merge, by putting an empty block on the edge to it. */
static void open_side(Graph *graph, BasicBlock *fork, uint32_t side) {
    BasicBlock *merge = fork->successors.items[side], *edge = block_new(graph);
    edge->share = merge->share;
    fork->successors.items[side] = edge;
    VECTOR_PUSH_IN(graph->arena, &edge->predecessors, fork);
    merge->predecessors.count = 0;
    block_goto(graph, edge, merge);
}

static void thread_fork(Graph *graph, BasicBlock *fork) {
    BasicBlock *sides[] = {fork->successors.items[0], fork->successors.items[1]};
    for (uint32_t side = 0; side < 2; side++) open_side(graph, fork, side);
    for (uint32_t i = (uint32_t)fork->predecessors.count; i-- > 0;) {
        Verdict verdict = decide_from(fork->last, i);
        if (verdict == UNDECIDED) continue;
        BasicBlock *side = sides[verdict == NEVER];
        BLOCK_FOR_EACH_PHI (phi, side) node_add_input(graph, phi, input_from(fork, node_input(phi, 0), i));
        block_redirect(graph, fork->predecessors.items[i], side);
    }
}

void thread_jumps(Graph *graph) {
    bool has_forks = false;
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        Node *test = find_test(block);
        if (test && test->op == IR_CHECK) check_to_branch(graph, test);
        has_forks |= test != NULL;
    }
    if (!has_forks) return;
    CHECK(graph_analyze(graph));
    SCOPED_ARENA(arena);
    Threader threader = {graph, &arena, ARENA_ARRAY(&arena, bool, graph->block_count),
                         ARENA_ARRAY(&arena, Copy *, graph->block_count), NULL};
    GRAPH_FOR_EACH_BLOCK (block, graph) threader.is_fork[block->id] = find_test(block) == block->last;
    separate_uses(&threader);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        if (threader.is_fork[block->id]) thread_fork(graph, block);
    }
}
