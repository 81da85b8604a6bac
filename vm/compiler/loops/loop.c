#include "compiler/loops/loop.h"

#include "compiler/compilation.h"
uint32_t loop_node_count(const Graph *graph, const Loop *loop) {
    uint32_t count = 0;
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BLOCK_FOR_EACH_NODE (node, block) count += !node_is(node, IS_PINNED) && node->op != IR_GOTO;
    }
    return count;
}

Node *loop_poll(const Loop *loop) {
    Node *node = loop->header->first;
    while (node_is(node, IS_PINNED | IS_PURE)) node = node->next;
    return node->op == IR_POLL ? node : NULL;
}

/* Speculating */

bool loop_may_speculate(const Graph *graph, const Loop *loop, Failure failure) {
    const Node *poll = loop_poll(loop);
    const CompileRequest *request = &graph->compilation->request;
    if (!poll || request->is_for_all_apps || (failure == FAILURE_HOISTED_RARE && request->is_cautious)) return false;
    for (const Node *node = poll->previous; node; node = node->previous) {
        if (node_is(node, IS_PURE)) return false; /* the state may name it */
    }
    return !profile_has_failed(poll->state->method, poll->state->pc_units, failure);
}

Failure loop_failure_for(const Loop *loop, const BasicBlock *block) {
    return block_dominates(block, loop_latch(loop)) ? FAILURE_HOISTED : FAILURE_HOISTED_RARE;
}

static Node *value_on_entry(Node *value, void *header) {
    while (value->block == header) value = node_input(value, 0); /* a phi or a REFINE */
    return value;
}

Node *loop_speculate(Speculator *speculator, Node *check, Failure failure) {
    const Loop *loop = speculator->loop;
    if (!speculator->state) {
        speculator->state = state_map(speculator->graph, loop_poll(loop)->state, value_on_entry, loop->header);
    }
    check->state = speculator->state;
    check->failure = failure;
    return fold(speculator->graph, node_insert_before(loop_preheader(loop)->last, check));
}

/* Counting */

bool counter_offset_of(const Counter *counter, Node *value, int64_t *offset) {
    *offset = 0;
    int64_t constant = 0;
    for (value = node_origin(value); node_has_constant(value, IR_ADD, &constant);
         value = node_origin(node_input(value, 0))) {
        *offset += constant;
    }
    return value == counter->phi && *offset == (int16_t)*offset;
}

bool loop_find_counter(const Loop *loop, Node *phi, Counter *counter) {
    if (phi->op != IR_PHI || phi->block != loop->header || !type_is_integer(phi->type)) return false;
    Node *next = node_origin(node_input(phi, 1));
    *counter = (Counter){phi, node_input(phi, 0), NULL};
    for (uint32_t i = 0; next->op == IR_ADD && i < 2; i++) {
        Node *step = node_origin(node_input(next, 1 - i));
        if (node_origin(node_input(next, i)) == phi && loop_is_invariant(loop, step)) counter->step = step;
    }
    return counter->step != NULL;
}

static bool counts_towards(const Loop *loop, Node *value, Condition condition, Node *limit, CountedLoop *counted) {
    limit = node_origin(limit);
    Condition order = condition & ~IF_EQUAL;
    if (!loop_is_invariant(loop, limit) || (order != IF_LESS && order != IF_GREATER)) return false;
    BLOCK_FOR_EACH_PHI (phi, loop->header) {
        if (!loop_find_counter(loop, phi, &counted->counter)) continue;
        counted->offset = 0;
        counted->tests_next = node_origin(value) == node_origin(node_input(phi, 1));
        if (!counted->tests_next && !counter_offset_of(&counted->counter, value, &counted->offset)) continue;
        const Facts *step = &counted->counter.step->facts;
        counted->condition = condition;
        counted->limit = limit;
        return order == IF_LESS ? step->maximum > 0 : step->maximum < 0;
    }
    return false;
}

static bool test_counts(const Loop *loop, Node *test, Condition condition, BasicBlock *body, CountedLoop *counted) {
    Node *a = node_input(test, 0), *b = node_input(test, 1);
    if (!type_is_integer(a->type)) return false;
    counted->test = test;
    counted->body = body;
    return counts_towards(loop, a, condition, b, counted) ||
           counts_towards(loop, b, condition_swap(condition), a, counted);
}

bool loop_is_counted(const Graph *graph, const Loop *loop, CountedLoop *counted) {
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        if (block->loop != loop || !block_dominates(block, loop_latch(loop))) continue;
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node->op == IR_CHECK && node->failure == FAILURE_BRANCH &&
                test_counts(loop, node, node->condition, block, counted)) {
                return true;
            }
        }
        Node *branch = block->last;
        for (uint32_t side = 0; branch->op == IR_IF && side < 2; side++) {
            if (loop_contains(loop, block->successors.items[1 - side])) continue;
            Condition condition = side ? condition_negate(branch->condition, IR_INT) : branch->condition;
            if (test_counts(loop, branch, condition, block->successors.items[side], counted)) return true;
        }
    }
    return false;
}

/* Copying */

typedef struct {
    const Loop *loop;
    Node **nodes;
} Copier;

static Node *copied(Node *value, void *context) {
    const Copier *copier = context;
    return loop_is_invariant(copier->loop, value) ? value : copier->nodes[value->id];
}

static void copy_exit(Graph *graph, Copier *copier, BasicBlock *from, uint32_t successor, BasicBlock *copy) {
    BasicBlock *exit = from->successors.items[successor];
    /* The first copy puts a block on the edge, which later ones find there. */
    BasicBlock *edge = exit->order == UINT32_MAX ? exit : block_split_edge(graph, from, successor);
    exit = edge->successors.items[0];
    BasicBlock *copied_edge = block_new(graph);
    copied_edge->share = edge->share;
    block_link(graph, copy, copied_edge);
    block_goto(graph, copied_edge, exit);
    BLOCK_FOR_EACH_PHI (phi, exit) node_add_input(graph, phi, copied(node_input(phi, 0), copier));
}

LoopCopy loop_copy(Graph *graph, const Loop *loop, Arena *scratch) {
    Copier copier = {loop, ARENA_ARRAY(scratch, Node *, graph->node_count)};
    BasicBlock **blocks = ARENA_ARRAY(scratch, BasicBlock *, loop->block_count);
    uint32_t first = loop->header->order;
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BasicBlock *copy = blocks[block->order - first] = block_new(graph);
        copy->share = block->share;
        BLOCK_FOR_EACH_NODE (node, block) copier.nodes[node->id] = node_append(copy, node_copy(graph, node));
    }
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BasicBlock *copy = blocks[block->order - first];
        BLOCK_FOR_EACH_NODE (node, copy) {
            for (uint32_t i = 0; i < node->input_count; i++) node->inputs[i] = copied(node_input(node, i), &copier);
            if (node->state) node->state = state_map(graph, node->state, copied, &copier);
            if (node->op == IR_PHI && block == loop->header) node->inputs[0] = node->inputs[--node->input_count];
        }
        VECTOR_FOR_EACH (predecessor, &block->predecessors) {
            if (!loop_contains(loop, *predecessor)) continue;
            VECTOR_PUSH_IN(graph->arena, &copy->predecessors, blocks[(*predecessor)->order - first]);
        }
        for (uint32_t i = 0; i < block->successors.count; i++) {
            const BasicBlock *successor = block->successors.items[i];
            if (loop_contains(loop, successor)) {
                VECTOR_PUSH_IN(graph->arena, &copy->successors, blocks[successor->order - first]);
            } else {
                copy_exit(graph, &copier, block, i, copy);
            }
        }
    }
    graph->is_analyzed = false;
    return (LoopCopy){blocks[0], blocks[loop_latch(loop)->order - first], copier.nodes};
}
