#include "gc/image.h"

#include "base/arena.h"
#include "base/file.h"
#include "gc/cards.h"
#include "gc/forwarding.h"
#include "gc/heap.h"
#include "gc/large.h"

#include <sys/mman.h>
#include <unistd.h>

/* It lies where null points. */
typedef struct {
    uint8_t zeros[NULL_OBJECT_BYTES];
    uint64_t objects_end; /* as an offset from HEAP_BASE */
} ImageHeader;

#define HEADER ((ImageHeader *)HEAP_BASE)
#define APP_IMAGE_RESERVED_BYTES (16 * MIB)

static size_t image_bytes_for(size_t objects_end) {
    return align_up(objects_end + (objects_end / CARD_BYTES + 1) * sizeof(Ref), PAGE_BYTES);
}

static void adopt_image(size_t objects_end) {
    uint8_t *top = (uint8_t *)(HEAP_BASE + objects_end);
    spaces.image = (Space){.start = (uint8_t *)(HEADER + 1), .top = top, .object_starts = (Ref *)top};
    spaces_lay_out(image_bytes_for(objects_end) + APP_IMAGE_RESERVED_BYTES);
    spaces.app_image.start = spaces.app_image.top -= APP_IMAGE_RESERVED_BYTES;
}

static bool is_own(const Object *object) {
    return space_contains(&spaces.old, object) || spaces_is_large(ref_encode(object));
}

static void append_object(Object *object, void *space) {
    if (!is_own(object) || forwarding_find(object)) return;
    size_t size_bytes = object_size_bytes(object);
    forwarding_copy(object, space_take(space, size_bytes), size_bytes);
}

static Ref find_appended(Ref ref, void *context) {
    (void)context;
    Object *object = ref_decode_nonnull(ref);
    return is_own(object) ? forwarding_find(object) : ref;
}

static void update_slot(Ref *slot, void *context) {
    Ref appended = find_appended(*slot, context);
    if (appended != *slot) *slot = appended;
}

/* Moves what is left of the app's objects to the end of `space`, and updates the roots and that space's slots. */
static void append_rest(Space *space) {
    for (uint8_t *at = spaces.old.start; at < spaces.old.top;) {
        append_object((Object *)at, space);
        at += object_size_bytes(ref_decode_nonnull(forwarding_find((Object *)at)));
    }
    large_visit(append_object, space);
    embedder_sweep_weak(false, find_appended, NULL);
    embedder_visit_roots(ROOTS_ALL, update_slot, NULL);
    SPACE_FOR_EACH (object, space) slots_visit_all(object, EVERY_SLOT, update_slot, NULL);
}

/* Objects now cover the start of eden, and nothing beyond them is needed. */
static void clear_after(const Space *space, uint8_t *end) {
    ASAN_UNPOISON_MEMORY_REGION(space->top, (size_t)(end - space->top));
    memset(space->top, 0, (size_t)(end - space->top));
    large_discard();
    spaces_renew_own(end);
}

static void record_objects(const Space *space) {
    space->object_starts[card_index(space->start)] = ref_encode((Object *)space->start);
    SPACE_FOR_EACH (object, space) space_record_object(space, (uint8_t *)object, object_size_bytes(object));
}

Bytes image_absorb(const Ref *hot, size_t hot_count) {
    Space *image = &spaces.image;
    if (!image->object_starts) image->start = image->top = (uint8_t *)(HEADER + 1);
    CHECK(!spaces.zygote.object_starts);
    CHECK(image_bytes_for(sizeof(ImageHeader) + space_used_bytes(image) + spaces_used_bytes()) <=
          IMAGE_LIMIT_BYTES - APP_IMAGE_RESERVED_BYTES);
    for (size_t i = 0; i < hot_count; i++) append_object(ref_decode_nonnull(hot[i]), image);
    append_rest(image);

    size_t objects_end = HEADER->objects_end = (uintptr_t)image->top - HEAP_BASE;
    size_t size_bytes = image_bytes_for(objects_end);
    clear_after(image, (uint8_t *)(HEAP_BASE + size_bytes));
    table_release((void *)CARD_TABLE_BASE, 1, image);
    adopt_image(objects_end);
    record_objects(image);
    return (Bytes){(const uint8_t *)HEAP_BASE, size_bytes};
}

bool heap_fits_zygote_space(Error *error) {
    size_t size_bytes = image_bytes_for((uintptr_t)spaces.zygote.top - HEAP_BASE + spaces_used_bytes());
    return size_bytes <= IMAGE_LIMIT_BYTES ||
           error_set(error, "it keeps %zu MiB of objects, and a zygote has room for %zu", spaces_used_bytes() / MIB,
                     (spaces_used_bytes() - (size_bytes - IMAGE_LIMIT_BYTES)) / MIB);
}

void heap_move_zygote_space(int descriptor) {
    uint8_t *start = spaces.zygote.start;
    size_t size_bytes = (size_t)(spaces.nursery_base - start);
    if (!file_write_all(descriptor, start, size_bytes)) return;
    CHECK(mmap(start, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == start);
}

void image_add_zygote_space(void) {
    Space *zygote = &spaces.zygote;
    Error error;
    CHECK(heap_fits_zygote_space(&error));
    /* What has died since an earlier packing stays a gap, though the side tables are renewed. */
    SCOPED_ARENA(arena);
    uint64_t *gaps = GAPS + card_index(zygote->start);
    size_t gaps_bytes = zygote->gap_bytes ? (space_extent_bytes(zygote) / CARD_BYTES + 1) * sizeof *gaps : 0;
    const uint64_t *kept_gaps = arena_copy(&arena, gaps, gaps_bytes);
    append_rest(zygote);
    cards_visit(&spaces.image, CARD_DIRTY | CARD_REMEMBERED, false, update_slot, NULL);
    cards_visit(&spaces.app_image, CARD_DIRTY | CARD_REMEMBERED, false, update_slot, NULL);

    size_t card_count = card_index(zygote->top) - card_index(zygote->start) + 1;
    clear_after(zygote, (uint8_t *)align_up((uintptr_t)zygote->top + card_count * sizeof(Ref), PAGE_BYTES));
    if (gaps_bytes) memcpy(gaps, kept_gaps, gaps_bytes);
    memset(card_of(zygote->start), CARD_CLEAN, card_count);
    zygote->object_starts = (Ref *)zygote->top - card_index(zygote->start);
    record_objects(zygote);
    pages_set_apart(zygote->start, spaces.nursery_base, true);
}

bool heap_map_image(int descriptor, size_t offset_bytes, size_t size_bytes, Error *error) {
    CHECK(spaces_used_bytes() == 0);
    /* Reading the header from the file leaves the mapping without page tables, which a fork would have to copy. */
    ImageHeader header;
    if (pread(descriptor, &header, sizeof header, (off_t)offset_bytes) != (ssize_t)sizeof header ||
        size_bytes > IMAGE_LIMIT_BYTES - APP_IMAGE_RESERVED_BYTES || header.objects_end < sizeof header ||
        header.objects_end > size_bytes || image_bytes_for(header.objects_end) != size_bytes) {
        return error_set(error, "the heap image is damaged");
    }
    int flags = MAP_PRIVATE | MAP_FIXED;
    if (mmap(HEADER, size_bytes, PROT_READ | PROT_WRITE, flags, descriptor, (off_t)offset_bytes) == MAP_FAILED) {
        return error_set_errno(error, "cannot map the heap image");
    }
    adopt_image(header.objects_end);
    return true;
}

void heap_adopt_app_image(size_t object_bytes) {
    Space *space = &spaces.app_image;
    space->top = space->start + object_bytes;
    space->object_starts = (Ref *)space->top - card_index(space->start);
}

AllocationBuffer heap_begin_app_image(void) {
    uint8_t *start = spaces.app_image.start;
    size_t table_bytes = APP_IMAGE_RESERVED_BYTES / CARD_BYTES * sizeof(Ref);
    return (AllocationBuffer){.next = start, .end = start + APP_IMAGE_RESERVED_BYTES - table_bytes};
}

Bytes heap_freeze_app_image(const AllocationBuffer *buffer, size_t *object_bytes) {
    Space *space = &spaces.app_image;
    CHECK(spaces_used_bytes() == 0);
    *object_bytes = (size_t)(buffer->next - space->start);
    heap_adopt_app_image(*object_bytes);
    record_objects(space);
    return (Bytes){space->start, image_bytes_for(*object_bytes)};
}

bool heap_map_app_image(int descriptor, size_t offset_bytes, size_t object_bytes) {
    size_t size_bytes = image_bytes_for(object_bytes);
    bool is_mapped = object_bytes && size_bytes <= APP_IMAGE_RESERVED_BYTES &&
                     mmap(spaces.app_image.start, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                          descriptor, (off_t)offset_bytes) != MAP_FAILED;
    return is_mapped || !object_bytes;
}
