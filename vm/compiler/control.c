/* Simplifies the control flow: takes decided branches, cuts off what follows a check that must fail, makes a check of a
 * branch to a deoptimisation, threads jumps, and joins blocks. */
#include "compiler/passes.h"

enum { ROUND_LIMIT = 6 };

static void unlink_all_but(Graph *graph, BasicBlock *block, const BasicBlock *kept) {
    for (size_t i = block->successors.count; i-- > 0;) {
        if (block->successors.items[i] != kept) block_unlink(graph, block, block->successors.items[i]);
    }
}

static void take_only(Graph *graph, BasicBlock *block, uint32_t successor) {
    unlink_all_but(graph, block, block->successors.items[successor]);
    node_remove(block->last);
    node_append(block, node_new(graph, IR_GOTO, IR_VOID, 0, NULL));
    graph->is_analyzed = false;
}

Node *deoptimization_like(Graph *graph, const Node *check) {
    Node *exit = node_new(graph, IR_DEOPTIMIZE, IR_VOID, 0, NULL);
    exit->state = check->state;
    exit->failure = check->failure;
    return exit;
}

static bool must_fail(const Node *check) {
    if (check->op != IR_CHECK && check->op != IR_CHECK_TYPE) return false;
    Node *value = node_input(check, 0);
    if (check->op == IR_CHECK) return facts_decide(value, check->condition, node_input(check, 1)) == NEVER;
    return value->facts.is_non_null &&
           facts_decide_type(&value->facts, check->class, check->flags & NODE_IS_EXACT) == NEVER;
}

static void decide_switch(Graph *graph, const Node *branch) {
    const Node *key = node_origin(node_input(branch, 0));
    if (key->op != IR_CONSTANT && branch->block->successors.count > 1) return;
    uint32_t successor = 0;
    for (uint32_t i = 0; key->op == IR_CONSTANT && i < branch->cases->count; i++) {
        if (branch->cases->cases[i].key == key->bits) successor = branch->cases->cases[i].successor;
    }
    take_only(graph, branch->block, successor);
}

/* The DEOPTIMIZE that is all a block does, or NULL. */
static Node *sole_deoptimization(const BasicBlock *block) {
    Node *node = block->first;
    while (node->op == IR_REFINE) node = node->next;
    return node->op == IR_DEOPTIMIZE ? node : NULL;
}

static Node *before_block(Node *value, void *block) {
    while (value->block == block) value = node_input(value, 0);
    return value;
}

static void make_check(Graph *graph, Node *branch, uint32_t failing) {
    const Node *exit = branch->block->successors.items[failing]->last;
    Node *a = node_input(branch, 0);
    Node *check = node_insert_before(branch, NODE_NEW(graph, IR_CHECK, a->type, a, node_input(branch, 1)));
    check->condition = failing ? branch->condition : condition_negate(branch->condition, a->type);
    check->state = state_map(graph, exit->state, before_block, exit->block);
    check->failure = exit->failure;
    check->flags = NODE_WAS_BRANCH;
    take_only(graph, branch->block, 1 - failing);
}

static void decide_branch(Graph *graph, Node *branch) {
    BasicBlock *block = branch->block;
    Verdict verdict = facts_decide(node_input(branch, 0), branch->condition, node_input(branch, 1));
    if (verdict != UNDECIDED) {
        take_only(graph, block, verdict == NEVER);
    } else if (!graph->is_lowered) {
        for (uint32_t i = 0; i < 2 && block->last == branch; i++) {
            if (sole_deoptimization(block->successors.items[i])) make_check(graph, branch, i);
        }
    }
}

static void decide_block(Graph *graph, BasicBlock *block) {
    BLOCK_FOR_EACH_PHI (phi, block) fold(graph, phi);
    BLOCK_FOR_EACH_NODE (node, block) {
        if (node->op == IR_CHECK || node->op == IR_IF) fold(graph, node);
        if (!node->block || !must_fail(node)) continue;
        block_split(graph, node);
        node_append(block, deoptimization_like(graph, node));
        return;
    }
    if (block->last->op == IR_IF) decide_branch(graph, block->last);
    if (block->last->op == IR_SWITCH) decide_switch(graph, block->last);
}

/* The graph is analysed, so a block with one predecessor has no phis. */
static void join_blocks(Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        while (block->last && block->last->op == IR_GOTO && block->successors.items[0]->predecessors.count == 1) {
            BasicBlock *successor = block->successors.items[0];
            node_remove(block->last);
            successor->predecessors.count = 0;
            block_move_tail(graph, successor->first, block);
        }
    }
}

void simplify_control(Graph *graph) {
    for (int round = 0; round < ROUND_LIMIT; round++) {
        GRAPH_FOR_EACH_BLOCK (block, graph) decide_block(graph, block);
        bool has_changed = !graph->is_analyzed;
        CHECK(graph_analyze(graph));
        join_blocks(graph);
        CHECK(graph_analyze(graph));
        if (!graph->is_lowered) thread_jumps(graph);
        if (!has_changed && graph->is_analyzed) break;
        CHECK(graph_analyze(graph));
    }
}
