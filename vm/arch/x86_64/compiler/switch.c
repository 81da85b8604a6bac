/* A switch becomes a search tree that is balanced by the profile, with jump tables where the keys are dense. */
#include "arch/x86_64/compiler/emitter.h"

enum { TABLE_MINIMUM_RANGES = 5, TABLE_ENTRIES_PER_RANGE = 6 };
/* A key with this much of the weight is tested for before a table is used. */
#define DOMINANT_SHARE 0.6F
/* The weight that is spread evenly, which keeps the tree shallow whatever the profile says. */
#define EVEN_SHARE 0.01F

/* It lasts until the next range starts. */
typedef struct {
    int64_t low;
    uint32_t successor;
    Label target;
    float weight;
} Range;

typedef struct {
    Emitter *emitter;
    const Node *node;
    Operand key;
} Search;

static bool may_use_table(const Node *node) {
    return 2 * node->cases->count - 1 >= TABLE_MINIMUM_RANGES;
}

void constrain_switch(const Node *node, Constraints *constraints) {
    use_register(constraints, 0, EARLY);
    constraints->temporary_counts[0] = may_use_table(node) ? 2 : 0;
}

static bool is_single(const Range *range) {
    return range[1].low == range->low + 1;
}

static void compare_key(const Search *search, int64_t bound) {
    x86_compare(search->emitter->code, SIZE_32, search->key, immediate((int32_t)bound));
}

/* For all but the first and the last range. */
static void emit_table(const Search *search, const Range *ranges, size_t count) {
    Assembler *code = search->emitter->code;
    const Range *last = &ranges[count - 1];
    int64_t low = ranges[1].low;
    Register position = search->key.base;
    Register target = temporary_of(search->emitter, search->node, 0);
    Register base = temporary_of(search->emitter, search->node, 1);
    if (ranges->target != last->target) {
        compare_key(search, low);
        x86_jump_if(code, CC_LESS, ranges->target);
    }
    if (low != 0) {
        x86_lea(code, SIZE_32, target, at(position, (int32_t)-low));
        position = target;
    }
    Label table = label_new(code);
    x86_compare(code, SIZE_32, direct(position), immediate((int32_t)(last->low - low)));
    x86_jump_if(code, CC_NOT_BELOW, last->target);
    x86_lea(code, SIZE_64, base, at_label(table));
    x86_sign_extend(code, SIZE_32, target, at_index(base, position, 2, 0));
    x86_alu(code, ALU_ADD, SIZE_64, direct(target), direct(base));
    x86_jump_indirect(code, direct(target));

    assembler_enter(code, SECTION_DATA);
    label_bind_aligned(code, table, sizeof(int32_t));
    for (const Range *range = ranges + 1; range < last; range++) {
        for (int64_t key = range->low; key < range[1].low; key++) assembler_table_entry(code, range->target, table);
    }
    assembler_enter(code, SECTION_MAIN);
}

static bool is_dense(const Range *ranges, size_t count) {
    return count >= TABLE_MINIMUM_RANGES + 2 &&
           ranges[count - 1].low - ranges[1].low <= (int64_t)count * TABLE_ENTRIES_PER_RANGE;
}

static float total_weight(const Range *ranges, size_t count) {
    float total = 0;
    for (size_t i = 0; i < count; i++) total += ranges[i].weight;
    return total;
}

/* The weighted median, but neither the first nor the last, unless there are only two. */
static size_t choose_pivot(const Range *ranges, size_t count, float total) {
    size_t pivot = 1;
    for (float sum = ranges[0].weight + ranges[1].weight; pivot + 2 < count && sum < total / 2;) {
        sum += ranges[++pivot].weight;
    }
    return pivot;
}

/* The key lies in one of the ranges. */
static void emit_search(const Search *search, const Range *ranges, size_t count) {
    Assembler *code = search->emitter->code;
    if (count == 1) {
        x86_jump(code, ranges->target);
        return;
    }
    float total = total_weight(ranges, count);
    size_t pivot = choose_pivot(ranges, count, total), upper = pivot;
    if (is_dense(ranges, count)) {
        if (is_single(&ranges[pivot]) && ranges[pivot].weight > DOMINANT_SHARE * total) {
            compare_key(search, ranges[pivot].low);
            x86_jump_if(code, CC_EQUAL, ranges[pivot].target);
        }
        emit_table(search, ranges, count);
        return;
    }
    compare_key(search, ranges[pivot].low);
    if (count > 2 && is_single(&ranges[pivot])) x86_jump_if(code, CC_EQUAL, ranges[upper++].target);
    Label lower = pivot == 1 ? ranges->target : label_new(code);
    if (count - upper > 1 || ranges[upper].target != lower) x86_jump_if(code, CC_LESS, lower);
    emit_search(search, ranges + upper, count - upper);
    if (pivot > 1) {
        label_bind(code, lower);
        emit_search(search, ranges, pivot);
    }
}

typedef VECTOR(Range) Ranges;

static void add_range(const Search *search, Ranges *ranges, int64_t low, uint32_t successor) {
    Label target = search->emitter->block_labels[search->node->block->successors.items[successor]->id];
    if (ranges->count && ranges->items[ranges->count - 1].successor == successor) return;
    VECTOR_PUSH_IN(search->emitter->code->arena, ranges, (Range){low, successor, target, 0});
}

/* A successor's share is spread over the ranges that lead to it. */
static void weigh(const Search *search, Ranges *ranges) {
    const BlockList *successors = &search->node->block->successors;
    uint32_t *range_counts = ARENA_ARRAY(search->emitter->code->arena, uint32_t, successors->count);
    float total = 0;
    VECTOR_FOR_EACH (successor, successors) total += (*successor)->share;
    VECTOR_FOR_EACH (range, ranges) range_counts[range->successor]++;
    VECTOR_FOR_EACH (range, ranges) {
        float share = total > 0 ? successors->items[range->successor]->share / total : 0;
        range->weight = share / (float)range_counts[range->successor] + EVEN_SHARE / (float)ranges->count;
    }
}

void emit_switch(Emitter *emitter, const Node *node) {
    Search search = {emitter, node, input_operand(emitter, node, 0)};
    Ranges ranges = {0};
    int64_t next = INT32_MIN;
    for (const SwitchCase *entry = node->cases->cases; entry < node->cases->cases + node->cases->count; entry++) {
        if (entry->key > next) add_range(&search, &ranges, next, 0);
        add_range(&search, &ranges, entry->key, entry->successor);
        next = (int64_t)entry->key + 1;
    }
    if (next <= INT32_MAX) add_range(&search, &ranges, next, 0);
    weigh(&search, &ranges);
    emit_search(&search, ranges.items, ranges.count);
}
