/* Gives each spilled value a slot. A phi shares one with those of its inputs that are never live at the same time,
 * which saves copying from slot to slot. A slot is used again once the last value of such a group is dead. */
#include "compiler/allocate/allocator.h"

enum { SLOT_BYTES = 8, FRAME_ALIGNMENT = 16 };

typedef struct {
    uint32_t start, end;
} Range;

typedef VECTOR(Range) RangeList;

typedef struct Group {
    struct Group *leader; /* NULL in the one that stands for the group */
    RangeList ranges;     /* ascending */
    bool is_vector;
    int32_t offset_bytes;
    struct Group *next_starting, *next_ending, *next_free;
} Group;

typedef struct {
    Allocator *allocator;
    Group **groups; /* by node id, for the values that need a slot */
    RangeList merged;
} Slots;

static Group *group_of(const Slots *slots, const Node *node) {
    Group *group = slots->groups[node->id];
    while (group && group->leader) group = group->leader;
    return slots->groups[node->id] = group;
}

static void add_range(Arena *arena, RangeList *ranges, Range range) {
    if (ranges->count && ranges->items[ranges->count - 1].end == range.start)
        ranges->items[ranges->count - 1].end = range.end;
    else
        VECTOR_PUSH_IN(arena, ranges, range);
}

static void find_ranges(const Slots *slots, const BlockPlan *plan) {
    Arena *arena = slots->allocator->arena;
    VECTOR_FOR_EACH (live, &plan->live_in) {
        Group *group = slots->groups[live->id];
        if (group) add_range(arena, &group->ranges, (Range){plan->start, plan->end});
    }
    PLAN_FOR_EACH_STEP (step, plan) {
        VECTOR_FOR_EACH (death, &step->deaths) {
            Group *group = slots->groups[death->value->node->id];
            if (group) group->ranges.items[group->ranges.count - 1].end = step->position + 1;
        }
        Group *group = slots->groups[step->node->id];
        if (group) add_range(arena, &group->ranges, (Range){step->position + 1, plan->end});
    }
}

static void merge_if_disjoint(Slots *slots, Group *one, Group *other) {
    Arena *arena = slots->allocator->arena;
    RangeList *merged = &slots->merged;
    merged->count = 0;
    for (size_t i = 0, j = 0; i < one->ranges.count || j < other->ranges.count;) {
        bool takes_one = j == other->ranges.count ||
                         (i < one->ranges.count && one->ranges.items[i].start < other->ranges.items[j].start);
        Range range = takes_one ? one->ranges.items[i++] : other->ranges.items[j++];
        if (merged->count && range.start < merged->items[merged->count - 1].end) return;
        add_range(arena, merged, range);
    }
    RangeList spare = other->ranges;
    other->ranges = *merged;
    *merged = spare;
    one->leader = other;
}

/* Later blocks first, so that a loop's back edge is served before its entry. */
static void group_phis(Slots *slots) {
    const BlockList *blocks = &slots->allocator->graph->blocks;
    for (size_t order = blocks->count; order-- > 0;) {
        BLOCK_FOR_EACH_PHI (phi, blocks->items[order]) {
            for (uint32_t i = phi->input_count; slots->groups[phi->id] && i-- > 0;) {
                Group *own = group_of(slots, phi), *input = group_of(slots, node_input(phi, i));
                if (input && input != own) merge_if_disjoint(slots, input, own);
            }
        }
    }
}

/* Returns the bytes that the slots take. */
static uint32_t place_groups(const Slots *slots) {
    const Allocator *allocator = slots->allocator;
    uint32_t end = allocator->plans[allocator->graph->blocks.count - 1].end;
    struct {
        Group *starting, *ending;
    } *events = arena_allocate(allocator->arena, end + 1, sizeof *events);
    for (uint32_t id = 0; id < allocator->graph->node_count; id++) {
        Group *group = slots->groups[id];
        if (!group || group->leader || group->offset_bytes) continue;
        group->offset_bytes = 1; /* listed */
        uint32_t first = group->ranges.items[0].start, last = group->ranges.items[group->ranges.count - 1].end;
        group->next_starting = events[first].starting;
        group->next_ending = events[last].ending;
        events[first].starting = events[last].ending = group;
    }
    Group *finished[2] = {NULL, NULL}; /* by is_vector */
    uint32_t used_bytes = 0;
    for (uint32_t position = 0; position < end; position++) {
        for (Group *group = events[position].ending; group; group = group->next_ending) {
            group->next_free = finished[group->is_vector];
            finished[group->is_vector] = group;
        }
        for (Group *group = events[position].starting; group; group = group->next_starting) {
            Group *previous = finished[group->is_vector];
            if (previous)
                finished[group->is_vector] = previous->next_free;
            else
                used_bytes += group->is_vector ? target_get()->vector_bytes : SLOT_BYTES;
            group->offset_bytes = previous ? previous->offset_bytes : -(int32_t)used_bytes;
        }
    }
    return used_bytes;
}

void allocator_assign_slots(Allocator *allocator) {
    Graph *graph = allocator->graph;
    Slots slots = {.allocator = allocator, .groups = ARENA_ARRAY(allocator->arena, Group *, graph->node_count)};
    for (uint32_t id = 0; id < graph->node_count; id++) {
        const Lifetime *value = &allocator->values[id];
        if (value->spill == SPILL_NEVER || value->offset_bytes) continue;
        slots.groups[id] = ARENA_NEW(allocator->arena, Group);
        slots.groups[id]->is_vector = value->node->type == IR_VECTOR;
    }
    GRAPH_FOR_EACH_BLOCK (block, graph) find_ranges(&slots, allocator_plan(allocator, block));
    group_phis(&slots);
    allocator->allocation->spill_bytes = (uint32_t)align_up(place_groups(&slots), FRAME_ALIGNMENT);
    for (uint32_t id = 0; id < graph->node_count; id++) {
        Lifetime *value = &allocator->values[id];
        if (slots.groups[id]) value->offset_bytes = group_of(&slots, value->node)->offset_bytes;
    }
}
