/* Once nothing will move any more, a value need not depend on the checks that made it safe, and one register can hold
 * it before and after them.
 *
 *   v2 = check v1, null !=        check v1, null !=
 *   v3 = refine v2                v4 = load v1
 *   v4 = load v3
 */
#include "compiler/passes.h"

void remove_refinements(Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!node_is(node, YIELDS_INPUT)) continue;
            if (node->op != IR_REFINE) node_insert_before(node, node_copy(graph, node));
            node_replace(node, node_input(node, 0));
        }
    }
    graph->has_no_refinements = true;
}
