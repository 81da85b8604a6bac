/* Checks an allocation by running it on symbols, as regalloc2's checker does. It sees only what the target and the
 * runtime see: placements and site descriptions.
 *
 * Each register and slot holds a set of names: the nodes whose value is sure to be there. A merge keeps the names on
 * which all paths agree. A safepoint wipes every reference that is not a root, since the collector would leave it
 * stale. */
#include "compiler/allocate/allocator.h"

#include <stdio.h>
#include <string.h>

/* Lists share their tails, and never change. */
typedef struct Name {
    const Node *node;
    const struct Name *next;
} Name;

enum { SCRATCH_CELL = REGISTER_COUNT, FIRST_SLOT_CELL, SLOT_BYTES = 8 };

typedef struct {
    const Graph *graph;
    const Allocation *allocation;
    Arena *arena;
    uint32_t cell_count;
    const Name **cells;    /* the registers, the scratch place, the slots, and then the caller's arguments */
    const Name ***entries; /* by block order: the cells at its start, or NULL before it is reached */
    const Name **phis;     /* by node id: on the present edge, the phis that take it */
    const Node *node;
} Checker;

static void require(const Checker *checker, bool holds, const char *what, const Node *value) {
    if (LIKELY(holds)) return;
    Buffer text = {0};
    graph_print((Graph *)checker->graph, &text);
    (void)fwrite(text.items, 1, text.count, stderr);
    fatal("register allocation is wrong at v%u, for v%u: %s", checker->node->id, (value ? value : checker->node)->id,
          what);
}

static const Name *add_name(const Checker *checker, const Name *names, const Node *node) {
    Name *name = ARENA_NEW(checker->arena, Name);
    *name = (Name){node, names};
    return name;
}

static bool has_name(const Name *names, const Node *node) {
    while (names && names->node != node) names = names->next;
    return names;
}

static const Name **cell_at(const Checker *checker, Place place) {
    if (place.kind == PLACE_SCRATCH) return &checker->cells[SCRATCH_CELL];
    if (place.kind == PLACE_REGISTER) return &checker->cells[place.number];
    int64_t bytes = (int64_t)checker->allocation->spill_bytes + place.offset_bytes;
    int64_t cell = FIRST_SLOT_CELL + bytes / SLOT_BYTES;
    require(checker, place.kind == PLACE_STACK && bytes >= 0 && cell < checker->cell_count, "no such place", NULL);
    return &checker->cells[cell];
}

static RegisterSet register_at(Place place) {
    return place.kind == PLACE_REGISTER ? register_bit(place.number) : 0;
}

static void require_value(const Checker *checker, Place place, const Node *value, const char *what) {
    require(checker, place.kind == PLACE_CONSTANT ? place.constant == value : has_name(*cell_at(checker, place), value),
            what, value);
}

static void require_bank(const Checker *checker, Place place, IrType type) {
    require(checker, !(register_at(place) & ~bank_registers(type_bank(type))), "the wrong bank", NULL);
}

static void run_move(const Checker *checker, const Move *move) {
    const Name *names = move->from.kind == PLACE_CONSTANT ? add_name(checker, NULL, move->from.constant)
                                                          : *cell_at(checker, move->from);
    require(checker, names, "a move reads nothing", NULL);
    require_bank(checker, move->from, move->type);
    require_bank(checker, move->to, move->type);
    *cell_at(checker, move->to) = names;
}

static void check_inputs(const Checker *checker, const Constraints *constraints, const Placement *placement,
                         bool are_late) {
    for (uint32_t i = 0; i < checker->node->input_count; i++) {
        Use use = constraints->uses[i];
        if (use.kind == USE_NOTHING || (are_late && !use.is_late)) continue;
        const Node *input = node_input(checker->node, i);
        Place place = placement->inputs[i];
        bool is_allowed = place.kind == PLACE_REGISTER ? use.fixed == ANY_REGISTER || use.fixed == place.number
                          : place.kind == PLACE_STACK  ? use.kind != USE_REGISTER
                                                       : use.kind == USE_ANYWHERE;
        require(checker, is_allowed, "an input breaks its constraint", input);
        require_bank(checker, place, input->type);
        require_value(checker, place, input, are_late ? "a late input is lost" : "an input is not in its place");
    }
}

static Place site_place(SiteValue value) {
    if (value.kind == SITE_VALUE_REGISTER) return (Place){.kind = PLACE_REGISTER, .number = (uint8_t)value.number};
    return (Place){.kind = PLACE_STACK, .offset_bytes = (int32_t)value.number};
}

static void check_site_value(const Checker *checker, SiteValue described, const Node *value) {
    if (!value || node_is_rematerialized(value) || value->op == IR_VIRTUAL) return;
    require_value(checker, site_place(described), value, "a frame state's value is not in its place");
}

static void collect_garbage(const Checker *checker, const SiteDescription *site, Arena *arena) {
    bool *is_root = ARENA_ARRAY(arena, bool, checker->cell_count);
    for (uint32_t i = 0; i < site->root_count; i++) {
        const Name **cell = cell_at(checker, site_place(site->roots[i]));
        IrType type = site->roots[i].type == SITE_REF ? IR_REF : IR_POINTER;
        require(checker, *cell && (*cell)->node->type == type, "a root holds no reference", NULL);
        require(checker, !is_root[cell - checker->cells], "a root is listed twice", (*cell)->node);
        is_root[cell - checker->cells] = true;
    }
    for (uint32_t i = 0; i < checker->cell_count; i++) {
        if (checker->cells[i] && !is_root[i] && type_is_traced(checker->cells[i]->node->type)) checker->cells[i] = NULL;
    }
}

static void check_site(const Checker *checker) {
    SCOPED_ARENA(arena);
    const FrameState *state = checker->node->state;
    SiteDescription site = allocation_describe_site(checker->allocation, checker->node, &arena);
    collect_garbage(checker, &site, &arena);
    const SiteFrame *described = site.frames;
    for (const FrameState *frame = state; frame; frame = frame->caller, described++) {
        for (uint32_t i = 0; i < frame->method->register_count; i++) {
            check_site_value(checker, described->registers[i], node_resolve(&frame->values[i]));
        }
    }
    for (uint32_t i = 0; i < state->object_count; i++) {
        for (uint32_t j = 0; j < state->objects[i].field_count; j++) {
            check_site_value(checker, site.objects[i].fields[j].value,
                             node_resolve(&state->objects[i].fields[j].value));
        }
    }
}

static RegisterSet check_temporaries(const Checker *checker, const Constraints *constraints,
                                     const Placement *placement) {
    RegisterSet taken = register_at(placement->output), temporaries = 0;
    for (uint32_t i = 0; i < checker->node->input_count; i++) taken |= register_at(placement->inputs[i]);
    for (int i = 0; i < constraints->temporary_counts[0] + constraints->temporary_counts[1]; i++) {
        RegisterSet allowed = target_get()->allocatable & bank_registers(i >= constraints->temporary_counts[0]);
        require(checker, allowed & ~(taken | temporaries) & register_bit(placement->temporaries[i]),
                "a temporary is in use", NULL);
        temporaries |= register_bit(placement->temporaries[i]);
    }
    return temporaries;
}

static void run_node(Checker *checker, const Node *node) {
    checker->node = node;
    const Placement *placement = &checker->allocation->placements[node->id];
    const Constraints *constraints = &checker->allocation->allocator->steps[node->id]->constraints;
    for (uint32_t i = 0; i < placement->move_count; i++) run_move(checker, &placement->moves[i]);
    check_inputs(checker, constraints, placement, false);
    RegisterSet written =
        constraints->clobbered | check_temporaries(checker, constraints, placement) | register_at(placement->output);
    REGISTERS_FOR_EACH (number, written) checker->cells[number] = NULL;
    checker->cells[SCRATCH_CELL] = NULL;
    if (node->state) check_site(checker);
    check_inputs(checker, constraints, placement, true);
    if (!constraints->has_output) return;
    RegisterSet allowed =
        constraints->fixed_output == ANY_REGISTER ? target_get()->allocatable : register_bit(constraints->fixed_output);
    require(checker, allowed & register_at(placement->output), "the output breaks its constraint", NULL);
    require_bank(checker, placement->output, node->type);
    *cell_at(checker, placement->output) = add_name(checker, NULL, node);
}

/* Each phi now names the places of its input, and no longer those of its old value. */
static void rename_for_phis(const Checker *checker, const BasicBlock *merge, uint32_t edge) {
    BLOCK_FOR_EACH_PHI (phi, merge) {
        const Name **takers = &checker->phis[node_input(phi, edge)->id];
        *takers = add_name(checker, *takers, phi);
    }
    for (uint32_t i = 0; i < checker->cell_count; i++) {
        const Name *renamed = NULL;
        for (const Name *name = checker->cells[i]; name; name = name->next) {
            if (name->node->op != IR_PHI || name->node->block != merge)
                renamed = add_name(checker, renamed, name->node);
            for (const Name *phi = checker->phis[name->node->id]; phi; phi = phi->next)
                renamed = add_name(checker, renamed, phi->node);
        }
        checker->cells[i] = renamed;
    }
    BLOCK_FOR_EACH_PHI (phi, merge) checker->phis[node_input(phi, edge)->id] = NULL;
}

/* Returns whether the block has lost a name. */
static bool flow_into(const Checker *checker, const BasicBlock *block) {
    const Name **entry = checker->entries[block->order];
    if (!entry) {
        checker->entries[block->order] =
            arena_copy(checker->arena, checker->cells, checker->cell_count * sizeof(Name *));
        return false;
    }
    bool has_lost = false;
    for (uint32_t i = 0; i < checker->cell_count; i++) {
        if (entry[i] == checker->cells[i]) continue;
        const Name *common = NULL;
        for (const Name *name = entry[i]; name; name = name->next) {
            if (has_name(checker->cells[i], name->node))
                common = add_name(checker, common, name->node);
            else
                has_lost = true;
        }
        entry[i] = common;
    }
    return has_lost;
}

/* Returns whether a block that was run before it must be run again. */
static bool run_block(Checker *checker, const BasicBlock *block) {
    memcpy(checker->cells, checker->entries[block->order], checker->cell_count * sizeof(Name *));
    BLOCK_FOR_EACH_NODE (node, block) {
        if (node_is_step(node)) run_node(checker, node);
    }
    bool is_unsettled = false;
    VECTOR_FOR_EACH (successor, &block->successors) {
        if ((*successor)->first->op == IR_PHI)
            rename_for_phis(checker, *successor, block_predecessor_index(*successor, block));
        is_unsettled |= flow_into(checker, *successor) && (*successor)->order <= block->order;
    }
    return is_unsettled;
}

static void enter_method(Checker *checker) {
    const Placement *placements = checker->allocation->placements;
    int32_t highest_offset = 0;
    BLOCK_FOR_EACH_NODE (node, checker->graph->entry) {
        Place place = placements[node->id].output;
        if (place.kind == PLACE_STACK) highest_offset = MAX(highest_offset, place.offset_bytes);
    }
    checker->cell_count =
        FIRST_SLOT_CELL + (checker->allocation->spill_bytes + (uint32_t)highest_offset) / SLOT_BYTES + 1;
    checker->cells = ARENA_ARRAY(checker->arena, const Name *, checker->cell_count);
    BLOCK_FOR_EACH_NODE (node, checker->graph->entry) {
        if (node->op == IR_PARAMETER) *cell_at(checker, placements[node->id].output) = add_name(checker, NULL, node);
    }
    flow_into(checker, checker->graph->entry);
}

static void check_layout(const Checker *checker) {
    const BlockList *layout = &checker->allocation->layout;
    bool *is_placed = ARENA_ARRAY(checker->arena, bool, checker->graph->blocks.count);
    CHECK(layout->count == checker->graph->blocks.count && layout->items[0] == checker->graph->entry);
    VECTOR_FOR_EACH (block, layout) {
        CHECK(!is_placed[(*block)->order]);
        is_placed[(*block)->order] = true;
    }
}

void allocation_check(const Graph *graph, const Allocation *allocation) {
    SCOPED_ARENA(arena);
    Checker checker = {
        .graph = graph,
        .allocation = allocation,
        .arena = &arena,
        .entries = ARENA_ARRAY(&arena, const Name **, graph->blocks.count),
        .phis = ARENA_ARRAY(&arena, const Name *, graph->node_count),
        .node = graph->entry->last,
    };
    check_layout(&checker);
    enter_method(&checker);
    for (bool is_unsettled = true; is_unsettled;) {
        is_unsettled = false;
        GRAPH_FOR_EACH_BLOCK (block, graph) is_unsettled |= run_block(&checker, block);
    }
}
