/* Load and store elimination. A forward pass keeps, for each block, the values that some addresses are known to hold.
 * They flow through merges as phis, and through a loop unless it may write them.
 *
 *   store a.x, v1             store a.x, v1
 *   v2 = load a.x             v3 = add v1, 1
 *   v3 = add v2, 1
 */
#include "compiler/passes.h"

/* The oldest are forgotten past this, which keeps the pass linear and registers from being held for ever. */
enum { CONTENT_LIMIT = 48 };

typedef struct {
    Node *access; /* the load or store that gives the address */
    Node *value;
    bool is_unread; /* a store in this block, which nothing can have seen yet */
} Content;

typedef struct {
    uint32_t count;
    Content items[CONTENT_LIMIT];
} Contents;

static Node *base_of(const Node *access) {
    return node_origin(node_input(access, 0));
}

static Node *index_of(const Node *access) {
    return node_origin(node_input(access, 1));
}

/* The address without its base, as a variable and a constant. Indexes are in bounds, so adding to one is exact. */
static const Node *split_offset(const Node *access, int64_t *offset) {
    const Node *index = index_of(access);
    int64_t constant = 0;
    if (index && index->op == IR_CONSTANT) {
        constant = index->bits;
        index = NULL;
    } else if (index && node_has_constant(index, IR_ADD, &constant)) {
        index = node_origin(node_input(index, 0));
    }
    *offset = access->memory.offset + constant * (1 << access->memory.shift);
    return index;
}

typedef enum { APART, SAME, MAY_OVERLAP } Overlap;

static Overlap overlap(const Node *one, const Node *other) {
    if (one->memory.location != other->memory.location) return APART;
    bool is_scalar = one->op != IR_CALL_LEAF && other->op != IR_CALL_LEAF && one->access == other->access;
    if (!is_scalar) return MAY_OVERLAP;
    Node *base = node_input(one, 0), *other_base = node_input(other, 0);
    bool are_objects = base->type == IR_REF && other_base->type == IR_REF;
    if (are_objects && facts_prove_distinct(base, other_base)) return APART;
    bool is_same_base = base_of(one) == base_of(other);
    int64_t offset = 0, other_offset = 0;
    const Node *index = split_offset(one, &offset);
    if (index != split_offset(other, &other_offset) || (index && one->memory.shift != other->memory.shift)) {
        return MAY_OVERLAP;
    }
    if (offset == other_offset) return is_same_base ? SAME : MAY_OVERLAP;
    return (are_objects || is_same_base) && llabs(offset - other_offset) >> access_size_shift(one->access)
               ? APART
               : MAY_OVERLAP;
}

static Content *find(Contents *contents, const Node *access) {
    for (uint32_t i = contents->count; i-- > 0;) {
        const Node *known = contents->items[i].access;
        if (known->memory.location != access->memory.location || base_of(known) != base_of(access)) continue;
        if (overlap(known, access) == SAME) return &contents->items[i];
    }
    return NULL;
}

static void remember(Contents *contents, Content content) {
    if (contents->count == CONTENT_LIMIT)
        memmove(contents->items, contents->items + 1, --contents->count * sizeof(Content));
    contents->items[contents->count++] = content;
}

static bool is_tracked(const Node *node) {
    return (node->op == IR_LOAD || node->op == IR_STORE) && !(node->flags & NODE_IS_VOLATILE) &&
           node->memory.location != LOCATION_ANY && !location_is_immutable(node->memory.location) && !node->lane_count;
}

static void forget_written(Contents *contents, const Node *writer, Location location) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < contents->count; i++) {
        const Node *access = contents->items[i].access;
        bool survives = location == LOCATION_ANY ? access->flags & NODE_IS_FINAL
                        : is_tracked(writer)     ? overlap(access, writer) == APART
                                                 : access->memory.location != location;
        if (survives) contents->items[kept++] = contents->items[i];
    }
    contents->count = kept;
}

static void note_reads(Contents *contents, const Node *node) {
    bool reads_all = node->state || node_is(node, WRITES_ALL | ENDS_BLOCK) || node->flags & NODE_IS_VOLATILE ||
                     (node_is(node, READS | WRITES) && node->memory.location == LOCATION_ANY);
    if (!reads_all && !node_is(node, READS)) return;
    for (uint32_t i = 0; i < contents->count; i++) {
        if (reads_all || contents->items[i].access->memory.location == node->memory.location)
            contents->items[i].is_unread = false;
    }
}

Node *value_as_loaded(Graph *graph, Node *load, Node *value) {
    if (access_size_shift(load->access) < 2) {
        value = node_insert_before(load, NODE_NEW(graph, IR_NARROW, IR_INT, value));
        value->access = load->access;
        value = fold(graph, value);
    }
    if (node_origin(value)->op == IR_CONSTANT || facts_imply(load->type, &value->facts, &load->facts)) return value;
    Node *refinement = node_insert_before(load, NODE_NEW(graph, IR_REFINE, load->type, value));
    refinement->facts = load->facts;
    return fold(graph, refinement);
}

static void visit(Graph *graph, Contents *contents, Node *node) {
    Content *known = is_tracked(node) ? find(contents, node) : NULL;
    if (known && node->op == IR_LOAD) {
        node_replace(node, value_as_loaded(graph, node, node_resolve(&known->value)));
        return;
    }
    if (known && node_origin(node_resolve(&known->value)) == node_origin(node_input(node, 2))) {
        node_remove(node);
        return;
    }
    if (known && known->is_unread) node_remove(known->access);
    note_reads(contents, node);
    Location written = node_written_location(node);
    if (written != LOCATION_IMMUTABLE) forget_written(contents, node, written);
    if (!is_tracked(node)) return;
    remember(contents, node->op == IR_LOAD ? (Content){node, node, false} : (Content){node, node_input(node, 2), true});
}

/* `exits` has each block's contents at its end. */
static void merge(Graph *graph, BasicBlock *block, Contents *const *exits, Contents *merged) {
    const BlockList *predecessors = &block->predecessors;
    Contents *first = exits[predecessors->items[0]->id];
    Node *values[predecessors->count];
    for (Content *content = first->items; content < first->items + first->count; content++) {
        size_t count = 0;
        bool differs = false;
        for (; count < predecessors->count; count++) {
            Content *other = count ? find(exits[predecessors->items[count]->id], content->access) : content;
            if (!other) break;
            values[count] = node_resolve(&other->value);
            differs |= values[count] != values[0];
        }
        if (count < predecessors->count) continue;
        Node *value = values[0];
        if (differs)
            value = fold(graph, node_prepend(block, node_new(graph, IR_PHI, value->type, (uint32_t)count, values)));
        remember(merged, (Content){content->access, value, false});
    }
}

static void enter_loop(Graph *graph, const Loop *loop, const Contents *before, Contents *contents) {
    Writes writes = writes_of_loop(graph, loop);
    for (uint32_t i = 0; i < before->count; i++) {
        if (!writes_affect(&writes, before->items[i].access)) remember(contents, before->items[i]);
    }
}

void forward_memory(Graph *graph) {
    SCOPED_ARENA(arena);
    Contents **exits = ARENA_ARRAY(&arena, Contents *, graph->block_count);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        Contents contents;
        contents.count = 0;
        if (block_is_loop_header(block)) {
            enter_loop(graph, block->loop, exits[block->predecessors.items[0]->id], &contents);
        } else if (block->predecessors.count) {
            merge(graph, block, exits, &contents);
        }
        BLOCK_FOR_EACH_NODE (node, block) visit(graph, &contents, node);
        exits[block->id] = arena_copy(&arena, &contents, offsetof(Contents, items) + contents.count * sizeof(Content));
    }
}
