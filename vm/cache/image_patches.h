/* What making an app image changed in the boot image's metadata, found by comparing it with a copy from before.
 *
 * A launch has run some Java by the time that it applies them, so a place may have been changed there too. That is
 * harmless in a slot, whose one possible meaning either side may have filled in. Anywhere else it is a conflict, unless
 * both made the same change. */
#pragma once

#include "base/reader.h"
#include "base/vector.h"

/* It concerns only the bytes that differ. */
typedef struct {
    uint32_t offset_bytes; /* from METADATA_BASE */
    uint32_t before, after;
} Patch;

/* A run of pages that all have patches. */
typedef struct {
    uint32_t offset_bytes, size_bytes;
} PatchedRun;

typedef struct {
    VECTOR(Patch) required, of_slots;
    VECTOR(PatchedRun) runs;
} ImagePatches;

/* A copy of the boot image's metadata, over malloc. */
typedef struct {
    uint32_t *words;
    bool *is_slot; /* by word */
    size_t count;
} MetadataCopy;

MetadataCopy metadata_copy_take(void);
/* Does nothing for memory outside the boot image. */
void metadata_copy_mark_slots(MetadataCopy *copy, const void *slots, size_t size_bytes);
/* Frees the copy. `arena` lies outside the boot image. */
ImagePatches image_patches_find(MetadataCopy *copy, Arena *arena);
/* Changes nothing if there is a conflict. */
MUST_CHECK bool image_patches_apply(const ImagePatches *patches);
/* Faults in the pages that that will write. */
void image_patches_prepare(const ImagePatches *patches);
