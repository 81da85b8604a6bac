/* The collector, driven by a small stand-in for the runtime. */
#include "base/arena.h"
#include "base/file.h"
#include "base/metadata_space.h"
#include "gc/barrier.h"
#include "gc/embedder.h"
#include "gc/heap.h"
#include "tests/unit/support/unit.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROOT_COUNT = 64, WEAK_COUNT = 8, NODE_EDGES = 3 };

typedef struct {
    Object object;
    Ref edges[NODE_EDGES];
    uint32_t number;
} Node;

typedef struct {
    ReferenceObject reference;
    Ref next;
    uint32_t is_recent;
} TestReference;

/* The stand-in's whole state. It has one unloadable loader, with one class. */
static struct {
    Ref roots[ROOT_COUNT], weak[WEAK_COUNT], pending;
    Ref loader_constant;
    bool is_loader_visited;
    ObjectLayout *layouts[LAYOUT_PHANTOM_REFERENCE + 1], *unloadable;
    AllocationBuffer buffer;
} vm;

static void visit_loader(RootVisitor *visit, void *context) {
    visit(&vm.unloadable->mirror, context);
    visit(&vm.loader_constant, context);
}

void embedder_visit_roots(RootSet set, RootVisitor *visit, void *context) {
    for (size_t i = 0; i < ROOT_COUNT; i++) visit(&vm.roots[i], context);
    visit(&vm.pending, context);
    if (set == ROOTS_STRONG) vm.is_loader_visited = false;
    if (set != ROOTS_STRONG) visit_loader(visit, context);
}

bool embedder_visit_live_loaders(WeakVisitor *find_live, RootVisitor *visit, void *context) {
    if (vm.is_loader_visited || !vm.unloadable->mirror || !find_live(vm.unloadable->mirror, context)) return false;
    vm.is_loader_visited = true;
    visit_loader(visit, context);
    return true;
}

void embedder_sweep_weak(bool young_only, WeakVisitor *visit, void *context) {
    for (size_t i = 0; i < WEAK_COUNT; i++) vm.weak[i] = vm.weak[i] ? visit(vm.weak[i], context) : 0;
    if (!young_only && !vm.is_loader_visited) vm.unloadable->mirror = vm.loader_constant = 0;
}

void embedder_collection_finished(bool young_only) {
    (void)young_only;
    vm.is_loader_visited = false;
}

Ref *embedder_pending_references(void) {
    return &vm.pending;
}

uint32_t embedder_reference_next_offset(void) {
    return offsetof(TestReference, next);
}

bool embedder_keeps_soft_reference(const Object *reference, size_t free_bytes) {
    (void)free_bytes;
    return ((const TestReference *)reference)->is_recent;
}

static void start(HeapOptions options) {
    static const uint32_t node_offsets[] = {8, 12, 16};
    static const uint32_t reference_offsets[] = {offsetof(TestReference, next)};
    static Arena arena = {.is_metadata = true};
    Error error;
    ck_assert(metadata_space_reserve(&error) && heap_reserve(&error) && heap_configure(&options, &error));
    for (unsigned kind = 0; kind < COUNT_OF(vm.layouts); kind++) {
        vm.layouts[kind] = ARENA_NEW(&arena, ObjectLayout);
        *vm.layouts[kind] = (ObjectLayout){.kind = (LayoutKind)kind, .instance_bytes = sizeof(Node)};
        if (kind < LAYOUT_SOFT_REFERENCE) continue;
        vm.layouts[kind]->reference_count = COUNT_OF(reference_offsets);
        vm.layouts[kind]->reference_offsets = reference_offsets;
    }
    vm.layouts[LAYOUT_INSTANCE]->reference_count = NODE_EDGES;
    vm.layouts[LAYOUT_INSTANCE]->reference_offsets = node_offsets;
    vm.layouts[LAYOUT_REFERENCE_ARRAY]->element_shift = 2;
    vm.unloadable = arena_copy(&arena, vm.layouts[LAYOUT_INSTANCE], sizeof(ObjectLayout));
    vm.unloadable->is_unloadable = true;
}

/* `length` counts an array's elements or a mirror's statics. Returns 0 when the heap is full. */
static Ref allocate(LayoutKind kind, uint32_t length) {
    const ObjectLayout *layout = vm.layouts[kind];
    size_t size_bytes = layout_is_array(layout) ? layout_array_bytes(layout, (int32_t)length)
                                                : align_up(layout->instance_bytes + length * sizeof(Ref), 8);
    Object *object = heap_allocate(&vm.buffer, kind, size_bytes);
    if (!object) object = heap_collect_and_allocate(&vm.buffer, kind, size_bytes);
    if (!object) return 0;
    CHECK(!object->layout && !((uint8_t *)object)[size_bytes - 1]);
    object->layout = metadata_id(layout);
    if (layout_is_array(layout)) ((Array *)object)->length = (int32_t)length;
    if (kind == LAYOUT_MIRROR) *(Mirror *)object = (Mirror){*object, (uint32_t)size_bytes, length, 0};
    return ref_encode(object);
}

static Node *node_at(Ref ref) {
    return (Node *)ref_decode(ref);
}

static TestReference *reference_at(size_t root) {
    return (TestReference *)ref_decode(vm.roots[root]);
}

static Ref new_node(uint32_t number) {
    Ref node = allocate(LAYOUT_INSTANCE, 0);
    if (node) node_at(node)->number = number;
    return node;
}

static void new_reference(size_t root, LayoutKind kind, size_t referent_root) {
    vm.roots[root] = allocate(kind, 0);
    barrier_store(&reference_at(root)->reference.referent, vm.roots[referent_root]);
}

static bool push_node(size_t root, uint32_t number) {
    Ref node = new_node(number);
    if (!node) return false;
    barrier_store(&node_at(node)->edges[0], vm.roots[root]);
    vm.roots[root] = node;
    return true;
}

static void collect_fully(bool clear_soft_references) {
    heap_retire_buffer(&vm.buffer);
    heap_collect_fully(clear_soft_references);
}

static void collect_nursery(void) {
    uint64_t count = heap_statistics().collections[COLLECTION_STICKY].count;
    while (heap_statistics().collections[COLLECTION_STICKY].count == count)
        CHECK(allocate(LAYOUT_PRIMITIVE_ARRAY, 1000));
}

/* Makes the old space large enough for concurrent marking, and starts one. */
static void start_marking(size_t ballast_root) {
    vm.roots[ballast_root] = allocate(LAYOUT_REFERENCE_ARRAY, 3 * MIB);
    heap_retire_buffer(&vm.buffer);
    heap_collect_partially(CAUSE_BACKGROUND);
    CHECK(heap_is_marking());
}

static void finish_marking(void) {
    heap_retire_buffer(&vm.buffer);
    while (heap_is_marking()) {
        if (!heap_mark_a_while()) heap_try_to_finish_marking();
    }
}

static void collect(bool fully) {
    fully ? collect_fully(false) : collect_nursery();
}

static size_t take_pending(void) {
    size_t count = 0;
    for (; vm.pending; count++) {
        ReferenceObject *reference = (ReferenceObject *)ref_decode(vm.pending);
        vm.pending = reference->discovered;
        reference->discovered = 0;
    }
    return count;
}

/* The random graph. Each object's lock word is its number in a model that the collector never sees. */

enum { GRAPH_STEPS = 40000, LONGEST_ARRAY = 400 };

static struct {
    uint32_t *edges[GRAPH_STEPS + 1], edge_counts[GRAPH_STEPS + 1], roots[ROOT_COUNT], count;
    Ref seen_at[GRAPH_STEPS + 1];
    Arena arena;
    unsigned seed;
} model;

static uint32_t random_below(uint32_t limit) {
    return (uint32_t)rand_r(&model.seed) % limit;
}

static Ref *edges_of(Ref ref) {
    Object *object = ref_decode(ref);
    switch (object_layout(object)->kind) {
    case LAYOUT_INSTANCE: return ((Node *)object)->edges;
    case LAYOUT_MIRROR: return (Ref *)((Node *)object + 1);
    default: return (Ref *)((Array *)object)->elements;
    }
}

static void compare_with_model(void) {
    typedef struct {
        Ref ref;
        uint32_t number;
    } Pair;
    VECTOR(Pair) stack = {0};
    memset(model.seen_at, 0, sizeof model.seen_at);
    for (size_t i = 0; i < ROOT_COUNT; i++) VECTOR_PUSH(&stack, (Pair){vm.roots[i], model.roots[i]});
    while (stack.count) {
        Pair pair = stack.items[--stack.count];
        CHECK(pair.number == (pair.ref ? ref_decode(pair.ref)->lock_word : 0));
        if (model.seen_at[pair.number] == pair.ref) continue;
        CHECK(!model.seen_at[pair.number]);
        model.seen_at[pair.number] = pair.ref;
        for (uint32_t i = 0; i < model.edge_counts[pair.number]; i++) {
            VECTOR_PUSH(&stack, (Pair){edges_of(pair.ref)[i], model.edges[pair.number][i]});
        }
    }
    VECTOR_FREE(&stack);
}

static void add_random_object(uint32_t root) {
    static const LayoutKind kinds[] = {LAYOUT_INSTANCE, LAYOUT_INSTANCE,        LAYOUT_INSTANCE,
                                       LAYOUT_MIRROR,   LAYOUT_REFERENCE_ARRAY, LAYOUT_PRIMITIVE_ARRAY};
    LayoutKind kind = kinds[random_below(COUNT_OF(kinds))];
    uint32_t length = kind == LAYOUT_INSTANCE ? 0 : random_below(random_below(8) ? 8 : LONGEST_ARRAY);
    if (kind == LAYOUT_PRIMITIVE_ARRAY) length *= random_below(100) ? 500 : 8000;
    vm.roots[root] = allocate(kind, length);
    CHECK(vm.roots[root]);
    uint32_t number = model.roots[root] = ref_decode(vm.roots[root])->lock_word = ++model.count;
    model.edge_counts[number] = kind == LAYOUT_INSTANCE ? NODE_EDGES : kind == LAYOUT_PRIMITIVE_ARRAY ? 0 : length;
    model.edges[number] = ARENA_ARRAY(&model.arena, uint32_t, model.edge_counts[number]);
}

static void mutate_graph(uint32_t steps) {
    for (uint32_t step = 0; step < steps; step++) {
        if (step % 800 == 799) collect(step % 4000 == 3999);
        if (heap_is_marking() && !random_below(8)) heap_mark_a_while();
        uint32_t target = 1 + random_below(ROOT_COUNT - 1);
        if (random_below(2)) add_random_object(target);
        uint32_t source = random_below(4) ? random_below(ROOT_COUNT) : 0;
        uint32_t number = model.roots[source];
        if (!model.edge_counts[number]) continue;
        uint32_t edge = random_below(model.edge_counts[number]);
        if (random_below(4)) {
            barrier_store(&edges_of(vm.roots[source])[edge], vm.roots[target]);
            model.edges[number][edge] = model.roots[target];
        } else {
            vm.roots[target] = edges_of(vm.roots[source])[edge];
            model.roots[target] = model.edges[number][edge];
        }
        if (!random_below(500)) compare_with_model();
    }
    compare_with_model();
}

START_TEST(a_random_graph_matches_its_model) {
    start((HeapOptions){.maximum_bytes = _i % 2 ? 16 * MIB : 0, .check = true, .stress = _i >= 2, .stress_period = 20});
    model.seed = (unsigned)_i;
    while (model.edge_counts[model.roots[0]] < LONGEST_ARRAY / 2) add_random_object(0);
    for (int image = 0; image < 3; image++) {
        mutate_graph(GRAPH_STEPS / 4);
        ck_assert_uint_gt(heap_statistics().collections[COLLECTION_STICKY].count, 0);
        heap_retire_buffer(&vm.buffer);
        heap_freeze_image(&vm.roots[5], 3);
        ck_assert(heap_is_in_image(vm.roots[0]));
        ck_assert_uint_eq(heap_statistics().used_bytes, 0);
    }
    mutate_graph(GRAPH_STEPS / 8);
    heap_retire_buffer(&vm.buffer);
    heap_pack_zygote_space();
    ck_assert_uint_gt(heap_space(SPACE_ZYGOTE).used_bytes, 0);
    ck_assert_uint_eq(heap_statistics().used_bytes, 0);
    mutate_graph(GRAPH_STEPS / 4);
}
END_TEST

static bool is_resident(Ref ref) {
    unsigned char state = 0;
    CHECK(mincore(ref_decode(ref), PAGE_BYTES, &state) == 0);
    return state & 1;
}

START_TEST(large_objects_stay_in_place_and_go_back_to_the_kernel) {
    start((HeapOptions){.check = true});
    ck_assert(allocate(LAYOUT_PRIMITIVE_ARRAY, LARGE_OBJECT_BYTES - sizeof(Array) - OBJECT_ALIGNMENT));
    ck_assert_uint_eq(heap_space(SPACE_LARGE_OBJECT).used_bytes, 0);
    Ref kept = vm.roots[0] = allocate(LAYOUT_PRIMITIVE_ARRAY, LARGE_OBJECT_BYTES - sizeof(Array));
    Ref dropped = vm.weak[0] = allocate(LAYOUT_PRIMITIVE_ARRAY, 100 * KIB);
    ((Array *)ref_decode(dropped))->elements[5] = 1;
    collect_nursery();
    ck_assert_uint_eq(vm.weak[0], 0);
    ck_assert_uint_eq(heap_space(SPACE_LARGE_OBJECT).used_bytes, LARGE_OBJECT_BYTES);
    ck_assert_uint_eq(allocate(LAYOUT_PRIMITIVE_ARRAY, 100 * KIB), dropped);
    ck_assert_uint_eq(((Array *)ref_decode(dropped))->elements[5], 0);
    collect_fully(false);
    ck_assert_uint_eq(vm.roots[0], kept);
    ck_assert(is_resident(kept) && !is_resident(dropped));
}
END_TEST

START_TEST(concurrent_marking_sees_what_the_app_does_meanwhile) {
    enum { BALLAST, HOLDER, REFERENT, RESCUED, CLEARED, DYING };
    start((HeapOptions){.check = true});
    vm.roots[HOLDER] = new_node(0);
    for (size_t root = RESCUED; root <= DYING; root++) {
        vm.roots[REFERENT] = new_node((uint32_t)root);
        new_reference(root, LAYOUT_WEAK_REFERENCE, REFERENT);
        barrier_store(&node_at(vm.roots[HOLDER])->edges[root - RESCUED], vm.roots[REFERENT]);
    }
    vm.roots[REFERENT] = 0;
    collect_fully(false);
    for (size_t i = 0; i < NODE_EDGES; i++) barrier_store(&edges_of(vm.roots[HOLDER])[i], 0);
    start_marking(BALLAST);
    while (heap_mark_a_while()) continue;
    Ref *element = edges_of(vm.roots[BALLAST]) + MIB;
    barrier_store(element, reference_at(RESCUED)->reference.referent);
    reference_at(CLEARED)->reference.referent = 0;
    collect_nursery();
    finish_marking();
    ck_assert_uint_eq(vm.pending, vm.roots[DYING]);
    ck_assert_uint_eq(take_pending(), 1);
    ck_assert_uint_eq(reference_at(RESCUED)->reference.referent, *element);
    ck_assert_uint_eq(node_at(*element)->number, RESCUED);
}
END_TEST

/* Each node is only weakly held when marking starts, and is then stored in an array that has been traced. */
START_TEST(concurrent_marking_reads_the_cards_of_an_array_again) {
    enum { BALLAST, WEAK, NODE, STRIDE = 1001, NODE_COUNT = 300 };
    start((HeapOptions){.check = true});
    vm.roots[WEAK] = allocate(LAYOUT_REFERENCE_ARRAY, NODE_COUNT);
    vm.roots[BALLAST] = allocate(LAYOUT_REFERENCE_ARRAY, NODE_COUNT);
    for (uint32_t i = 0; i < NODE_COUNT; i++) {
        vm.roots[NODE] = new_node(i);
        barrier_store(&edges_of(vm.roots[BALLAST])[i], vm.roots[NODE]);
        new_reference(NODE + 1, LAYOUT_WEAK_REFERENCE, NODE);
        barrier_store(&edges_of(vm.roots[WEAK])[i], vm.roots[NODE + 1]);
    }
    vm.roots[NODE] = 0;
    collect_fully(false);
    start_marking(BALLAST);
    for (size_t i = 0; i < NODE_COUNT; i++) {
        if (i % 100 == 0)
            while (heap_mark_a_while()) continue;
        const ReferenceObject *weak = (ReferenceObject *)ref_decode(edges_of(vm.roots[WEAK])[i]);
        barrier_store(&edges_of(vm.roots[BALLAST])[i * STRIDE], weak->referent);
        if (i % 150 == 0) collect_nursery();
    }
    finish_marking();
    ck_assert_uint_eq(take_pending(), 0);
    for (size_t i = 0; i < NODE_COUNT; i++)
        ck_assert_uint_eq(node_at(edges_of(vm.roots[BALLAST])[i * STRIDE])->number, i);
}
END_TEST

START_TEST(a_growing_old_space_has_its_pages_supplied_and_trimmed) {
    start((HeapOptions){.initial_bytes = 256 * MIB});
    while (!heap_wants_pages()) ck_assert(push_node(0, 0) && heap_space(SPACE_OLD).used_bytes < 64 * MIB);
    PageRun pages = heap_next_pages_to_supply();
    HeapSpace old = heap_space(SPACE_OLD);
    ck_assert_uint_ge((uintptr_t)pages.start, old.start + old.used_bytes);
    heap_supply_pages(pages);
    unsigned char is_resident = 0;
    ck_assert(mincore(pages.start, PAGE_BYTES, &is_resident) == 0 && is_resident & 1);
    vm.roots[0] = 0;
    collect_fully(false);
    ck_assert(mincore(pages.start, PAGE_BYTES, &is_resident) == 0 && !(is_resident & 1));
    ck_assert_uint_eq(heap_next_pages_to_supply().size_bytes, 0);
}
END_TEST

START_TEST(a_dirty_card_keeps_no_referent_from_concurrent_marking) {
    enum { BALLAST, REFERENT, EARLY, LATE };
    start((HeapOptions){.check = true});
    vm.roots[REFERENT] = new_node(1);
    new_reference(EARLY, LAYOUT_WEAK_REFERENCE, REFERENT);
    vm.roots[LATE] = allocate(LAYOUT_WEAK_REFERENCE, 0);
    collect_fully(false);
    Ref referent = vm.roots[REFERENT];
    vm.roots[REFERENT] = 0;
    start_marking(BALLAST);
    while (heap_mark_a_while()) continue;
    barrier_mark(&reference_at(EARLY)->reference.referent);
    barrier_store(&reference_at(LATE)->reference.referent, referent);
    finish_marking();
    ck_assert_uint_eq(take_pending(), 2);
    ck_assert(!reference_at(EARLY)->reference.referent && !reference_at(LATE)->reference.referent);
}
END_TEST

START_TEST(gaps_are_filled_again_and_compacted_when_they_are_too_small) {
    enum { LIST, NEWCOMER, CHAIN, NODE_COUNT = 1500000 };
    start((HeapOptions){0});
    for (uint32_t i = 0; i < NODE_COUNT; i++) CHECK(push_node(LIST, i));
    collect_fully(false);
    Ref highest = 0;
    for (Node *node = node_at(vm.roots[LIST]); node; node = node_at(node->edges[0])) {
        highest = MAX(highest, ref_encode(&node->object));
        for (int i = 0; i < 3 && node->edges[0]; i++) barrier_store(&node->edges[0], node_at(node->edges[0])->edges[0]);
    }
    vm.weak[0] = highest;
    heap_collect_partially(CAUSE_BACKGROUND);
    finish_marking();
    ck_assert_uint_eq(heap_statistics().used_bytes, NODE_COUNT / 4 * sizeof(Node));
    vm.roots[NEWCOMER] = new_node(1);
    while (heap_is_young(vm.roots[NEWCOMER])) collect_nursery();
    ck_assert_uint_lt(vm.roots[NEWCOMER], highest);
    ck_assert_uint_eq(vm.weak[0], highest);

    for (int i = 0; i < 200000 && vm.weak[0] == highest; i++) {
        Ref link = allocate(LAYOUT_REFERENCE_ARRAY, 250);
        barrier_store(edges_of(link), vm.roots[CHAIN]);
        vm.roots[CHAIN] = link;
    }
    ck_assert(vm.weak[0] && vm.weak[0] < highest);
    ck_assert_uint_eq(heap_statistics().collections[COLLECTION_FULL].count, 1);
}
END_TEST

START_TEST(a_big_array_finds_a_gap_behind_much_live_data) {
    enum { BEFORE, DROPPED, AFTER };
    start((HeapOptions){.check = true});
    vm.roots[BEFORE] = allocate(LAYOUT_REFERENCE_ARRAY, 8 * MIB);
    vm.roots[DROPPED] = allocate(LAYOUT_REFERENCE_ARRAY, MIB);
    vm.roots[AFTER] = allocate(LAYOUT_REFERENCE_ARRAY, MIB);
    collect_fully(false);
    Ref gap = vm.roots[DROPPED];
    vm.roots[DROPPED] = 0;
    heap_collect_partially(CAUSE_BACKGROUND);
    finish_marking();
    ck_assert_uint_eq(allocate(LAYOUT_REFERENCE_ARRAY, MIB), gap);
}
END_TEST

START_TEST(a_full_collection_frees_the_zygote_space_without_writing_to_it) {
    start((HeapOptions){.check = true});
    for (uint32_t i = 0; i < 2000; i++) ck_assert(push_node(i % 2, i));
    heap_retire_buffer(&vm.buffer);
    heap_pack_zygote_space();
    HeapSpace zygote = heap_space(SPACE_ZYGOTE);
    ck_assert_uint_eq(zygote.used_bytes, 2000 * sizeof(Node));
    ck_assert_int_eq(mprotect((void *)zygote.start, zygote.end - zygote.start, PROT_READ), 0);
    vm.weak[0] = vm.roots[1];
    vm.roots[1] = 0;
    heap_collect_partially(CAUSE_EXPLICIT);
    ck_assert(vm.weak[0]);
    collect_fully(false);
    ck_assert(!vm.weak[0]);
    ck_assert_uint_eq(heap_space(SPACE_ZYGOTE).used_bytes, 1000 * sizeof(Node));
}
END_TEST

START_TEST(stress_moves_even_old_objects) {
    start((HeapOptions){.stress = true, .check = true});
    vm.roots[0] = new_node(7);
    for (int i = 0; i < 6; i++) {
        Ref before = vm.roots[0];
        collect(i >= 2);
        ck_assert_uint_ne(vm.roots[0], before);
        ck_assert_uint_eq(node_at(vm.roots[0])->number, 7);
    }
}
END_TEST

START_TEST(the_check_finds_a_missing_barrier) {
    start((HeapOptions){.check = true});
    vm.roots[0] = new_node(1);
    collect_fully(false);
    Ref young = new_node(2);
    node_at(vm.roots[0])->edges[0] = young;
    close(STDERR_FILENO);
    collect_nursery();
}
END_TEST

START_TEST(references_are_settled_in_order_of_strength) {
    enum { REFERENT, WEAK, FINAL, PHANTOM, KEPT, WEAK_TO_KEPT };
    start((HeapOptions){.check = true});
    vm.roots[REFERENT] = vm.weak[0] = new_node(5);
    vm.roots[KEPT] = new_node(6);
    new_reference(WEAK, LAYOUT_WEAK_REFERENCE, REFERENT);
    new_reference(FINAL, LAYOUT_FINAL_REFERENCE, REFERENT);
    new_reference(PHANTOM, LAYOUT_PHANTOM_REFERENCE, REFERENT);
    new_reference(WEAK_TO_KEPT, LAYOUT_WEAK_REFERENCE, KEPT);
    vm.roots[REFERENT] = 0;
    collect(_i);
    ck_assert_uint_eq(take_pending(), 2);
    ck_assert_uint_eq(reference_at(WEAK)->reference.referent, 0);
    ck_assert_uint_eq(reference_at(WEAK_TO_KEPT)->reference.referent, vm.roots[KEPT]);
    ck_assert_uint_eq(reference_at(FINAL)->reference.referent, vm.weak[0]);
    ck_assert_uint_eq(reference_at(PHANTOM)->reference.referent, vm.weak[0]);
    if (_i) collect_fully(false); /* a queued FinalReference holds its referent, and is not queued again */
    ck_assert_uint_eq(node_at(vm.weak[0])->number, 5);
    reference_at(FINAL)->reference.referent = 0;
    collect(_i);
    ck_assert_uint_eq(vm.pending, vm.roots[PHANTOM]);
    ck_assert_uint_eq(take_pending(), 1);
    ck_assert_uint_eq(reference_at(PHANTOM)->reference.referent | vm.weak[0], 0);
}
END_TEST

START_TEST(soft_references_go_by_age_and_then_by_need) {
    start((HeapOptions){.maximum_bytes = 16 * MIB, .check = true});
    for (size_t root = 1; root <= 2; root++) {
        vm.roots[0] = allocate(LAYOUT_PRIMITIVE_ARRAY, 6 * MIB);
        new_reference(root, LAYOUT_SOFT_REFERENCE, 0);
    }
    vm.roots[0] = 0;
    reference_at(1)->is_recent = true;
    collect_fully(false);
    ck_assert(reference_at(1)->reference.referent && !reference_at(2)->reference.referent);
    ck_assert(allocate(LAYOUT_PRIMITIVE_ARRAY, 12 * MIB));
    ck_assert_uint_eq(reference_at(1)->reference.referent, 0);
    ck_assert_uint_eq(take_pending(), 2);
}
END_TEST

START_TEST(an_instance_keeps_its_loader) {
    start((HeapOptions){.check = true});
    vm.unloadable->mirror = allocate(LAYOUT_MIRROR, 0);
    vm.loader_constant = new_node(9);
    vm.roots[0] = new_node(0);
    node_at(vm.roots[0])->object.layout = metadata_id(vm.unloadable);
    collect_fully(false);
    ck_assert_uint_eq(node_at(vm.loader_constant)->number, 9);
    vm.roots[0] = 0;
    collect_fully(false);
    ck_assert_uint_eq(heap_statistics().used_bytes, 0);
}
END_TEST

START_TEST(a_full_heap_fails_promptly_and_recovers) {
    start((HeapOptions){.maximum_bytes = 32 * MIB});
    for (int round = 1; round <= 2; round++) {
        uint32_t count = 0;
        while (count < 32 * MIB / sizeof(Node) && push_node(0, count) && allocate(LAYOUT_PRIMITIVE_ARRAY, 50)) count++;
        ck_assert_uint_gt(count * sizeof(Node), 30 * MIB);
        ck_assert_uint_lt(count * sizeof(Node), 32 * MIB);
        ck_assert_uint_lt(heap_statistics().collections[COLLECTION_FULL].count, 12 * (uint64_t)round);
        ck_assert(allocate(LAYOUT_PRIMITIVE_ARRAY, 100 * KIB)); /* for the handler */
        vm.roots[0] = 0;
    }
    ck_assert(!allocate(LAYOUT_PRIMITIVE_ARRAY, INT32_MAX));
}
END_TEST

START_TEST(the_largest_heap_reaches_its_last_gigabyte) {
    Error error;
    start((HeapOptions){.maximum_bytes = 31 * GIB, .initial_bytes = 31 * GIB});
    ck_assert(heap_configure(&(HeapOptions){.maximum_bytes = 64 * GIB, .initial_bytes = 31 * GIB}, &error));
    ck_assert_uint_eq(heap_statistics().maximum_bytes, 31 * GIB);
    ck_assert(!heap_configure(&(HeapOptions){.initial_bytes = 32 * GIB}, &error));
    ck_assert(!heap_configure(&(HeapOptions){.maximum_bytes = GIB, .initial_bytes = 2 * GIB}, &error));
    for (size_t i = 1; i <= 15; i++) {
        vm.roots[i] = allocate(LAYOUT_PRIMITIVE_ARRAY, INT32_MAX); /* left untouched */
        ck_assert(vm.roots[i]);
    }
    ck_assert(!allocate(LAYOUT_PRIMITIVE_ARRAY, INT32_MAX));
    vm.roots[0] = allocate(LAYOUT_REFERENCE_ARRAY, MIB);
    ck_assert_uint_gt(heap_statistics().used_bytes, 30 * GIB);
    Ref node = new_node(3);
    barrier_store(&edges_of(vm.roots[0])[MIB - 1], node);
    for (int i = 0; i < 3; i++) {
        collect(i == 2);
        ck_assert_uint_eq(node_at(edges_of(vm.roots[0])[MIB - 1])->number, 3);
    }
}
END_TEST

static void write_image(int descriptor, uint32_t node_count) {
    for (uint32_t i = 0; i < node_count; i++) CHECK(push_node(0, i));
    heap_retire_buffer(&vm.buffer);
    Bytes image = heap_freeze_image(vm.roots, 1);
    CHECK(file_write_all(descriptor, image.bytes, image.size) && file_write_all(descriptor, vm.roots, sizeof(Ref)));
    _exit(0);
}

START_TEST(collecting_writes_only_the_image_pages_that_the_app_wrote) {
    enum { NODE_COUNT = 10000 };
    start((HeapOptions){.check = true});
    AUTO_CLOSE int descriptor = memfd_create("image", 0);
    pid_t writer = fork();
    if (!writer) write_image(descriptor, NODE_COUNT);
    ck_assert_int_eq(waitpid(writer, NULL, 0), writer);
    size_t size_bytes = (size_t)lseek(descriptor, 0, SEEK_END) - sizeof(Ref);
    ck_assert_int_eq(pread(descriptor, vm.roots, sizeof(Ref), (off_t)size_bytes), sizeof(Ref));
    Error error;
    ck_assert(!heap_map_image(descriptor, 0, size_bytes - PAGE_BYTES, &error));
    ck_assert(heap_map_image(descriptor, 0, size_bytes, &error));
    heap_prefault(64 * KIB);

    /* The hot node is in the first page. A write to any other would now crash. */
    ck_assert_int_eq(mprotect((void *)(HEAP_BASE + PAGE_BYTES), size_bytes - PAGE_BYTES, PROT_READ), 0);
    Node *head = node_at(vm.roots[0]);
    barrier_store(&head->edges[1], new_node(77));
    for (int i = 0; i < 6; i++) {
        collect(i % 4 == 3);
        ck_assert_uint_eq(node_at(head->edges[1])->number, 77);
    }
    uint32_t count = 0;
    for (const Node *node = head; node; node = node_at(node->edges[0])) count++;
    ck_assert_uint_eq(count, NODE_COUNT);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_random_graph_matches_its_model, 0, 4);
    tcase_add_test(tests, large_objects_stay_in_place_and_go_back_to_the_kernel);
    tcase_add_test(tests, concurrent_marking_sees_what_the_app_does_meanwhile);
    tcase_add_test(tests, concurrent_marking_reads_the_cards_of_an_array_again);
    tcase_add_test(tests, a_growing_old_space_has_its_pages_supplied_and_trimmed);
    tcase_add_test(tests, a_dirty_card_keeps_no_referent_from_concurrent_marking);
    tcase_add_test(tests, gaps_are_filled_again_and_compacted_when_they_are_too_small);
    tcase_add_test(tests, a_big_array_finds_a_gap_behind_much_live_data);
    tcase_add_test(tests, a_full_collection_frees_the_zygote_space_without_writing_to_it);
    tcase_add_test(tests, stress_moves_even_old_objects);
    tcase_add_test_raise_signal(tests, the_check_finds_a_missing_barrier, SIGABRT);
    tcase_add_loop_test(tests, references_are_settled_in_order_of_strength, 0, 2);
    tcase_add_test(tests, soft_references_go_by_age_and_then_by_need);
    tcase_add_test(tests, an_instance_keeps_its_loader);
    tcase_add_test(tests, a_full_heap_fails_promptly_and_recovers);
    tcase_add_test(tests, the_largest_heap_reaches_its_last_gigabyte);
    tcase_add_test(tests, collecting_writes_only_the_image_pages_that_the_app_wrote);
}
