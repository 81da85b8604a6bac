#include "gc/image.h"

#include "gc/forwarding.h"
#include "gc/heap.h"
#include "gc/slots.h"
#include "gc/spaces.h"

#include <sys/mman.h>
#include <unistd.h>

/* It lies where null points. The first words are zero, so reading through null finds no layout. */
typedef struct {
    uint64_t unused[7];
    uint64_t objects_end; /* as an offset from HEAP_BASE */
} ImageHeader;

#define HEADER ((ImageHeader *)HEAP_BASE)

static size_t image_bytes_for(size_t objects_end) {
    return align_up(objects_end + (objects_end / CARD_BYTES + 1) * sizeof(Ref), PAGE_BYTES);
}

static void adopt_image(size_t objects_end) {
    uint8_t *top = (uint8_t *)(HEAP_BASE + objects_end);
    spaces.image = (Space){.start = (uint8_t *)(HEADER + 1), .top = top, .object_starts = (Ref *)top};
    spaces_lay_out(image_bytes_for(objects_end));
}

static void append_object(Object *object) {
    if (!space_contains(&spaces.old, object) || forwarding_find(object)) return;
    size_t size_bytes = object_size_bytes(object);
    forwarding_copy(object, space_take(&spaces.image, size_bytes), size_bytes);
}

static Ref find_appended(Ref ref, void *context) {
    (void)context;
    Object *object = ref_decode_nonnull(ref);
    return space_contains(&spaces.old, object) ? forwarding_find(object) : ref;
}

static void update_slot(Ref *slot, void *context) {
    Ref appended = find_appended(*slot, context);
    if (appended != *slot) *slot = appended;
}

Bytes image_absorb_old_space(const Ref *hot, size_t hot_count) {
    Space *image = &spaces.image;
    if (!image->object_starts) image->start = image->top = (uint8_t *)(HEADER + 1);
    size_t objects_end = sizeof(ImageHeader) + space_used_bytes(image) + space_used_bytes(&spaces.old);
    size_t size_bytes = image_bytes_for(objects_end);
    CHECK(size_bytes <= IMAGE_LIMIT_BYTES);

    for (size_t i = 0; i < hot_count; i++) append_object(ref_decode_nonnull(hot[i]));
    for (uint8_t *at = spaces.old.start; at < spaces.old.top;) {
        append_object((Object *)at);
        at += object_size_bytes(ref_decode_nonnull(forwarding_find((Object *)at)));
    }
    embedder_sweep_weak(false, find_appended, NULL);
    embedder_visit_roots(ROOTS_ALL, update_slot, NULL);
    SPACE_FOR_EACH (object, image) slots_visit_all(object, EVERY_SLOT, update_slot, NULL);

    /* Objects now cover the start of eden, and nothing beyond them is needed: cards and marks start clean. */
    uint8_t *end = (uint8_t *)(HEAP_BASE + size_bytes);
    ASAN_UNPOISON_MEMORY_REGION(image->top, (size_t)(end - image->top));
    memset(image->top, 0, (size_t)(end - image->top));
    pages_release(MAX(end, spaces.nursery_base), (void *)(MARKS_BASE + MARKS_BYTES));
    HEADER->objects_end = objects_end;
    adopt_image(objects_end);
    image->object_starts[0] = ref_encode((Object *)image->start);
    SPACE_FOR_EACH (object, image) space_record_object(image, (uint8_t *)object, object_size_bytes(object));
    return (Bytes){(const uint8_t *)HEAP_BASE, size_bytes};
}

bool heap_map_image(int descriptor, size_t offset_bytes, size_t size_bytes, Error *error) {
    CHECK(spaces_used_bytes() == 0);
    /* Reading the header from the file leaves the mapping without page tables, which a fork would have to copy. */
    ImageHeader header;
    if (pread(descriptor, &header, sizeof header, (off_t)offset_bytes) != (ssize_t)sizeof header ||
        size_bytes > IMAGE_LIMIT_BYTES || header.objects_end < sizeof header || header.objects_end > size_bytes ||
        image_bytes_for(header.objects_end) != size_bytes) {
        return error_set(error, "the heap image is damaged");
    }
    int flags = MAP_PRIVATE | MAP_FIXED;
    if (mmap(HEADER, size_bytes, PROT_READ | PROT_WRITE, flags, descriptor, (off_t)offset_bytes) == MAP_FAILED) {
        return error_set_errno(error, "cannot map the heap image");
    }
    adopt_image(header.objects_end);
    return true;
}
