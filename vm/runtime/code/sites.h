/* Site tables, as they follow a Code.
 *
 *   return offsets   ascending, of 16 bits each, or 32 with has_wide_index
 *   places           of each one's site, likewise
 *   pieces           a place is an offset into these. Equal pieces are stored once, and place 0 is an empty list
 *
 *   site             flags byte, failure byte, and the places of its innermost scope, its roots and its objects
 *   scope            method (4 bytes), pc, the place of its caller's scope or 0, and that of its registers
 *   values           a count, then for each | dead registers before it: 3 | type: 2 | kind: 3 | and its number
 *   objects          a count, then for each its class (4 bytes), length, lock count and fields
 *   fields           a count, then for each its offset * 4 + size_shift, and a value
 *
 * Other numbers are LEB128. A stack offset counts slots, and a wide constant is two numbers. */
#pragma once

#include "dex/leb128.h"
#include "runtime/code/record.h"

enum {
    SITE_SAVES_REGISTERS = 1 << 0,
    SITE_CATCHES = 1 << 1,
    SITE_RESUMES_AFTER = 1 << 2,
    SITE_HAS_FLOATING_RESULT = 1 << 3,
    SITE_IS_COVERED = 1 << 4, /* some frame of it stands in a try block */
};

enum { VALUE_TYPE_SHIFT = 3, VALUE_SKIP_SHIFT = 5, VALUE_SKIP_LIMIT = 7, SITE_SLOT_BYTES = 8, FIELD_OFFSET_SHIFT = 2 };

typedef struct {
    uint8_t flags;
    Failure failure;
    const uint8_t *pieces;
    uint32_t scope, roots, objects; /* places */
} Site;

/* One method's frame at a site. */
typedef struct {
    Method *method;
    uint32_t pc_units;
    uint32_t caller, registers; /* places */
} Scope;

typedef struct {
    const uint8_t *at;
    uint32_t left;
    uint32_t position; /* of the value last read: for a scope's, its register */
} SiteValues;

/* A call in the code returns to that offset. */
Site site_find(const Code *code, uint32_t return_offset);
Scope site_scope(const Site *site, uint32_t place);
/* Reads a value at `*at`, and moves past it. */
SiteValue site_value_read(const uint8_t **at);

static inline void *site_metadata_read(const uint8_t **at) {
    MetadataId id = 0;
    memcpy(&id, *at, sizeof id);
    *at += sizeof id;
    return metadata_at(id);
}

static inline SiteValues site_values(const Site *site, uint32_t place) {
    SiteValues values = {.at = site->pieces + place, .position = UINT32_MAX};
    values.left = leb128_read(&values.at);
    return values;
}

/* Returns false at the end. It may pass over dead values. */
static inline bool site_values_next(SiteValues *values, SiteValue *value) {
    if (!values->left) return false;
    values->left--;
    values->position += 1 + (*values->at >> VALUE_SKIP_SHIFT);
    *value = site_value_read(&values->at);
    return true;
}

/* Appends the draft's record and its table, lacking only the entry. */
void site_writer_finish(const CodeDraft *draft, Buffer *record);
void site_writer_free(struct SiteWriter *writer);
