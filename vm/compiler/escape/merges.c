/* Virtual objects where paths meet. One that is virtual on every path stays so, with a phi for each slot that differs.
 * A phi of several objects of one shape becomes a virtual object of its own, if nothing else can still reach them.
 *
 * A loop's header is merged from its preheader alone, and checked when the back edge is reached. */
#include "compiler/escape/escape.h"

/* An object that is live after the merge. */
typedef struct {
    Candidate *object;
    const Version *merged;
} Member;

typedef struct LoopEntry {
    Escape *escape;
    BasicBlock *block;
    uint32_t edge_count; /* without a back edge */
    VECTOR(Member) members;
    CandidateList pending;
    bool is_unsettled; /* something has just been made real, so the members must be found again */
} Merge;

static Path *edge_path(const Merge *merge, uint32_t edge) {
    return &merge->escape->exits[merge->block->predecessors.items[edge]->order];
}

static bool is_born_at(const Candidate *object, const BasicBlock *block) {
    return object->birth->op == IR_PHI && object->birth->block == block;
}

static const Version *phi_input_version(const Merge *merge, const Node *phi, uint32_t edge) {
    const Candidate *input = escape_alias(merge->escape, node_input(phi, edge));
    return input ? version_find(edge_path(merge, edge)->versions, input) : NULL;
}

/* What the edge brings for a member. At a back edge it may be NULL. */
static const Version *arriving(const Merge *merge, const Candidate *member, uint32_t edge) {
    if (is_born_at(member, merge->block)) return phi_input_version(merge, member->birth, edge);
    return version_find(edge_path(merge, edge)->versions, member);
}

static Node *real_object_on_edge(Merge *merge, Candidate *object, uint32_t edge) {
    Path *path = edge_path(merge, edge);
    merge->is_unsettled |= !version_find(path->versions, object)->real;
    return escape_materialize(merge->escape, path, object, merge->block->predecessors.items[edge]->last);
}

static Node *real_value_on_edge(Merge *merge, Node *value, uint32_t edge) {
    Candidate *object = escape_token_object(merge->escape, value);
    if (!object) return value;
    merge->escape->has_nested_merge |= !version_find(edge_path(merge, edge)->versions, object)->real;
    return real_object_on_edge(merge, object, edge);
}

static bool fits_phi(const Version *version, const Shape *shape) {
    if (!version || version->real || version->lock_count) return false;
    const Shape *own = &version->object->shape;
    return own->op == shape->op && own->class == shape->class && own->length == shape->length &&
           own->handler == shape->handler;
}

static void make_phi_input_real(Merge *merge, Node *phi, uint32_t edge) {
    Candidate *input = escape_alias(merge->escape, node_input(phi, edge));
    if (input)
        escape_edit(merge->escape, (Edit){EDIT_INPUT, edge, phi, .other = real_object_on_edge(merge, input, edge)});
}

/* The object that the phi names, or NULL if it must be real. */
static Candidate *object_of_phi(const Merge *merge, Node *phi) {
    const Version *first = phi_input_version(merge, phi, 0);
    if (!first) return NULL;
    bool is_one_object = !block_is_loop_header(merge->block), are_alike = true;
    for (uint32_t edge = 0; edge < merge->edge_count; edge++) {
        const Version *version = phi_input_version(merge, phi, edge);
        is_one_object &= version && version->object == first->object;
        are_alike &= fits_phi(version, &first->object->shape);
    }
    if (is_one_object) return first->object;
    Candidate *object = are_alike ? escape_candidate(merge->escape, phi) : NULL;
    if (!object || object->is_pinned) return NULL;
    object->shape = first->object->shape;
    return object;
}

static bool slot_differs(const Merge *merge, const Candidate *member, uint32_t slot) {
    const Node *first = arriving(merge, member, 0)->values[slot];
    for (uint32_t edge = 1; edge < merge->edge_count; edge++) {
        if (arriving(merge, member, edge)->values[slot] != first) return true;
    }
    return false;
}

static void settle_member(Merge *merge, Candidate *member) {
    const Version *first = arriving(merge, member, 0);
    bool stays_virtual = true;
    for (uint32_t edge = 0; edge < merge->edge_count; edge++) {
        const Version *version = arriving(merge, member, edge);
        stays_virtual &= !version->real && version->lock_count == first->lock_count;
    }
    for (uint32_t edge = 0; !stays_virtual && edge < merge->edge_count; edge++) {
        real_object_on_edge(merge, arriving(merge, member, edge)->object, edge);
    }
    for (uint32_t slot = 0; stays_virtual && !merge->is_unsettled && slot < member->shape.slot_count; slot++) {
        if (member->shape.slots[slot].access != ACCESS_REF) continue;
        if (!slot_differs(merge, member, slot)) {
            Candidate *referent = escape_token_object(merge->escape, first->values[slot]);
            if (referent) VECTOR_PUSH_IN(merge->escape->arena, &merge->pending, referent);
            continue;
        }
        for (uint32_t edge = 0; edge < merge->edge_count; edge++) {
            real_value_on_edge(merge, arriving(merge, member, edge)->values[slot], edge);
        }
    }
}

static bool is_member(const Merge *merge, const Candidate *object) {
    VECTOR_FOR_EACH (member, &merge->members) {
        if (member->object == object) return true;
    }
    return false;
}

/* Whether the object that the edge brings for a phi's member also goes on under another name. */
static bool is_shared(const Merge *merge, const Candidate *member, uint32_t edge) {
    const Version *version = arriving(merge, member, edge);
    VECTOR_FOR_EACH (other, &merge->members) {
        if (other->object != member && arriving(merge, other->object, edge) == version) return true;
    }
    return false;
}

static void find_members(Merge *merge) {
    Escape *escape = merge->escape;
    merge->members.count = merge->pending.count = 0;
    escape_list_live_objects(escape, merge->block, &merge->pending);
    BLOCK_FOR_EACH_PHI (phi, merge->block) {
        Candidate *object = escape->aliases[phi->id] = object_of_phi(merge, phi);
        if (object) VECTOR_PUSH_IN(escape->arena, &merge->pending, object);
        for (uint32_t edge = 0; !object && edge < merge->edge_count; edge++) make_phi_input_real(merge, phi, edge);
    }
    while (merge->pending.count) {
        Candidate *object = merge->pending.items[--merge->pending.count];
        if (is_member(merge, object)) continue;
        VECTOR_PUSH_IN(escape->arena, &merge->members, (Member){.object = object});
        settle_member(merge, object);
    }
    VECTOR_FOR_EACH (member, &merge->members) {
        for (uint32_t edge = 0; is_born_at(member->object, merge->block) && edge < merge->edge_count; edge++) {
            if (is_shared(merge, member->object, edge))
                real_object_on_edge(merge, arriving(merge, member->object, edge)->object, edge);
        }
    }
}

static Node *add_phi(const Merge *merge, IrType type) {
    Node *phi = node_new(merge->escape->graph, IR_PHI, type, (uint32_t)merge->block->predecessors.count, NULL);
    escape_edit(merge->escape, (Edit){EDIT_PHI, .node = phi, .block = merge->block});
    return phi;
}

static Node *merge_real_object(const Merge *merge, const Candidate *member) {
    Node *first = arriving(merge, member, 0)->real;
    uint32_t edge = 1;
    while (edge < merge->edge_count && arriving(merge, member, edge)->real == first) edge++;
    if (edge == merge->edge_count) return first;
    Node *phi = add_phi(merge, IR_REF);
    for (edge = 0; edge < merge->edge_count; edge++) phi->inputs[edge] = arriving(merge, member, edge)->real;
    phi->facts = first->facts;
    return phi;
}

/* At a loop's header any slot may change. One that holds an object is trusted not to, and the others get phis, most
 * of which prove needless. */
static bool slot_needs_phi(const Merge *merge, const Candidate *member, uint32_t slot) {
    if (!block_is_loop_header(merge->block)) return slot_differs(merge, member, slot);
    const Candidate *referent = escape_token_object(merge->escape, arriving(merge, member, 0)->values[slot]);
    return !referent || arriving(merge, referent, 0)->real;
}

static const Version *merge_member(Merge *merge, Path *path, Candidate *member) {
    Version first = *arriving(merge, member, 0);
    first.object = member;
    if (first.real) first.real = merge_real_object(merge, member);
    Version *merged = path_update(merge->escape, path, first);
    for (uint32_t slot = 0; !merged->real && slot < member->shape.slot_count; slot++) {
        if (!slot_needs_phi(merge, member, slot)) continue;
        Node *phi = merged->values[slot] = add_phi(merge, access_type(member->shape.slots[slot].access));
        for (uint32_t edge = 0; edge < merge->edge_count; edge++) {
            phi->inputs[edge] = real_value_on_edge(merge, arriving(merge, member, edge)->values[slot], edge);
        }
    }
    return merged;
}

Path escape_merge(Escape *escape, BasicBlock *block) {
    bool is_loop = block_is_loop_header(block);
    Merge merge = {.escape = escape, .block = block, .edge_count = is_loop ? 1 : (uint32_t)block->predecessors.count};
    do {
        merge.is_unsettled = false;
        find_members(&merge);
    } while (merge.is_unsettled);

    Path path = escape->exits[block->dominator->order];
    path.versions = NULL;
    path.can_repeat = !is_loop;
    for (uint32_t edge = 0; edge < merge.edge_count; edge++) {
        const Path *other = edge_path(&merge, edge);
        path.can_repeat &= other->anchor == path.anchor && other->can_repeat;
    }
    VECTOR_FOR_EACH (member, &merge.members) member->merged = merge_member(&merge, &path, member->object);
    BLOCK_FOR_EACH_PHI (phi, block) {
        if (escape->aliases[phi->id]) escape_edit(escape, (Edit){EDIT_REPLACE, .node = phi});
    }
    if (is_loop) escape->loops[block->order] = arena_copy(escape->arena, &merge, sizeof merge);
    return path;
}

/* Loops */

enum { BACK_EDGE = 1 };

static void give_up_before_loop(const Merge *merge, Candidate *object) {
    escape_force(merge->escape, object, merge->block->predecessors.items[0]->last);
}

static bool comes_back_virtual(const Merge *merge, const Member *member) {
    const Version *version = arriving(merge, member->object, BACK_EDGE);
    if (!is_born_at(member->object, merge->block)) {
        return version && !version->real && version->lock_count == member->merged->lock_count;
    }
    return fits_phi(version, &member->object->shape) && !is_shared(merge, member->object, BACK_EDGE);
}

static void close_slots(Merge *merge, const Member *member) {
    const Version *version = arriving(merge, member->object, BACK_EDGE);
    for (uint32_t slot = 0; slot < member->object->shape.slot_count; slot++) {
        Node *at_header = member->merged->values[slot];
        Candidate *referent = escape_token_object(merge->escape, at_header);
        if (!referent)
            at_header->inputs[BACK_EDGE] = real_value_on_edge(merge, version->values[slot], BACK_EDGE);
        else if (version->values[slot] != at_header)
            give_up_before_loop(merge, referent);
    }
}

void escape_close_loop(Escape *escape, const Loop *loop) {
    Merge *merge = escape->loops[loop->header->order];
    BLOCK_FOR_EACH_PHI (phi, loop->header) {
        if (!escape_alias(escape, phi)) make_phi_input_real(merge, phi, BACK_EDGE);
    }
    VECTOR_FOR_EACH (member, &merge->members) {
        if (!member->merged->real && comes_back_virtual(merge, member)) close_slots(merge, member);
    }
    /* Only now, since closing one object's slots may make another real. */
    VECTOR_FOR_EACH (member, &merge->members) {
        if (!member->merged->real && !comes_back_virtual(merge, member)) give_up_before_loop(merge, member->object);
    }
}
