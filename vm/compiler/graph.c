/* Making and editing nodes, blocks and edges. */
#include "compiler/compilation.h"

const IrOpInfo ir_op_info[IR_OP_COUNT] = {
#define IR_OP(name, text, properties) [IR_##name] = {text, properties},
#include "compiler/ops.def"
#undef IR_OP
};

Access access_of(char type) {
    static const char letters[] = "ZBCSIJFD";
    return type_is_reference(type) ? ACCESS_REF : (Access)(strchr(letters, type) - letters);
}

IrType access_type(Access access) {
    switch (access) {
    case ACCESS_LONG: return IR_LONG;
    case ACCESS_FLOAT: return IR_FLOAT;
    case ACCESS_DOUBLE: return IR_DOUBLE;
    case ACCESS_REF: return IR_REF;
    case ACCESS_METADATA: return IR_METADATA;
    default: return IR_INT;
    }
}

IrType ir_type_of(char type) {
    return type == 'V' ? IR_VOID : access_type(access_of(type));
}

uint8_t access_size_shift(Access access) {
    return type_size_shift("ZBCSIJFDLI"[access]);
}

Location node_written_location(const Node *node) {
    if (node_is(node, WRITES_ALL) || node->flags & NODE_IS_VOLATILE) return LOCATION_ANY;
    return node_is(node, WRITES) || node->flags & NODE_WRITES ? node->memory.location : LOCATION_IMMUTABLE;
}

bool node_is_removable(const Node *node) {
    if (node->op == IR_NEW || node->op == IR_BOX) return true;
    if (node->op == IR_NEW_ARRAY) { /* a program may count on a huge one to run out of memory */
        enum { SURELY_FITS = 1 << 16 };
        return node_input(node, 1)->facts.maximum <= SURELY_FITS;
    }
    if (node_is(node, READS)) return node_written_location(node) == LOCATION_IMMUTABLE;
    return node_is(node, IS_PURE | IS_PINNED);
}

Graph *graph_new(Compilation *compilation) {
    Graph *graph = ARENA_NEW(&compilation->arena, Graph);
    graph->compilation = compilation;
    graph->arena = &compilation->arena;
    graph->entry = block_new(graph);
    return graph;
}

/* Nodes */

/* Lists of inputs have room for a power of two, so that adding one is seldom a copy. */
static uint32_t input_capacity(uint32_t count) {
    return count <= 2 ? count : 1U << (32 - __builtin_clz(count - 1));
}

Node *node_new(Graph *graph, IrOp op, IrType type, uint32_t input_count, Node *const *inputs) {
    Node *node = arena_allocate(graph->arena, 1, sizeof(Node) + input_capacity(input_count) * sizeof(Node *));
    node->op = op;
    node->type = type;
    node->id = graph->node_count++;
    node->input_count = input_count;
    node->inputs = (Node **)(node + 1);
    node->facts = facts_of_type(type);
    for (uint32_t i = 0; inputs && i < input_count; i++) node->inputs[i] = inputs[i];
    return node;
}

Node *node_copy(Graph *graph, const Node *node) {
    Node *copy = node_new(graph, node->op, node->type, node->input_count, node->inputs);
    Node own = *copy;
    *copy = *node;
    copy->id = own.id;
    copy->inputs = own.inputs;
    copy->replacement = copy->previous = copy->next = NULL;
    copy->block = NULL;
    return copy;
}

void node_add_input(Graph *graph, Node *node, Node *input) {
    if (node->input_count == input_capacity(node->input_count)) {
        Node **inputs = ARENA_ARRAY(graph->arena, Node *, input_capacity(node->input_count + 1));
        memcpy(inputs, node->inputs, node->input_count * sizeof(Node *));
        node->inputs = inputs;
    }
    node->inputs[node->input_count++] = input;
}

/* `successor` is NULL for the block's end. */
static Node *insert(BasicBlock *block, Node *successor, Node *node) {
    node->block = block;
    node->next = successor;
    node->previous = successor ? successor->previous : block->last;
    *(node->previous ? &node->previous->next : &block->first) = node;
    *(successor ? &successor->previous : &block->last) = node;
    return node;
}

Node *node_append(BasicBlock *block, Node *node) {
    return insert(block, NULL, node);
}

Node *node_insert_before(Node *successor, Node *node) {
    return insert(successor->block, successor, node);
}

Node *node_prepend(BasicBlock *block, Node *node) {
    Node *successor = block->first;
    while (node->op != IR_PHI && successor && successor->op == IR_PHI) successor = successor->next;
    return insert(block, successor, node);
}

void node_remove(Node *node) {
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
    node->block = NULL;
}

void node_replace(Node *node, Node *replacement) {
    ASSERT(node != replacement);
    if (node->block) node_remove(node);
    node->replacement = replacement;
}

/* Constants */

static bool is_same_constant(const void *entry, const void *key) {
    const Node *one = entry, *other = key;
    return one->op == other->op && one->type == other->type && one->bits == other->bits;
}

static Node *intern(Graph *graph, const Node *key) {
    uint32_t hash = hash_word((uint64_t)key->bits + key->type);
    Node *node = hash_table_find(&graph->constants, hash, is_same_constant, key);
    if (!node) {
        node = node_new(graph, key->op, key->type, 0, NULL);
        node->bits = key->bits;
        facts_infer(node);
        hash_table_add(&graph->constants, graph->arena, hash, node);
    }
    return node->block ? node : insert(graph->entry, graph->entry->first, node);
}

Node *graph_constant(Graph *graph, IrType type, int64_t bits) {
    if (type == IR_INT || type == IR_METADATA) bits = (int32_t)bits;
    if (type == IR_FLOAT) bits = (uint32_t)bits;
    return intern(graph, &(Node){.op = IR_CONSTANT, .type = type, .bits = bits});
}

Node *graph_object(Graph *graph, KnownObject *object) {
    return intern(graph, &(Node){.op = IR_OBJECT, .type = IR_REF, .object = object});
}

Node *graph_class(Graph *graph, const Class *class) {
    compilation_use_class(graph->compilation, class);
    return graph_constant(graph, IR_METADATA, metadata_id(class));
}

Node *graph_method(Graph *graph, const Method *method) {
    compilation_use_class(graph->compilation, method->class);
    return graph_constant(graph, IR_METADATA, metadata_id(method));
}

/* Blocks and edges */

BasicBlock *block_new(Graph *graph) {
    BasicBlock *block = ARENA_NEW(graph->arena, BasicBlock);
    block->id = graph->block_count++;
    block->share = 1;
    block->order = UINT32_MAX;
    return block;
}

void block_link(Graph *graph, BasicBlock *from, BasicBlock *to) {
    VECTOR_PUSH_IN(graph->arena, &from->successors, to);
    VECTOR_PUSH_IN(graph->arena, &to->predecessors, from);
    graph->is_analyzed = false;
}

void block_goto(Graph *graph, BasicBlock *from, BasicBlock *to) {
    node_append(from, node_new(graph, IR_GOTO, IR_VOID, 0, NULL));
    block_link(graph, from, to);
}

Node *block_branch(Graph *graph, BasicBlock *block, Node *a, Condition condition, Node *b, float true_share) {
    Node *branch = node_append(block, NODE_NEW(graph, IR_IF, IR_VOID, a, b));
    branch->condition = condition;
    for (int i = 0; i < 2; i++) {
        BasicBlock *successor = block_new(graph);
        successor->share = i == 0 ? true_share : 1 - true_share;
        block_link(graph, block, successor);
    }
    return branch;
}

static uint32_t index_in(const BlockList *list, const BasicBlock *block) {
    uint32_t index = 0;
    while (list->items[index] != block) index++;
    ASSERT(index < list->count);
    return index;
}

uint32_t block_predecessor_index(const BasicBlock *block, const BasicBlock *predecessor) {
    return index_in(&block->predecessors, predecessor);
}

#define REMOVE_AT(items, count, index) \
    memmove((items) + (index), (items) + (index) + 1, (--(count) - (index)) * sizeof(void *))

void block_unlink(Graph *graph, BasicBlock *from, BasicBlock *to) {
    uint32_t index = index_in(&from->successors, to);
    REMOVE_AT(from->successors.items, from->successors.count, index);
    index = block_predecessor_index(to, from);
    REMOVE_AT(to->predecessors.items, to->predecessors.count, index);
    BLOCK_FOR_EACH_PHI (phi, to) REMOVE_AT(phi->inputs, phi->input_count, index);
    graph->is_analyzed = false;
}

void block_redirect(Graph *graph, BasicBlock *from, BasicBlock *to) {
    block_unlink(graph, from, from->successors.items[0]);
    block_link(graph, from, to);
}

void block_move_tail(Graph *graph, Node *first, BasicBlock *to) {
    BasicBlock *from = first->block;
    Node *last = from->last;
    from->last = first->previous;
    *(from->last ? &from->last->next : &from->first) = NULL;
    first->previous = to->last;
    *(to->last ? &to->last->next : &to->first) = first;
    to->last = last;
    for (Node *node = first; node; node = node->next) node->block = to;

    to->successors = from->successors;
    from->successors = (BlockList){0};
    VECTOR_FOR_EACH (successor, &to->successors) {
        (*successor)->predecessors.items[block_predecessor_index(*successor, from)] = to;
    }
    graph->is_analyzed = false;
}

BasicBlock *block_split(Graph *graph, Node *first) {
    BasicBlock *tail = block_new(graph);
    block_move_tail(graph, first, tail);
    return tail;
}

BasicBlock *block_split_edge(Graph *graph, BasicBlock *from, uint32_t successor) {
    BasicBlock *to = from->successors.items[successor], *edge = block_new(graph);
    edge->share = to->share;
    node_append(edge, node_new(graph, IR_GOTO, IR_VOID, 0, NULL));
    VECTOR_PUSH_IN(graph->arena, &edge->predecessors, from);
    VECTOR_PUSH_IN(graph->arena, &edge->successors, to);
    from->successors.items[successor] = edge;
    to->predecessors.items[block_predecessor_index(to, from)] = edge;
    graph->is_analyzed = false;
    return edge;
}
