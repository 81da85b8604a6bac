/* What each node does to virtual objects. A node that cannot be done virtually makes its inputs real. */
#include "compiler/escape/escape.h"

static void replace(Escape *escape, Node *node, Node *replacement) {
    escape_edit(escape, (Edit){EDIT_REPLACE, .node = node, .other = replacement});
}

static void make_alias(Escape *escape, Node *node, Candidate *object) {
    escape->aliases[node->id] = object;
    replace(escape, node, NULL);
}

/* NULL unless the input is an object that is still virtual. */
static const Version *virtual_input(const Escape *escape, const Path *path, const Node *node, uint32_t position) {
    const Candidate *object = position < node->input_count ? escape_alias(escape, node_input(node, position)) : NULL;
    const Version *version = object ? version_find(path->versions, object) : NULL;
    return version && !version->real ? version : NULL;
}

/* It may prove to be an object that everyone shares. */
static bool is_box(const Version *version) {
    return version && version->object->shape.op == IR_BOX;
}

/* The constant that a value will prove to be, or NULL. */
static const Node *constant_of(const Escape *escape, Node *value) {
    value = node_origin(value);
    while (value->id < escape->node_count && escape->loaded[value->id]) value = node_origin(escape->loaded[value->id]);
    return value->op == IR_CONSTANT ? value : NULL;
}

static bool visit_allocation(Escape *escape, Path *path, Node *node) {
    Candidate *object = escape_candidate(escape, node);
    const Node *length = node->op == IR_NEW_ARRAY ? constant_of(escape, node_input(node, 1)) : NULL;
    if (object->is_pinned || !shape_of_allocation(escape->arena, node, length, &object->shape)) {
        object->is_pinned = true;
        return false;
    }
    Version *version = path_update(escape, path, (Version){.object = object});
    for (uint32_t i = 0; i < object->shape.slot_count; i++) {
        version->values[i] = node->op == IR_BOX
                                 ? node_input(node, i)
                                 : graph_constant(escape->graph, access_type(object->shape.slots[i].access), 0);
    }
    make_alias(escape, node, object);
    return true;
}

/* The slot that a load or store is sure to touch, all of it and nothing else. Otherwise NULL. */
static const Slot *find_slot(const Escape *escape, const Shape *shape, const Node *access) {
    int64_t offset = access->memory.offset;
    if (node_input(access, 1)) {
        const Node *index = constant_of(escape, node_input(access, 1));
        if (!index || index->bits != (int32_t)index->bits) return NULL;
        offset += index->bits * (1 << access->memory.shift);
    }
    const Node *value = access->op == IR_STORE ? node_input(access, 2) : access;
    for (const Slot *slot = shape->slots; value->type != IR_VECTOR && slot < shape->slots + shape->slot_count; slot++) {
        if (slot->offset_bytes == offset) return slot->access == access->access ? slot : NULL;
    }
    return NULL;
}

static bool visit_load(Escape *escape, const Version *version, Node *load) {
    const Shape *shape = &version->object->shape;
    Node *value = NULL;
    if (load->memory.location == LOCATION_CLASS) {
        value = graph_class(escape->graph, shape->class);
    } else if (load->memory.location == LOCATION_LENGTH) {
        value = graph_constant(escape->graph, IR_INT, shape->length);
    } else {
        const Slot *slot = find_slot(escape, shape, load);
        if (!slot) return false;
        value = version->values[slot - shape->slots];
    }
    Candidate *referent = escape_token_object(escape, value);
    if (referent) {
        make_alias(escape, load, referent);
        return true;
    }
    if (load->access == ACCESS_INT) escape->loaded[load->id] = value;
    escape_edit(escape, (Edit){EDIT_LOAD, .node = load, .other = value});
    return true;
}

static bool visit_store(Escape *escape, Path *path, const Version *version, Node *store) {
    const Shape *shape = &version->object->shape;
    const Slot *slot = find_slot(escape, shape, store);
    if (!slot || shape->op == IR_BOX) return false;
    Node *value = node_input(store, 2);
    const Candidate *referent = escape_alias(escape, value);
    path_update(escape, path, *version)->values[slot - shape->slots] = referent ? referent->token : value;
    replace(escape, store, NULL);
    return true;
}

static bool visit_monitor(Escape *escape, Path *path, const Version *version, Node *node) {
    if (is_box(version) || (node->op == IR_MONITOR_EXIT && !version->lock_count)) return false;
    path_update(escape, path, *version)->lock_count += node->op == IR_MONITOR_ENTER ? 1 : (uint32_t)-1;
    replace(escape, node, NULL);
    return true;
}

/* A virtual object is equal to itself alone, unless it is a box. */
static Verdict decide_comparison(const Escape *escape, const Path *path, const Node *node) {
    const Version *a = virtual_input(escape, path, node, 0), *b = virtual_input(escape, path, node, 1);
    bool is_with_null =
        node_origin(node_input(node, 0))->op == IR_CONSTANT || node_origin(node_input(node, 1))->op == IR_CONSTANT;
    if ((!a && !b) || (a != b && !is_with_null && (is_box(a) || is_box(b)))) return UNDECIDED;
    return condition_decide(node->condition, a == b ? IF_EQUAL : IF_NOT_EQUAL);
}

static bool is_instance(const Version *version, const Node *test) {
    const Class *class = version->object->shape.class;
    return test->flags & NODE_IS_EXACT ? class == test->class : class_is_assignable(class, test->class);
}

static bool surely_fits(const Escape *escape, const Path *path, const Node *check) {
    const Version *array = virtual_input(escape, path, check, 1);
    if (!array) return false;
    const Class *component = array->object->shape.class->component;
    const Candidate *value = escape_alias(escape, node_input(check, 0));
    if (value) return class_is_assignable(value->shape.class, component);
    return facts_decide_type(&node_input(check, 0)->facts, component, false) == ALWAYS;
}

/* For a check that is known to pass. */
static bool yield_input(Escape *escape, Node *check) {
    Candidate *object = escape_alias(escape, node_input(check, 0));
    if (object)
        make_alias(escape, check, object);
    else
        replace(escape, check, node_input(check, 0));
    return true;
}

/* Returns whether the node is done with. */
static bool do_virtually(Escape *escape, Path *path, Node *node) {
    if (node_makes_object(node)) return visit_allocation(escape, path, node);
    if (!path->versions) return false;
    if (node->op == IR_CHECK) return decide_comparison(escape, path, node) == ALWAYS && yield_input(escape, node);
    if (node->op == IR_CHECK_STORE) return surely_fits(escape, path, node) && yield_input(escape, node);
    const Version *version = virtual_input(escape, path, node, 0);
    if (!version) return false;
    switch (node->op) {
    case IR_LOAD: return visit_load(escape, version, node);
    case IR_STORE: return visit_store(escape, path, version, node);
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT: return visit_monitor(escape, path, version, node);
    case IR_REFINE: return yield_input(escape, node);
    case IR_CHECK_TYPE: return is_instance(version, node) && yield_input(escape, node);
    case IR_INSTANCE_OF:
        replace(escape, node, graph_constant(escape->graph, IR_INT, is_instance(version, node)));
        return true;
    default: return false;
    }
}

static void set_input(Escape *escape, Node *node, uint32_t position, Node *value) {
    escape_edit(escape, (Edit){EDIT_INPUT, position, node, .other = value});
}

static void make_inputs_real(Escape *escape, Path *path, Node *node) {
    uint32_t position = 0;
    Verdict verdict = node->op == IR_IF || node->op == IR_SELECT ? decide_comparison(escape, path, node) : UNDECIDED;
    if (verdict != UNDECIDED) { /* two ints that compare in the same way */
        bool are_equal = (verdict == ALWAYS) == (node->condition == IF_EQUAL);
        set_input(escape, node, position++, graph_constant(escape->graph, IR_INT, 0));
        set_input(escape, node, position++, graph_constant(escape->graph, IR_INT, !are_equal));
    }
    for (; position < node->input_count; position++) {
        Candidate *object = escape_alias(escape, node_input(node, position));
        if (object) set_input(escape, node, position, escape_materialize(escape, path, object, node));
    }
}

static bool is_anchor(const Node *node) {
    if (node->flags & NODE_WAS_BRANCH || node->failure == FAILURE_BRANCH) return false;
    bool has_plain_state =
        node_is(node, DEOPTIMIZES) || node_makes_object(node) || node->op == IR_POLL || node->op == IR_INITIALIZE;
    return has_plain_state && !node_is(node, ENDS_BLOCK) && !node->state->resumes_after;
}

/* Whether doing it twice could be seen. */
static bool has_visible_effect(const Node *node) {
    return node->op != IR_LOAD && node->op != IR_FENCE && node_written_location(node) != LOCATION_IMMUTABLE;
}

void escape_visit_node(Escape *escape, Path *path, Node *node) {
    if (is_anchor(node)) *path = (Path){path->versions, node, true, path->versions};
    VECTOR_FOR_EACH (object, &escape->forced[node->id]) {
        if (version_find(path->versions, *object)) escape_materialize(escape, path, *object, node);
    }
    if (do_virtually(escape, path, node)) return;
    if (path->versions) {
        make_inputs_real(escape, path, node);
        if (node->state)
            escape_edit(escape, (Edit){EDIT_STATE, .node = node, .state = node->state, .versions = path->versions});
    }
    if (has_visible_effect(node)) path->can_repeat = false;
}
