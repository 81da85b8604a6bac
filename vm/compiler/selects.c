/* Turns a branch that only chooses between values into a SELECT, unless the CPU would predict it well.
 *
 *   if a < b, b1, b2                  v1 = select a, b, x, y <
 *   b1: goto b3    b2: goto b3
 *   b3: v1 = phi x, y
 */
#include "compiler/passes.h"

enum { ARM_LIMIT = 2, PHI_LIMIT = 3 };
#define PREDICTABLE_SHARE 0.12F

static bool is_cheap(const Node *node) {
    if (!node_is(node, IS_PURE) || !type_is_integer(node->type)) return false;
    if (node->op == IR_DIVIDE || node->op == IR_REMAINDER || node->op == IR_INSTANCE_OF || node->op == IR_IS_SUBTYPE)
        return false;
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node_input(node, i)->op == IR_REFINE && node->inputs[i]->block == node->block) return false;
    }
    return true;
}

/* The block to which an arm leads, if it does next to nothing. */
static BasicBlock *merge_after(const BasicBlock *arm) {
    uint32_t count = 0;
    for (const Node *node = arm->first; node != arm->last; node = node->next) {
        if (node->op != IR_REFINE && (!is_cheap(node) || ++count > ARM_LIMIT)) return NULL;
    }
    return arm->last->op == IR_GOTO ? arm->successors.items[0] : NULL;
}

static Node *value_from(const Node *phi, const BasicBlock *arm) {
    Node *value = node_input(phi, block_predecessor_index(phi->block, arm));
    while (value->op == IR_REFINE && value->block == arm) value = node_input(value, 0);
    return value;
}

static bool is_extremum(const Node *branch, const Node *one, const Node *other) {
    const Node *a = node_input(branch, 0), *b = node_input(branch, 1);
    return type_is_integer(a->type) && ((one == a && other == b) || (one == b && other == a));
}

static bool is_worth_it(const Node *branch, const BasicBlock *merge) {
    BasicBlock *const *arms = branch->block->successors.items;
    uint32_t count = 0;
    bool is_free = true;
    BLOCK_FOR_EACH_PHI (phi, merge) {
        const Node *one = value_from(phi, arms[0]), *other = value_from(phi, arms[1]);
        if (one == other) continue;
        if (phi->type == IR_VECTOR || type_is_floating(phi->type) || ++count > PHI_LIMIT) return false;
        is_free &= (one->op == IR_CONSTANT && other->op == IR_CONSTANT) || is_extremum(branch, one, other);
    }
    float lesser = MIN(arms[0]->share, arms[1]->share), total = arms[0]->share + arms[1]->share;
    return is_free || lesser >= PREDICTABLE_SHARE * total;
}

/* The phi's facts may rest on a refinement in an arm, so the chosen value gets them from one that stays put. */
static void convert(Graph *graph, Node *branch, BasicBlock *merge) {
    BasicBlock *block = branch->block, *arms[] = {block->successors.items[0], block->successors.items[1]};
    for (int i = 0; i < 2; i++) {
        for (Node *node = arms[i]->first, *next = NULL; node != arms[i]->last; node = next) {
            next = node->next;
            if (node->op == IR_REFINE) continue;
            node_remove(node);
            node_insert_before(branch, node);
        }
    }
    BLOCK_FOR_EACH_PHI (phi, merge) {
        Node *select = NODE_NEW(graph, IR_SELECT, phi->type, node_input(branch, 0), node_input(branch, 1),
                                value_from(phi, arms[0]), value_from(phi, arms[1]));
        select->condition = branch->condition;
        Node *chosen = NODE_NEW(graph, IR_REFINE, phi->type, fold(graph, node_insert_before(branch, select)));
        chosen->facts = phi->facts;
        node_add_input(graph, phi, fold(graph, node_insert_before(branch, chosen)));
    }
    for (int i = 0; i < 2; i++) {
        block_unlink(graph, block, arms[i]);
        node_remove(arms[i]->last);
    }
    node_remove(branch);
    block_goto(graph, block, merge);
    for (int i = 0; i < 2; i++) block_unlink(graph, arms[i], merge);
}

void convert_to_selects(Graph *graph) {
    for (size_t i = graph->blocks.count; i-- > 0;) {
        Node *branch = graph->blocks.items[i]->last;
        if (!branch || branch->op != IR_IF) continue;
        BasicBlock *const *arms = branch->block->successors.items;
        BasicBlock *merge = merge_after(arms[0]);
        if (merge && merge == merge_after(arms[1]) && is_worth_it(branch, merge)) convert(graph, branch, merge);
    }
}
