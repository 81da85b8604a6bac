#include "gc/check.h"

#include "base/metadata_space.h"
#include "gc/cards.h"
#include "gc/large.h"

typedef struct {
    const char *moment;
    const Space *space; /* NULL among the roots */
    const Object *holder;
} Checker;

static NO_RETURN void fail(const Checker *checker, const char *fault, const Ref *slot) {
    const Object *holder = checker->holder;
    fatal("heap check %s: %s: slot %p holds %p, in object %p with layout %p", checker->moment, fault,
          (const void *)slot, slot ? (void *)ref_decode(*slot) : NULL, (const void *)holder,
          holder ? (void *)object_layout(holder) : NULL);
}

static bool looks_like_object(const Space *space, const Object *object) {
    const ObjectLayout *layout = object_layout(object);
    bool is_metadata =
        (uintptr_t)layout - METADATA_BASE < metadata_space_used_bytes() || metadata_is_in_app_image(layout);
    if (!is_metadata || object->layout % 4 != 0) return false;
    if (layout->kind > LAYOUT_PHANTOM_REFERENCE) return false;
    size_t size_bytes = object_size_bytes(object);
    return size_bytes >= sizeof(Object) && size_bytes % OBJECT_ALIGNMENT == 0 &&
           size_bytes <= (size_t)(space->top - (const uint8_t *)object);
}

static bool is_object(const Object *object) {
    if (spaces_is_large(ref_encode(object))) {
        return large_is_in_use(object) && looks_like_object(&(Space){.top = HEAP_END}, object);
    }
    const Space *all[] = {&spaces.image,    &spaces.old,    &spaces.eden,
                          &spaces.survivor, &spaces.zygote, &spaces.app_image};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!space_contains(all[i], object)) continue;
        return !(all[i]->gap_bytes && bitmap_test(GAPS, word_index(object))) && looks_like_object(all[i], object);
    }
    return false;
}

static void check_slot(Ref *slot, void *context) {
    const Checker *checker = context;
    if (!*slot) return;
    if (!is_object(ref_decode_nonnull(*slot))) fail(checker, "a reference leads to no object", slot);
    if (!checker->space || !checker->space->object_starts) return;
    uint8_t needed = cards_state_for(slot);
    if (needed && !(*card_of(slot) & (needed | CARD_DIRTY))) fail(checker, "a store did not mark its card", slot);
}

static void check_space(const char *moment, const Space *space) {
    size_t used_bytes = 0;
    SPACE_FOR_EACH (object, space) {
        Checker checker = {moment, space, object};
        if (!looks_like_object(space, object)) fail(&checker, "an object's header is damaged", NULL);
        size_t last_card = card_index((uint8_t *)object + object_size_bytes(object) - 1);
        if (space->object_starts && card_start(last_card) >= (uint8_t *)object &&
            space->object_starts[last_card] != ref_encode(object)) {
            fail(&checker, "an object's start is not recorded", NULL);
        }
        slots_visit_all(object, EVERY_SLOT, check_slot, &checker);
        used_bytes += object_size_bytes(object);
    }
    if (used_bytes != space_used_bytes(space))
        fail(&(Checker){.moment = moment}, "a space's gaps are miscounted", NULL);
}

void check_heap(const char *moment, bool includes_image) {
    embedder_visit_roots(ROOTS_ALL, check_slot, &(Checker){.moment = moment});
    if (includes_image) check_space(moment, &spaces.image);
    if (includes_image) check_space(moment, &spaces.app_image);
    check_space(moment, &spaces.zygote);
    check_space(moment, &spaces.survivor);
    check_space(moment, &spaces.old);
}
