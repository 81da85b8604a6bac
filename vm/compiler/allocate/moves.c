/* Writes the moves before each node: first the stores of spilled values, then the node's parallel move, put in an order
 * in which nothing is overwritten before it is read. */
#include "compiler/allocate/allocator.h"

typedef VECTOR(Move) MoveList;

/* A register or a slot, during one parallel move. */
typedef struct {
    uint32_t reader_count;
    Move *writer; /* the move that is still to fill it */
} Cell;

typedef struct {
    Allocator *allocator;
    MoveList ordered, parallel;
    Cell *cells; /* the registers, then the slots */
} Mover;

static Place place_of(const Lifetime *value, int number) {
    if (number != NO_REGISTER) return (Place){.kind = PLACE_REGISTER, .number = (uint8_t)number};
    if (value->is_constant) return (Place){.kind = PLACE_CONSTANT, .constant = value->node};
    CHECK(value->offset_bytes);
    return (Place){.kind = PLACE_STACK, .offset_bytes = value->offset_bytes};
}

/* NULL for a place that no parallel move writes. */
static Cell *cell_of(const Mover *mover, Place place) {
    if (place.kind == PLACE_REGISTER) return &mover->cells[place.number];
    if (place.kind != PLACE_STACK || place.offset_bytes > 0) return NULL;
    return &mover->cells[REGISTER_COUNT + (uint32_t)-place.offset_bytes / sizeof(uint64_t)];
}

static void add_move(Mover *mover, Move move) {
    VECTOR_PUSH_IN(mover->allocator->arena, &mover->ordered, move);
}

static void store(Mover *mover, const Lifetime *value, int from) {
    CHECK(from != NO_REGISTER);
    add_move(mover, (Move){place_of(value, from), place_of(value, NO_REGISTER), value->node->type});
}

/* Fills the cell if nothing is still to read it, and then any cell that this frees. */
static void fill_when_unread(Mover *mover, Cell *cell) {
    while (cell && cell->writer && !cell->reader_count) {
        Move move = *cell->writer;
        cell->writer = NULL;
        add_move(mover, move);
        cell = cell_of(mover, move.from);
        if (cell) cell->reader_count--;
    }
}

static void order_parallel_moves(Mover *mover) {
    VECTOR_FOR_EACH (move, &mover->parallel) {
        Cell *source = cell_of(mover, move->from);
        if (source) source->reader_count++;
        cell_of(mover, move->to)->writer = move;
    }
    VECTOR_FOR_EACH (move, &mover->parallel) fill_when_unread(mover, cell_of(mover, move->to));
    /* Only cycles are left. */
    VECTOR_FOR_EACH (move, &mover->parallel) {
        if (!cell_of(mover, move->to)->writer) continue;
        Cell *source = cell_of(mover, move->from);
        add_move(mover, (Move){move->from, {.kind = PLACE_SCRATCH}, move->type});
        move->from = (Place){.kind = PLACE_SCRATCH};
        source->reader_count--;
        fill_when_unread(mover, source);
    }
}

static bool is_already_in_slot(const Transfer *transfer, const BasicBlock *block) {
    const Lifetime *source = transfer->source;
    return transfer->to == NO_REGISTER && source->offset_bytes == transfer->target->offset_bytes &&
           (transfer->from == NO_REGISTER || value_stays_in_slot(source, block));
}

static void write_step(Mover *mover, Step *step) {
    Allocator *allocator = mover->allocator;
    VECTOR_FOR_EACH (eviction, &step->evictions) {
        if (eviction->source->spill == SPILL_AT_EVICTIONS) store(mover, eviction->source, eviction->from);
    }
    mover->parallel.count = 0;
    VECTOR_FOR_EACH (transfer, &step->transfers) {
        if (is_already_in_slot(transfer, step->node->block)) continue;
        Move move = {place_of(transfer->source, transfer->from), place_of(transfer->target, transfer->to),
                     transfer->target->node->type};
        VECTOR_PUSH_IN(allocator->arena, &mover->parallel, move);
    }
    order_parallel_moves(mover);
    for (uint32_t i = 0; i < step->node->input_count; i++) {
        if (step->inputs[i].kind == PLACE_STACK)
            step->inputs[i] = place_of(step_input(allocator, step, i), NO_REGISTER);
    }
    if (!mover->ordered.count) return;
    Placement *placement = &allocator->allocation->placements[step->node->id];
    placement->moves = arena_copy(allocator->arena, mover->ordered.items, mover->ordered.count * sizeof(Move));
    placement->move_count = (uint32_t)mover->ordered.count;
    mover->ordered.count = 0;
}

void allocator_write_moves(Allocator *allocator) {
    const Allocation *allocation = allocator->allocation;
    size_t cell_count = REGISTER_COUNT + allocation->spill_bytes / sizeof(uint64_t) + 1;
    Mover mover = {.allocator = allocator, .cells = ARENA_ARRAY(allocator->arena, Cell, cell_count)};
    GRAPH_FOR_EACH_BLOCK (block, allocator->graph) {
        const BlockPlan *plan = allocator_plan(allocator, block);
        VECTOR_FOR_EACH (value, &plan->stored_at_start) store(&mover, *value, snapshot_find(plan->entry, *value));
        PLAN_FOR_EACH_STEP (step, plan) {
            write_step(&mover, step);
            const Lifetime *output = allocator_value(allocator, step->node);
            if (output->spill == SPILL_ONCE && output->spill_block == block) {
                store(&mover, output, allocation->placements[step->node->id].output.number);
            }
        }
    }
}
