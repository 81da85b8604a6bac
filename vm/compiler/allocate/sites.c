/* Says, for a node that has a frame state, where the state's values and the frame's references are. */
#include "compiler/allocate/allocator.h"

static SiteValueType site_type(IrType type) {
    switch (type) {
    case IR_REF: return SITE_REF;
    case IR_POINTER: return SITE_POINTER;
    case IR_LONG:
    case IR_DOUBLE: return SITE_WIDE;
    default: return SITE_NARROW;
    }
}

/* While a site is looked at, `home` is each value's register there. */
static void set_homes(Snapshot snapshot, bool is_entering) {
    Lifetime **next = snapshot.values;
    REGISTERS_FOR_EACH (number, snapshot.occupied) (*next++)->home = (int8_t)(is_entering ? (int)number : NO_REGISTER);
}

/* Roots in slots */

static void add_if_traced(Allocator *allocator, LifetimeList *live, Lifetime *value) {
    if (value->spill == SPILL_NEVER || !type_is_traced(value->node->type)) return;
    value->index = (uint32_t)live->count;
    VECTOR_PUSH_IN(allocator->arena, live, value);
}

static void remove_if_traced(LifetimeList *live, const Lifetime *value) {
    if (value->spill == SPILL_NEVER || !type_is_traced(value->node->type)) return;
    CHECK(live->count);
    Lifetime *last = live->items[--live->count];
    live->items[value->index] = last;
    last->index = value->index;
}

static bool is_read_from_slot(const Allocator *allocator, const Step *step, const Lifetime *value) {
    for (uint32_t i = 0; i < step->node->input_count; i++) {
        if (step->inputs[i].kind == PLACE_STACK && step_input(allocator, step, i) == value) return true;
    }
    return false;
}

static void find_slot_roots(Allocator *allocator, Step *step, const LifetimeList *live) {
    set_homes(step->at_site, true);
    VECTOR_FOR_EACH (death, &step->deaths) death->value->is_dying = !death->is_in_state;
    VECTOR_RESERVE_IN(allocator->arena, &step->slot_roots, live->count);
    VECTOR_FOR_EACH (item, live) {
        const Lifetime *value = *item;
        bool is_root = value->is_dying ? step->node->op != IR_CALL && is_read_from_slot(allocator, step, value)
                                       : value->home == NO_REGISTER || value_stays_in_slot(value, step->node->block);
        if (!is_root) continue;
        step->slot_roots.items[step->slot_roots.count++] =
            (SiteValue){SITE_VALUE_STACK, site_type(value->node->type), value->offset_bytes};
    }
    VECTOR_FOR_EACH (death, &step->deaths) death->value->is_dying = false;
    set_homes(step->at_site, false);
}

void allocator_find_slot_roots(Allocator *allocator) {
    LifetimeList live = {0}; /* the references that have slots */
    GRAPH_FOR_EACH_BLOCK (block, allocator->graph) {
        const BlockPlan *plan = allocator_plan(allocator, block);
        live.count = 0;
        VECTOR_FOR_EACH (live_in, &plan->live_in) add_if_traced(allocator, &live, &allocator->values[live_in->id]);
        PLAN_FOR_EACH_STEP (step, plan) {
            if (step->node->state && live.count) find_slot_roots(allocator, step, &live);
            VECTOR_FOR_EACH (death, &step->deaths) remove_if_traced(&live, death->value);
            add_if_traced(allocator, &live, allocator_value(allocator, step->node));
        }
    }
}

/* Descriptions */

static SiteValue describe_value(const Allocator *allocator, const FrameState *state, const Node *node) {
    if (!node) return (SiteValue){.kind = SITE_VALUE_DEAD};
    SiteValueType type = site_type(node->type);
    if (node->op == IR_CONSTANT) return (SiteValue){SITE_VALUE_CONSTANT, type, node->bits};
    if (node->op == IR_OBJECT) {
        const KnownObject *object = node->object;
        return object->fixed ? (SiteValue){SITE_VALUE_CONSTANT, type, object->fixed}
                             : (SiteValue){SITE_VALUE_ROOT, type, object->root};
    }
    if (node->op == IR_VIRTUAL) {
        uint32_t place = 0;
        while (place < state->object_count && state->objects[place].number != node->index) place++;
        CHECK(place < state->object_count);
        return (SiteValue){SITE_VALUE_VIRTUAL, SITE_REF, place};
    }
    const Lifetime *value = allocator_value(allocator, node);
    if (value->home != NO_REGISTER) return (SiteValue){SITE_VALUE_REGISTER, type, value->home};
    CHECK(value->offset_bytes);
    return (SiteValue){SITE_VALUE_STACK, type, value->offset_bytes};
}

static void describe_frames(const Allocator *allocator, const FrameState *state, SiteDescription *site, Arena *arena) {
    for (const FrameState *frame = state; frame; frame = frame->caller) site->frame_count++;
    SiteFrame *next = ARENA_ARRAY(arena, SiteFrame, site->frame_count);
    site->frames = next;
    for (const FrameState *frame = state; frame; frame = frame->caller) {
        uint32_t count = frame->method->register_count;
        SiteValue *registers = ARENA_ARRAY(arena, SiteValue, count);
        for (uint32_t i = 0; i < count; i++)
            registers[i] = describe_value(allocator, state, node_resolve(&frame->values[i]));
        *next++ = (SiteFrame){frame->method, frame->pc_units, registers};
    }
}

static void describe_objects(const Allocator *allocator, const FrameState *state, SiteDescription *site, Arena *arena) {
    SiteObject *objects = ARENA_ARRAY(arena, SiteObject, state->object_count);
    for (uint32_t i = 0; i < state->object_count; i++) {
        const VirtualObject *object = &state->objects[i];
        SiteField *fields = ARENA_ARRAY(arena, SiteField, object->field_count);
        for (uint32_t j = 0; j < object->field_count; j++) {
            VirtualField *field = &object->fields[j];
            fields[j] = (SiteField){field->offset_bytes, access_size_shift(field->access),
                                    describe_value(allocator, state, node_resolve(&field->value))};
        }
        objects[i] = (SiteObject){object->class, object->length, object->lock_count, object->field_count, fields};
    }
    site->objects = objects;
    site->object_count = state->object_count;
}

static void describe_roots(const Step *step, SiteDescription *site, Arena *arena) {
    SiteValue *roots =
        ARENA_ARRAY(arena, SiteValue, step->slot_roots.count + (size_t)__builtin_popcount(step->at_site.occupied));
    REGISTERS_FOR_EACH (number, step->at_site.occupied) {
        IrType type = snapshot_holder(step->at_site, (int)number)->node->type;
        if (type_is_traced(type)) roots[site->root_count++] = (SiteValue){SITE_VALUE_REGISTER, site_type(type), number};
    }
    VECTOR_FOR_EACH (root, &step->slot_roots) roots[site->root_count++] = *root;
    site->roots = roots;
}

static bool is_same_place(SiteValue one, SiteValue other) {
    return one.kind == other.kind && one.number == other.number;
}

static bool state_has(const SiteDescription *site, SiteValue root) {
    for (const SiteFrame *frame = site->frames; frame < site->frames + site->frame_count; frame++) {
        for (uint32_t i = 0; i < frame->method->register_count; i++) {
            if (is_same_place(frame->registers[i], root)) return true;
        }
    }
    for (const SiteObject *object = site->objects; object < site->objects + site->object_count; object++) {
        for (uint32_t i = 0; i < object->field_count; i++) {
            if (is_same_place(object->fields[i].value, root)) return true;
        }
    }
    return false;
}

/* Nothing but the state outlives a deoptimisation. So checks with one state can share an exit, whatever else is live.
 */
static void keep_roots_of_state(SiteDescription *site, Arena *arena) {
    SiteValue *kept = ARENA_ARRAY(arena, SiteValue, site->root_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < site->root_count; i++) {
        if (state_has(site, site->roots[i])) kept[count++] = site->roots[i];
    }
    site->roots = kept;
    site->root_count = count;
}

SiteDescription allocation_describe_site(const Allocation *allocation, const Node *node, Arena *arena) {
    const Allocator *allocator = allocation->allocator;
    const Step *step = allocator->steps[node->id];
    SiteDescription site = {
        .failure = node->failure,
        .catches = node->flags & NODE_CATCHES,
        .resumes_after = node->state->resumes_after,
    };
    set_homes(step->at_site, true);
    describe_frames(allocator, node->state, &site, arena);
    describe_objects(allocator, node->state, &site, arena);
    set_homes(step->at_site, false);
    describe_roots(step, &site, arena);
    return site;
}

void allocation_add_site(const Allocation *allocation, const Node *node, SiteKind kind, uint32_t return_offset,
                         CodeDraft *draft) {
    CHECK(kind != SITE_CALL || step_is_call(allocation->allocator, allocation->allocator->steps[node->id]));
    SCOPED_ARENA(arena);
    SiteDescription site = allocation_describe_site(allocation, node, &arena);
    if (kind == SITE_DEOPTIMIZE) keep_roots_of_state(&site, &arena);
    site.kind = kind;
    site.has_floating_result = kind == SITE_CALL && type_is_floating(node->type);
    site.return_offset = return_offset;
    code_draft_add_site(draft, &site);
}
