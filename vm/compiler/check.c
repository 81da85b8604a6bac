/* Tests the invariants of ir.h, that definitions dominate their uses, and that types agree. */
#include "compiler/compilation.h"

#include <stdio.h>

typedef struct {
    Graph *graph;
    const char *pass_name;
    uint32_t *positions; /* by node id: from 1, in the order of the blocks; 0 for a node that is in none */
    const Node *node;
} Checker;

static void require(const Checker *checker, bool holds, const char *complaint) {
    if (holds) return;
    SCOPED_BUFFER(text);
    SCOPED_ARENA(arena);
    graph_print(checker->graph, &text);
    fputs(buffer_text(&text), stderr);
    const Method *method = checker->graph->compilation->request.method;
    fatal("after the pass %s of %s, v%u (%s) %s", checker->pass_name,
          method ? method_full_name(&arena, method) : "a graph", checker->node->id, ir_op_info[checker->node->op].text,
          complaint);
}

static void check_available(const Checker *checker, const Node *value, const Node *user) {
    require(checker, value->block && checker->positions[value->id], "uses a value that is not in the graph");
    require(checker, value->type != IR_VOID, "uses a node that has no value");
    bool is_earlier = checker->positions[value->id] < checker->positions[user->id];
    require(checker, is_earlier && block_dominates(value->block, user->block), "is not dominated by a value it uses");
}

static void check_state_value(Node **value, void *context) {
    const Checker *checker = context;
    if ((*value)->op != IR_VIRTUAL) {
        check_available(checker, *value, checker->node);
        require(checker, (*value)->type <= IR_REF, "has a value in its state that is not Java's");
        return;
    }
    const FrameState *state = checker->node->state;
    bool is_described = false;
    for (uint32_t i = 0; i < state->object_count; i++) is_described |= state->objects[i].number == (*value)->index;
    require(checker, is_described, "does not describe a virtual object in its state");
}

static IrType input_type(const Node *node, uint32_t position) {
    return position < node->input_count && node_input(node, position) ? node_input(node, position)->type : IR_VOID;
}

static bool has_fitting_types(const Node *node) {
    IrType type = node->type, first = input_type(node, 0), second = input_type(node, 1), third = input_type(node, 2);
    if (type == IR_VECTOR || third == IR_VECTOR) return true;
    if (node->op >= IR_ADD && node->op <= IR_XOR) return first == type && second == type;
    if (node->op >= IR_SHIFT_LEFT && node->op <= IR_ROTATE_RIGHT) return first == type && second == IR_INT;
    if (node_is(node, YIELDS_INPUT) && first != type) return false;
    switch (node->op) {
    case IR_CHECK:
    case IR_IF:
    case IR_COMPARE: return first == second;
    case IR_SELECT: return first == second && third == type && input_type(node, 3) == type;
    case IR_LOAD: return type == access_type(node->access) && second <= IR_LONG;
    case IR_STORE: return third == access_type(node->access) && second <= IR_LONG;
    case IR_CALL: return first == IR_METADATA;
    case IR_SWITCH:
    case IR_NARROW:
    case IR_ZERO_EXTEND: return first == IR_INT;
    case IR_INSTANCE_OF:
    case IR_CHECK_TYPE:
    case IR_THROW: return first == IR_REF;
    default: return true;
    }
}

static void check_phi(const Checker *checker, const Node *phi) {
    const BlockList *predecessors = &phi->block->predecessors;
    require(checker, !phi->previous || phi->previous->op == IR_PHI, "follows a node that is no phi");
    require(checker, phi->input_count == predecessors->count, "does not match its predecessors");
    for (uint32_t i = 0; i < phi->input_count; i++) {
        require(checker, input_type(phi, i) == phi->type, "has an input of another type");
        check_available(checker, node_input(phi, i), predecessors->items[i]->last);
    }
}

static void check_end(const Checker *checker, const Node *end) {
    const BlockList *successors = &end->block->successors;
    size_t count = successors->count;
    if (end->op == IR_GOTO) require(checker, count == 1, "has not one successor");
    if (end->op == IR_IF) require(checker, count == 2, "has not two successors");
    if (end->op == IR_RETURN || end->op == IR_THROW || end->op == IR_DEOPTIMIZE) {
        require(checker, count == 0, "has successors");
    }
    for (uint32_t i = 0; end->op == IR_SWITCH && i < end->cases->count; i++) {
        require(checker, end->cases->cases[i].successor < count, "has a case with no successor");
    }
    VECTOR_FOR_EACH (successor, successors) {
        size_t links = 0;
        VECTOR_FOR_EACH (predecessor, &(*successor)->predecessors) links += *predecessor == end->block;
        require(checker, links == 1, "is not once among a successor's predecessors");
        require(checker, end->op == IR_GOTO || (*successor)->predecessors.count == 1, "leads straight to a merge");
    }
}

static void check_node(Checker *checker, const BasicBlock *block, const Node *node) {
    checker->node = node;
    require(checker, node->block == block && !node->replacement, "is listed in a block that it has left");
    require(checker, node_is(node, ENDS_BLOCK) == (node == block->last), "is out of place");
    if (node == block->last) check_end(checker, node);
    if (node->op == IR_PHI) {
        check_phi(checker, node);
        return;
    }
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node_input(node, i)) check_available(checker, node_input(node, i), node);
    }
    require(checker, checker->graph->is_selected || has_fitting_types(node), "has inputs of the wrong types");
    require(checker, node->state || !node_is(node, DEOPTIMIZES | IS_SAFEPOINT), "has no frame state");
    if (node->state) state_visit(node->state, check_state_value, checker);
}

void graph_check(Graph *graph, const char *pass_name) {
    if (!graph_analyze(graph)) fatal("the pass %s left an irreducible graph", pass_name);
    SCOPED_ARENA(arena);
    Checker checker = {graph, pass_name, ARENA_ARRAY(&arena, uint32_t, graph->node_count), NULL};
    uint32_t position = 0;
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        if (!block->last) fatal("the pass %s left b%u empty", pass_name, block->id);
        BLOCK_FOR_EACH_NODE (node, block) checker.positions[node->id] = ++position;
    }
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) check_node(&checker, block, node);
    }
}
