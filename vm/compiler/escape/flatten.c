/* Writes out every iteration of a short loop over a new array, as of variable arguments. Only an array whose indexes
 * are all constants can be virtual.
 *
 *   a = new-array 2                           a = new-array 2
 *   loop i from 0 while i < 2                 f(load a[0])
 *       f(load a[i])                          f(load a[1]) */
#include "compiler/escape/escape.h"
#include "compiler/loops/loop.h"

enum { TRIP_LIMIT = 8, ADDED_NODE_LIMIT = 400, GRAPH_NODE_LIMIT = 12000 };

typedef struct {
    const Loop *loop;
    int64_t copy_count;
} ShortLoop;

static bool indexes_new_array(const Graph *graph, const Loop *loop, const Counter *counter) {
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if ((node->op != IR_LOAD && node->op != IR_STORE) || !node_input(node, 1)) continue;
            const Node *array = node_origin(node_input(node, 0));
            int64_t offset = 0;
            if (array->op != IR_NEW_ARRAY || !counter_offset_of(counter, node_input(node, 1), &offset)) continue;
            const Node *length = node_origin(node_input(array, 1));
            if (length->op == IR_CONSTANT && length->bits <= TRIP_LIMIT) return true;
        }
    }
    return false;
}

/* How many times its test is made, or 0 if the loop is to stay. */
static int64_t count_copies(const Graph *graph, const Loop *loop) {
    CountedLoop counted;
    if (!loop->is_innermost || !loop_is_counted(graph, loop, &counted) || counted.counter.phi->type != IR_INT) return 0;
    const Node *start = node_origin(counted.counter.start), *step = node_origin(counted.counter.step);
    const Node *limit = node_origin(counted.limit);
    if (start->op != IR_CONSTANT || step->op != IR_CONSTANT || limit->op != IR_CONSTANT) return 0;
    int64_t value = start->bits + counted.offset, count = 1;
    for (; counted.condition & (value < limit->bits ? IF_LESS : value > limit->bits ? IF_GREATER : IF_EQUAL); count++) {
        if (count > TRIP_LIMIT) return 0;
        value += step->bits;
    }
    return count * loop_node_count(graph, loop) <= ADDED_NODE_LIMIT && indexes_new_array(graph, loop, &counted.counter)
               ? count
               : 0;
}

void flatten_array_loops(Graph *graph) {
    SCOPED_ARENA(arena);
    VECTOR(ShortLoop) loops = {0};
    uint32_t *regions = ARENA_ARRAY(&arena, uint32_t, graph->block_count);
    VECTOR_FOR_EACH (loop, &graph->loops) {
        int64_t count =
            graph->node_count + loops.count * ADDED_NODE_LIMIT < GRAPH_NODE_LIMIT ? count_copies(graph, *loop) : 0;
        if (!count) continue;
        VECTOR_PUSH_IN(&arena, &loops, (ShortLoop){*loop, count});
        LOOP_FOR_EACH_BLOCK (block, graph, *loop) regions[block->id] = (*loop)->header->id;
    }
    if (!loops.count) return;
    close_regions(graph, regions);
    /* The last copy's test is sure to leave, which cuts off the loop itself. */
    VECTOR_FOR_EACH (short_loop, &loops) {
        for (int64_t i = 0; i < short_loop->copy_count; i++) loop_peel(graph, short_loop->loop, &arena);
    }
    CHECK(graph_analyze(graph));
    escape_tidy(graph);
}
