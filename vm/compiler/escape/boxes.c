/* Expands each BOX that escape analysis has left.
 *
 *   b = box cache, n         if n + 128 <u length of cache
 *                                b = load cache[n + 128]
 *                            else
 *                                b = new Integer
 *                                store b.value, n */
#include "runtime/code/boxes.h"

#include "compiler/passes.h"

static const float CACHED_SHARE = 0.5F;

static Node *load_cached(Graph *graph, BasicBlock *block, const Node *box, Node *index) {
    if (index->type == IR_LONG) index = node_append(block, NODE_NEW(graph, IR_CONVERT, IR_INT, index));
    index = node_append(block, NODE_NEW(graph, IR_REFINE, IR_INT, index));
    index->facts = (Facts){.minimum = 0, .maximum = INT32_MAX - 1};
    index->flags = NODE_IS_INDEX;
    Node *load = node_append(block, NODE_NEW(graph, IR_LOAD, IR_REF, node_input(box, 0), index));
    load->access = ACCESS_REF;
    load->memory = (Memory){offsetof(Array, elements), LOCATION_ELEMENTS + ACCESS_REF, access_size_shift(ACCESS_REF)};
    load->facts = box->facts;
    return load;
}

static Node *allocate(Graph *graph, BasicBlock *block, const Node *box) {
    Node *object = node_append(block, node_new(graph, IR_NEW, IR_REF, 0, NULL));
    object->class = box->class;
    object->state = box->state;
    object->facts = box->facts;
    const Field *field = box_field(box->class);
    Node *store = node_append(block, NODE_NEW(graph, IR_STORE, IR_VOID, object, NULL, node_input(box, 1)));
    store->access = access_of(*field->descriptor);
    store->memory = (Memory){.offset = (int32_t)field->offset_bytes, .location = metadata_id(field)};
    return object;
}

static Node *cache_length(Graph *graph, Node *box, IrType type) {
    Node *length = node_insert_before(box, NODE_NEW(graph, IR_LOAD, IR_INT, node_input(box, 0), NULL));
    length->access = ACCESS_INT;
    length->memory = (Memory){.offset = offsetof(Array, length), .location = LOCATION_LENGTH};
    length = fold(graph, length);
    return type == IR_LONG ? FOLD_BEFORE(graph, box, IR_CONVERT, IR_LONG, length) : length;
}

static void expand(Graph *graph, Node *box) {
    Node *number = node_input(box, 1);
    IrType type = number->type;
    Node *index =
        FOLD_BEFORE(graph, box, IR_ADD, type, number, graph_constant(graph, type, -box_least_cached(box->class)));
    Node *length = cache_length(graph, box, type);
    BasicBlock *head = box->block, *tail = block_split(graph, box);
    block_branch(graph, head, index, IF_BELOW, length, CACHED_SHARE);
    BasicBlock *cached = head->successors.items[0], *fresh = head->successors.items[1];
    Node *phi = NODE_NEW(graph, IR_PHI, IR_REF, load_cached(graph, cached, box, index), allocate(graph, fresh, box));
    phi->facts = box->facts;
    block_goto(graph, cached, tail);
    block_goto(graph, fresh, tail);
    node_replace(box, node_prepend(tail, phi));
}

void expand_boxes(Graph *graph) {
    SCOPED_ARENA(arena);
    NodeList boxes = {0};
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node->op == IR_BOX) VECTOR_PUSH_IN(&arena, &boxes, node);
        }
    }
    /* From the end, so that splitting a block moves no node twice. */
    while (boxes.count) expand(graph, boxes.items[--boxes.count]);
}
