/* Jump threading: a predecessor whose value for a phi decides the branch that follows goes straight to that side.
 * It is what makes an inlined `boolean` method, or one that returns null for "none", cost nothing.
 *
 *   b1: goto b3                       b1: goto b4
 *   b2: goto b3                       b2: goto b5
 *   b3: v1 = phi 1, 0
 *       if v1 != 0, b4, b5
 *
 * Once the phis of such a *fork* leave it only through other phis, moving an edge is a local matter. */
#include "compiler/passes.h"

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

static void thread_fork(Graph *graph, BasicBlock *fork) {
    BasicBlock *sides[] = {fork->successors.items[0], fork->successors.items[1]};
    for (uint32_t side = 0; side < 2; side++) block_split_edge(graph, fork, side);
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
    uint32_t *regions = ARENA_ARRAY(&arena, uint32_t, graph->block_count);
    GRAPH_FOR_EACH_BLOCK (block, graph) regions[block->id] = find_test(block) == block->last ? block->id : 0;
    close_regions(graph, regions);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        if (regions[block->id]) thread_fork(graph, block);
    }
}
