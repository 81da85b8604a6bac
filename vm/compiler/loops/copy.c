/* Copies small, busy loops so that a test can leave them. Value numbering then finds it decided inside.
 *
 * Unswitching:  loop { if c { A } else { B } }      if c { loop { if c ... } } else { loop { if c ... } }
 * Peeling:      loop { check c; A }                 check c; A; loop { check c; A }
 *
 * Peeling is for the invariant checks that could not be moved out on a guess. */
#include "compiler/loops/loop.h"
#include "compiler/passes.h"

enum { NODE_LIMIT = 120, GRAPH_NODE_LIMIT = 12000 };
#define LEAST_TRIPS 3.0F
#define LEAST_SHARE 0.2F

/* A call costs more than any test that would be saved. */
static bool is_worth_copying(const Graph *graph, const Loop *loop) {
    if (!loop->is_innermost || loop->header->frequency < LEAST_TRIPS * MAX(loop_preheader(loop)->frequency, 0.1F))
        return false;
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node->op == IR_CALL && block->frequency > loop->header->frequency * LEAST_SHARE) return false;
        }
    }
    return loop_node_count(graph, loop) <= NODE_LIMIT;
}

static bool tests_invariants(const Loop *loop, const Node *node) {
    return loop_is_invariant(loop, node_origin(node_input(node, 0))) &&
           loop_is_invariant(loop, node_origin(node_input(node, node->input_count - 1)));
}

/* An IF to unswitch, a check to peel for, or NULL. */
static Node *find_invariant_test(const Graph *graph, const Loop *loop) {
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        if (block->frequency < loop->header->frequency * LEAST_SHARE) continue;
        BLOCK_FOR_EACH_NODE (node, block) {
            bool is_repeated_check =
                node_is(node, DEOPTIMIZES) && node->input_count && block_dominates(block, loop_latch(loop));
            if ((is_repeated_check || node->op == IR_IF) && tests_invariants(loop, node)) return node;
        }
    }
    return NULL;
}

static void enter_copy(Graph *graph, const Loop *loop, const LoopCopy *copy, BasicBlock *from) {
    block_goto(graph, from, copy->header);
    BLOCK_FOR_EACH_PHI (phi, loop->header) node_add_input(graph, copy->nodes[phi->id], node_input(phi, 0));
}

/* Leaves the preheader with no end. `from` ends in a GOTO that leads nowhere yet. */
static void enter_loop(Graph *graph, const Loop *loop, BasicBlock *from) {
    BasicBlock *preheader = loop_preheader(loop);
    node_remove(preheader->last);
    preheader->successors.count = 0;
    loop->header->predecessors.items[0] = from;
    VECTOR_PUSH_IN(graph->arena, &from->successors, loop->header);
}

static void unswitch(Graph *graph, const Loop *loop, const Node *branch, Arena *scratch) {
    LoopCopy copy = loop_copy(graph, loop, scratch);
    BasicBlock *preheader = loop_preheader(loop), *entry = block_new(graph);
    node_append(entry, node_new(graph, IR_GOTO, IR_VOID, 0, NULL));
    enter_loop(graph, loop, entry);
    BasicBlock *const *sides = branch->block->successors.items;
    float share = sides[0]->share / MAX(sides[0]->share + sides[1]->share, 1e-6F);
    block_branch(graph, preheader, node_origin(node_input(branch, 0)), branch->condition,
                 node_origin(node_input(branch, 1)), share);
    block_goto(graph, preheader->successors.items[0], entry);
    enter_copy(graph, loop, &copy, preheader->successors.items[1]);
}

void loop_peel(Graph *graph, const Loop *loop, Arena *scratch) {
    LoopCopy copy = loop_copy(graph, loop, scratch);
    BasicBlock *preheader = loop_preheader(loop);
    BLOCK_FOR_EACH_PHI (phi, loop->header) SWAP(phi->inputs[0], copy.nodes[phi->id]->inputs[0]);
    copy.latch->successors.count = copy.header->predecessors.count = 0;
    enter_loop(graph, loop, copy.latch);
    block_goto(graph, preheader, copy.header);
    if (loop_poll(loop)) node_remove(copy.nodes[loop_poll(loop)->id]);
}

void copy_loops(Graph *graph) {
    if (graph->node_count > GRAPH_NODE_LIMIT) return;
    SCOPED_ARENA(arena);
    uint32_t *regions = ARENA_ARRAY(&arena, uint32_t, graph->block_count);
    NodeList tests = {0};
    VECTOR_FOR_EACH (loop, &graph->loops) {
        Node *test = is_worth_copying(graph, *loop) ? find_invariant_test(graph, *loop) : NULL;
        if (!test) continue;
        VECTOR_PUSH_IN(&arena, &tests, test);
        LOOP_FOR_EACH_BLOCK (block, graph, *loop) regions[block->id] = (*loop)->header->id;
    }
    if (!tests.count) return;
    close_regions(graph, regions);
    VECTOR_FOR_EACH (test, &tests) {
        if ((*test)->op == IR_IF) {
            unswitch(graph, (*test)->block->loop, *test, &arena);
        } else {
            loop_peel(graph, (*test)->block->loop, &arena);
        }
    }
}
