/* The state of dex_file_open, shared by its three steps. check_items.c reads each data section through a Reader and
 * marks where its items start. check_ids.c and check_classes.c then check what the tables mean, using the ordinary
 * accessors.
 *
 * Any number of references may share one item. So that the whole stays linear, a reference is checked by its mark
 * alone, and a costlier question about an item is answered once and remembered. */
#pragma once

#include "dex/dex_file.h"

typedef enum {
    MARK_STRING = 1,
    MARK_TYPE_LIST,
    MARK_DEBUG_INFO,
    MARK_ANNOTATION,
    MARK_ARRAY,
    MARK_ANNOTATION_SET,
    MARK_ANNOTATION_SET_LIST,
    MARK_DIRECTORY,
    MARK_CODE,
    MARK_HANDLERS,
    MARK_CLASS_DATA,
    MARK_KIND_MASK = 0x0f,
    /* Two questions about each kind of item can be remembered. */
    MARK_FIRST_ANSWER = 0x10,
    MARK_SECOND_ANSWER = 0x20,
} Mark;

typedef struct {
    const DexFile *file;
    uint8_t *marks; /* one for each byte of the file */
    Error *error;
    const char *item_name; /* the place, for messages */
    size_t item_offset;
} Checker;

/* Returns false. */
COLD PRINTF_LIKE(2) bool checker_fail(Checker *self, const char *format, ...);
MUST_CHECK bool checker_index(Checker *self, DexPool pool, uint64_t index);
/* That an item of that kind starts there. */
MUST_CHECK bool checker_offset(Checker *self, Mark kind, uint32_t offset);

/* That the type exists, and that its descriptor starts with one of `starts`. */
MUST_CHECK bool checker_type(Checker *self, uint32_t type_index, const char *starts);
#define CLASS_TYPES "L"
#define REFERENCE_TYPES "L["
#define FIELD_TYPES "L[IJZBCSFD"

static inline void checker_visit(Checker *self, const char *name, const void *item) {
    self->item_name = name;
    self->item_offset = (size_t)((const uint8_t *)item - self->file->bytes);
}

/* True the first time that a question is asked about the item at `offset`. */
static inline bool checker_is_first_asking(Checker *self, uint32_t offset, Mark question) {
    bool is_first = !(self->marks[offset] & question);
    self->marks[offset] |= question;
    return is_first;
}

static inline MUST_CHECK bool checker_optional_index(Checker *self, DexPool pool, uint32_t index) {
    return index == DEX_NO_INDEX || checker_index(self, pool, index);
}

static inline MUST_CHECK bool checker_optional_offset(Checker *self, Mark kind, uint32_t offset) {
    return !offset || checker_offset(self, kind, offset);
}

/* NULL if absent. */
const DexMapItem *checker_find_section(const DexMap *map, DexItemType type);

/* The map is in bounds and ascending. */
MUST_CHECK bool check_items(Checker *self, const DexMap *map);
MUST_CHECK bool check_ids(Checker *self);
MUST_CHECK bool check_classes(Checker *self);
