#include "cache/image_patches.h"

#include "base/memory.h"
#include "base/metadata_space.h"

#include <sys/mman.h>

#define WORDS ((uint32_t *)METADATA_BASE)

MetadataCopy metadata_copy_take(void) {
    size_t count = metadata_space_used_bytes() / sizeof *WORDS;
    MetadataCopy copy = {memory_allocate(count, sizeof *WORDS), memory_allocate(count, sizeof(bool)), count};
    memcpy(copy.words, WORDS, count * sizeof *WORDS);
    return copy;
}

void metadata_copy_mark_slots(MetadataCopy *copy, const void *slots, size_t size_bytes) {
    size_t first = ((uintptr_t)slots - METADATA_BASE) / sizeof *WORDS;
    if (first < copy->count) memset(copy->is_slot + first, true, align_up(size_bytes, sizeof *WORDS) / sizeof *WORDS);
}

/* `run` is the last, which is not in the list yet. */
static void note_page(ImagePatches *patches, PatchedRun *run, uint32_t offset_bytes) {
    uint32_t page = (uint32_t)align_down(offset_bytes, PAGE_BYTES);
    if (page > run->offset_bytes + run->size_bytes) {
        if (run->size_bytes) VECTOR_PUSH(&patches->runs, *run);
        run->offset_bytes = page;
    }
    run->size_bytes = page + (uint32_t)PAGE_BYTES - run->offset_bytes;
}

#define MOVE_TO_ARENA(arena, vector)                                                           \
    do {                                                                                       \
        AUTO_FREE void *items = (vector)->items;                                               \
        (vector)->items = arena_copy(arena, items, (vector)->count * sizeof *(vector)->items); \
        (vector)->capacity = (vector)->count;                                                  \
    } while (0)

ImagePatches image_patches_find(MetadataCopy *copy, Arena *arena) {
    ImagePatches patches = {0};
    PatchedRun run = {0};
    for (size_t i = 0; i < copy->count; i++) {
        if (copy->words[i] == WORDS[i]) continue;
        Patch patch = {(uint32_t)(i * sizeof *WORDS), copy->words[i], WORDS[i]};
        VECTOR_PUSH(copy->is_slot[i] ? &patches.of_slots : &patches.required, patch);
        note_page(&patches, &run, patch.offset_bytes);
    }
    if (run.size_bytes) VECTOR_PUSH(&patches.runs, run);
    free(copy->words);
    free(copy->is_slot);
    MOVE_TO_ARENA(arena, &patches.required);
    MOVE_TO_ARENA(arena, &patches.of_slots);
    MOVE_TO_ARENA(arena, &patches.runs);
    return patches;
}

static uint32_t *word_of(const Patch *patch) {
    return (uint32_t *)(METADATA_BASE + patch->offset_bytes);
}

/* Whether the bytes that the patch changes are as in `expected`. */
static bool holds(const Patch *patch, uint32_t expected) {
    uint32_t differences = *word_of(patch) ^ expected, changes = patch->before ^ patch->after;
    for (uint32_t byte = UINT8_MAX; differences && byte; byte <<= 8) {
        if (differences & byte && changes & byte) return false;
    }
    return true;
}

static void apply_if_unchanged(const Patch *patch) {
    if (holds(patch, patch->before)) *word_of(patch) ^= patch->before ^ patch->after;
}

void image_patches_prepare(const ImagePatches *patches) {
    /* One call copies a run of pages in half the time of a fault for each. */
    VECTOR_FOR_EACH (run, &patches->runs) {
        madvise((void *)(METADATA_BASE + run->offset_bytes), run->size_bytes, MADV_POPULATE_WRITE);
    }
}

bool image_patches_apply(const ImagePatches *patches) {
    VECTOR_FOR_EACH (patch, &patches->required) {
        if (!holds(patch, patch->before) && !holds(patch, patch->after)) return false;
    }
    VECTOR_FOR_EACH (patch, &patches->required) apply_if_unchanged(patch);
    VECTOR_FOR_EACH (patch, &patches->of_slots) apply_if_unchanged(patch);
    return true;
}
