/* A virtual object's life: which allocations can give one, and how it becomes real. */
#include "base/texts.h"
#include "compiler/escape/escape.h"
#include "runtime/code/boxes.h"
#include "runtime/dex_unit.h"

/* Each slot may become a value in many frame states. */
enum { FIELD_LIMIT = 32, ELEMENT_LIMIT = 16 };

static Slot slot_of(const Field *field) {
    return (Slot){field->offset_bytes, metadata_id(field), access_of(field->descriptor[0])};
}

static bool shape_of_instance(Arena *arena, Class *class, Shape *shape) {
    if (class->has_finalizer || class->layout.kind != LAYOUT_INSTANCE) return false;
    Slot slots[FIELD_LIMIT];
    uint32_t count = 0;
    for (uint32_t depth = 0; depth <= class->depth; depth++) {
        const Class *owner = class->ancestors[depth];
        for (const Field *field = owner->fields; field < owner->fields + owner->field_count; field++) {
            if (field_is_static(field)) continue;
            if (count == FIELD_LIMIT) return false;
            slots[count++] = slot_of(field);
        }
    }
    shape->class = class;
    shape->slot_count = count;
    shape->slots = arena_copy(arena, slots, count * sizeof(Slot));
    return true;
}

static bool shape_of_array(Arena *arena, Class *class, const Node *length, Shape *shape) {
    if (!class || !length || length->bits < 0 || length->bits > ELEMENT_LIMIT) return false;
    Access access = access_of(class->component->descriptor[0]);
    Slot *slots = ARENA_ARRAY(arena, Slot, (size_t)length->bits);
    for (uint32_t i = 0; i < length->bits; i++) {
        slots[i] =
            (Slot){offsetof(Array, elements) + (i << access_size_shift(access)), LOCATION_ELEMENTS + access, access};
    }
    *shape = (Shape){IR_NEW_ARRAY, class, (int32_t)length->bits, (uint32_t)length->bits, slots, shape->handler};
    return true;
}

static bool shape_of_box(Arena *arena, Class *class, Shape *shape) {
    Slot *slots = ARENA_ARRAY(arena, Slot, BOX_SLOT_COUNT);
    slots[BOX_CACHE_SLOT] = (Slot){BOX_CACHE_OFFSET, LOCATION_IMMUTABLE, ACCESS_REF};
    slots[BOX_NUMBER_SLOT] = slot_of(box_field(class));
    *shape = (Shape){IR_BOX, class, 0, BOX_SLOT_COUNT, slots, shape->handler};
    return true;
}

static bool names_out_of_memory(const char *descriptor) {
    return text_equals(descriptor, "Ljava/lang/OutOfMemoryError;") ||
           text_equals(descriptor, "Ljava/lang/VirtualMachineError;") || text_equals(descriptor, "Ljava/lang/Error;") ||
           text_equals(descriptor, "Ljava/lang/Throwable;");
}

/* One that catches everything is a `finally`, which only passes the error on. */
static const uint16_t *out_of_memory_handler(const FrameState *state) {
    for (; state; state = state->caller) {
        const Method *method = state->method;
        DexHandlers handlers = dex_code_handlers(method_code(method), state->pc_units);
        for (DexHandler handler; dex_handlers_next(&handlers, &handler) && handler.type_index != DEX_NO_INDEX;) {
            if (names_out_of_memory(dex_type_descriptor(class_dex(method->class), handler.type_index)))
                return method->instructions + handler.pc;
        }
    }
    return NULL;
}

bool shape_of_allocation(Arena *arena, const Node *node, const Node *length, Shape *shape) {
    *shape = (Shape){.op = node->op, .handler = out_of_memory_handler(node->state)};
    if (node->op == IR_BOX) return shape_of_box(arena, node->class, shape);
    if (node->op == IR_NEW) return shape_of_instance(arena, node->class, shape);
    return shape_of_array(arena, node_constant_class(node_input(node, 0)), length, shape);
}

Candidate *escape_candidate(Escape *escape, Node *birth) {
    Candidate **object = &escape->candidates[birth->id];
    if (*object) return *object;
    *object = ARENA_NEW(escape->arena, Candidate);
    (*object)->birth = birth;
    (*object)->token = node_new(escape->graph, IR_VIRTUAL, IR_REF, 0, NULL);
    (*object)->token->index = birth->id;
    VECTOR_PUSH_IN(escape->arena, &escape->all, *object);
    return *object;
}

Version *path_update(Escape *escape, Path *path, Version version) {
    version.older = path->versions;
    size_t count = version.real ? 0 : version.object->shape.slot_count;
    version.values = version.values ? arena_copy(escape->arena, version.values, count * sizeof(Node *))
                                    : ARENA_ARRAY(escape->arena, Node *, count);
    Version *added = arena_copy(escape->arena, &version, sizeof version);
    path->versions = added;
    return added;
}

void escape_pin(Escape *escape, Candidate *object) {
    object->is_pinned = escape->has_conflict = true;
}

void escape_force(Escape *escape, Candidate *object, const Node *successor) {
    bool exists_there =
        successor && successor != object->birth && block_dominates(object->birth->block, successor->block);
    if (!exists_there || escape->pins_on_conflict)
        escape_pin(escape, object);
    else
        VECTOR_PUSH_IN(escape->arena, &escape->forced[successor->id], object);
    escape->has_conflict = true;
}

typedef struct {
    Escape *escape;
    Path *path;
    Node *successor;
    NodeList late_stores; /* those that close a cycle. Their values are still tokens */
} Materializer;

static Node *insert(const Materializer *materializer, Node *node) {
    escape_edit(materializer->escape, (Edit){EDIT_INSERT, .node = node, .other = materializer->successor});
    return node;
}

static Node *allocate(const Materializer *materializer, const Version *version) {
    Escape *escape = materializer->escape;
    Graph *graph = escape->graph;
    const Path *path = materializer->path;
    const Shape *shape = &version->object->shape;
    Node *node = shape->op == IR_NEW_ARRAY
                     ? NODE_NEW(graph, IR_NEW_ARRAY, IR_REF, graph_class(graph, shape->class),
                                graph_constant(graph, IR_INT, shape->length))
                     : node_new(graph, shape->op, IR_REF, shape->op == IR_BOX ? BOX_SLOT_COUNT : 0, version->values);
    if (shape->op != IR_NEW_ARRAY) node->class = shape->class;
    facts_infer(node);
    if (version->lock_count) {
        escape_pin(escape, version->object);
    } else if (!path->can_repeat) {
        escape_force(escape, version->object, path->anchor);
    } else if (shape->handler && shape->handler != out_of_memory_handler(path->anchor->state)) {
        escape_pin(escape, version->object);
    } else {
        escape_edit(escape, (Edit){EDIT_STATE, .node = node, .state = path->anchor->state,
                                   .versions = path->versions_at_anchor});
    }
    return insert(materializer, node);
}

/* Objects that it refers to are made first, so that its own stores need no barrier. Gives NULL for one in the making.
 */
static Node *materialize(Materializer *materializer, Candidate *object) {
    Escape *escape = materializer->escape;
    const Version *version = version_find(materializer->path->versions, object);
    if (version->real || object->mark == escape->last_mark) return version->real;
    object->mark = escape->last_mark;
    object->real_frequency += materializer->successor->block->frequency;
    const Shape *shape = &object->shape;
    Node *values[FIELD_LIMIT] = {0};
    for (uint32_t i = 0; i < shape->slot_count; i++) {
        Candidate *referent = escape_token_object(escape, version->values[i]);
        values[i] = referent ? materialize(materializer, referent) : version->values[i];
    }
    Node *real = allocate(materializer, version);
    path_update(escape, materializer->path, (Version){object, .real = real});
    for (uint32_t i = 0; shape->op != IR_BOX && i < shape->slot_count; i++) {
        if (values[i] && node_is_constant(values[i], 0)) continue;
        const Slot *slot = &shape->slots[i];
        Node *store =
            NODE_NEW(escape->graph, IR_STORE, IR_VOID, real, NULL, values[i] ? values[i] : version->values[i]);
        store->access = slot->access;
        store->memory = (Memory){.offset = (int32_t)slot->offset_bytes, .location = slot->location};
        if (values[i])
            insert(materializer, store);
        else
            VECTOR_PUSH_IN(escape->arena, &materializer->late_stores, store);
    }
    return real;
}

Node *escape_materialize(Escape *escape, Path *path, Candidate *object, Node *successor) {
    Materializer materializer = {.escape = escape, .path = path, .successor = successor};
    escape->last_mark++;
    Node *real = materialize(&materializer, object);
    VECTOR_FOR_EACH (store, &materializer.late_stores) {
        Node **value = &(*store)->inputs[2];
        *value = version_find(path->versions, escape_token_object(escape, *value))->real;
        insert(&materializer, *store);
    }
    return real;
}
