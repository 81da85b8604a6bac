/* Partial escape analysis with scalar replacement (Stadler, Würthinger and Mössenböck). An allocation stays virtual,
 * its fields plain values, until a path needs the object itself. Only that path allocates it.
 *
 *   p = new Point                 if rare
 *   store p.x, a                      p = new Point
 *   if rare                           store p.x, a
 *       call log, p                   call log, p
 *       return 0                      return 0
 *   v = load p.x                  return a
 *   return v
 *
 * A walk over the blocks only lists edits, and is optimistic. It may meet a conflict: a loop makes an object real that
 * its header took for virtual, or an object is needed where no frame state would let the allocation deoptimise. It then
 * notes an earlier place at which to make the object real, and the graph is walked again. */
#include "compiler/escape/escape.h"

#include <string.h>

enum {
    PATIENT_WALK_LIMIT = 5, /* after these, an object in a conflict is given up */
    WALK_LIMIT = 10,
};

/* An object that becomes real this often is better left where it was. */
static const float FUTILE_SHARE = 0.9F;

static void walk(Escape *escape) {
    memset(escape->aliases, 0, escape->node_count * sizeof(Candidate *));
    memset(escape->loaded, 0, escape->node_count * sizeof(Node *));
    VECTOR_FOR_EACH (object, &escape->all) (*object)->real_frequency = 0;
    escape->edits.count = 0;
    escape->has_conflict = false;
    GRAPH_FOR_EACH_BLOCK (block, escape->graph) {
        Path *path = &escape->exits[block->order];
        if (block->predecessors.count > 1)
            *path = escape_merge(escape, block);
        else
            *path = block->predecessors.count ? escape->exits[block->predecessors.items[0]->order] : (Path){0};
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node->op != IR_PHI && node->id < escape->node_count) escape_visit_node(escape, path, node);
        }
        if (block->loop && block->loop->header->predecessors.items[1] == block) escape_close_loop(escape, block->loop);
    }
}

/* Returns whether any allocation is left that could be virtual. */
static bool pin_futile_objects(Escape *escape) {
    bool has_hope = false;
    VECTOR_FOR_EACH (item, &escape->all) {
        Candidate *object = *item;
        bool is_futile = object->real_frequency >= FUTILE_SHARE * object->birth->block->frequency;
        if (is_futile && !object->is_pinned && !escape->pins_on_conflict) escape_pin(escape, object);
        has_hope |= !object->is_pinned && object->birth->op != IR_PHI;
    }
    return has_hope;
}

/* Frame states */

typedef struct {
    Escape *escape;
    const Version *versions;
    uint32_t mark;
    VECTOR(const Version *) named; /* the virtual objects that the present state reaches */
} Describer;

static Node *name_object(Describer *describer, Candidate *object) {
    const Version *version = version_find(describer->versions, object);
    if (version->real) return version->real;
    if (object->mark != describer->mark) VECTOR_PUSH_IN(describer->escape->arena, &describer->named, version);
    object->mark = describer->mark;
    if (!object->token->block) node_prepend(describer->escape->graph->entry, object->token);
    return object->token;
}

static Node *map_state_value(Node *value, void *context) {
    Describer *describer = context;
    Candidate *object = escape_alias(describer->escape, value);
    return object ? name_object(describer, object) : value;
}

static VirtualObject describe_object(Describer *describer, const Version *version) {
    const Shape *shape = &version->object->shape;
    VirtualObject described = {
        .number = version->object->token->index,
        .class = shape->class,
        .length = shape->length,
        .lock_count = version->lock_count,
        .fields = ARENA_ARRAY(describer->escape->graph->arena, VirtualField, shape->slot_count),
    };
    for (uint32_t i = 0; i < shape->slot_count; i++) {
        Node *value = version->values[i];
        Candidate *object = escape_token_object(describer->escape, value);
        if (object) value = name_object(describer, object);
        if (node_is_constant(value, 0)) continue;
        described.fields[described.field_count++] =
            (VirtualField){shape->slots[i].offset_bytes, shape->slots[i].access, value};
    }
    return described;
}

static FrameState *describe_state(Describer *describer, FrameState *state, const Version *versions) {
    Graph *graph = describer->escape->graph;
    describer->versions = versions;
    describer->mark = ++describer->escape->last_mark;
    describer->named.count = 0;
    state = state_map(graph, state, map_state_value, describer);
    /* If it names an object, it is a copy. It may have objects already, from an earlier run of this pass. */
    VECTOR(VirtualObject) objects = {0};
    if (!describer->named.count) return state;
    for (uint32_t i = 0; i < state->object_count; i++) VECTOR_PUSH_IN(graph->arena, &objects, state->objects[i]);
    for (size_t i = 0; i < describer->named.count; i++) {
        VirtualObject object = describe_object(describer, describer->named.items[i]);
        VECTOR_PUSH_IN(graph->arena, &objects, object);
    }
    state->objects = objects.items;
    state->object_count = (uint32_t)objects.count;
    return state;
}

static void apply_edits(Escape *escape) {
    Describer describer = {.escape = escape};
    VECTOR_FOR_EACH (edit, &escape->edits) {
        Node *node = edit->node;
        switch (edit->kind) {
        case EDIT_INSERT: node_insert_before(edit->other, node); break;
        case EDIT_PHI: node_prepend(edit->block, node); break;
        case EDIT_INPUT: node->inputs[edit->position] = edit->other; break;
        case EDIT_REPLACE: node_replace(node, edit->other); break;
        case EDIT_LOAD: node_replace(node, value_as_loaded(escape->graph, node, node_resolve(&edit->other))); break;
        case EDIT_STATE: node->state = describe_state(&describer, edit->state, edit->versions); break;
        }
    }
}

void escape_tidy(Graph *graph) {
    RUN_PASSES(graph, number_values, simplify_control, forward_memory, number_values, simplify_control,
               remove_dead_code);
}

/* Returns whether another run may remove more. */
static bool run(Graph *graph) {
    SCOPED_ARENA(arena);
    Escape escape = {.graph = graph, .arena = &arena, .node_count = graph->node_count};
    escape_find_liveness(&escape);
    if (!escape.references.count) return false;
    escape.candidates = ARENA_ARRAY(&arena, Candidate *, escape.node_count);
    escape.forced = ARENA_ARRAY(&arena, CandidateList, escape.node_count);
    escape.aliases = ARENA_ARRAY(&arena, Candidate *, escape.node_count);
    escape.loaded = ARENA_ARRAY(&arena, Node *, escape.node_count);
    escape.exits = ARENA_ARRAY(&arena, Path, graph->blocks.count);
    escape.loops = ARENA_ARRAY(&arena, LoopEntry *, graph->blocks.count);
    for (int walks = 0; walks < WALK_LIMIT; walks++) {
        escape.pins_on_conflict = walks >= PATIENT_WALK_LIMIT;
        walk(&escape);
        if (!pin_futile_objects(&escape)) break;
        if (escape.has_conflict) continue;
        apply_edits(&escape);
        escape_tidy(graph);
        return escape.has_nested_merge;
    }
    return false;
}

/* Objects that met in the slot of another had to be real. Once that one is gone, they meet in a plain phi. */
void replace_scalars(Graph *graph) {
    if (run(graph)) run(graph);
}
