/* The writer's insides, shared by its files.
 *
 * Nearly all of a class is encoded once, when it is added, into a section for each kind of item. Every index is
 * written at a fixed width, with a fixup that remembers where. Finishing sorts the pools, joins the sections and
 * applies the fixups, so nothing is laid out twice. Abandoning a class cuts pools and sections back to their marks. */
#pragma once

#include "base/hash_table.h"
#include "dex/writer.h"

/* Pools. */

/* Type lists are shared like the pools' entries, though no index names them. */
enum { POOL_TYPE_LISTS = DEX_POOL_COUNT, WRITER_POOL_COUNT };

typedef struct {
    uint32_t id, hash;
    /* The key is the bytes, or the parts if there are no bytes. */
    const void *bytes;
    uint32_t size_bytes;
    union {
        uint32_t parts[3];
        struct {
            uint32_t utf16_length;
            bool has_nul; /* so that strcmp would misplace it */
        } string;
        struct {
            uint32_t string_id;
        } type;
        struct {
            uint32_t shorty_id, return_type_id, parameters_id; /* the last is a type list, or DEX_NO_INDEX */
        } proto;
        struct {
            uint32_t class_id, name_id, type_or_proto_id;
        } member;
        struct {
            uint32_t kind, member_id;
        } method_handle;
        struct {
            uint32_t offset; /* in its section */
        } item;              /* a type list or a call site */
    };
} PoolEntry;

typedef struct {
    VECTOR(PoolEntry *) entries; /* by id */
    HashTable table;
    size_t kept_count;
} WriterPool;

/* Sections. */

typedef enum {
    SECTION_TYPE_LISTS,
    SECTION_DIRECTORIES,
    SECTION_ANNOTATION_SET_LISTS,
    SECTION_ANNOTATION_SETS,
    SECTION_CODE,
    SECTION_ANNOTATIONS, /* from here on, items are not aligned */
    SECTION_ARRAYS,
    SECTION_DEBUG_INFO,
    SECTION_COUNT,
} SectionKind;

typedef enum {
    FIXUP_INDEX_16,
    FIXUP_INDEX_24,
    FIXUP_INDEX_32,
    FIXUP_INDEX_LEB128,          /* padded to three bytes */
    FIXUP_INDEX_LEB128_PLUS_ONE, /* likewise */
    FIXUP_OFFSET,                /* 32 bits */
} FixupKind;

enum { FIXUP_MAX_IDS = (1 << 21) - 1 };

typedef struct {
    uint32_t position;
    uint32_t value; /* a provisional id, or an offset in the target section */
    uint8_t kind;   /* FixupKind */
    uint8_t target; /* a DexPool, or a SectionKind */
} Fixup;

typedef struct {
    Buffer bytes;
    VECTOR(Fixup) fixups;
    VECTOR(uint32_t) item_offsets; /* only for export */
    uint32_t item_count;
    struct {
        size_t size_bytes, fixup_count;
        uint32_t item_count;
    } kept;
} Section;

/* Classes. An offset is within its section, and DEX_NO_INDEX stands for none. */

typedef struct {
    uint32_t id, access_flags, code_offset;
} WrittenMember;

typedef enum { STATIC_FIELDS, INSTANCE_FIELDS, DIRECT_METHODS, VIRTUAL_METHODS, MEMBER_RUN_COUNT } MemberRun;

typedef struct {
    uint32_t type_id, access_flags, superclass_id, interfaces_id, source_file_id;
    uint32_t directory_offset, static_values_offset;
    uint32_t run_counts[MEMBER_RUN_COUNT];
    const WrittenMember *members; /* in member order */
} WrittenClass;

struct DexWriter {
    Arena arena;
    WriterPool pools[WRITER_POOL_COUNT];
    Section sections[SECTION_COUNT];
    VECTOR(WrittenClass) classes;
    VECTOR(uint32_t) class_numbers; /* by type id: the place in `classes` + 1, or 0; it may be short */
    bool is_for_export;
    uint32_t needed_version; /* by what has been added, as far as the pools do not show it */
    bool has_narrow_strings, kept_has_narrow_strings;
};

static inline const PoolEntry *writer_entry(const DexWriter *writer, int pool, uint32_t id) {
    ASSERT(id < writer->pools[pool].entries.count);
    return writer->pools[pool].entries.items[id];
}

static inline const char *writer_string_text(const DexWriter *writer, uint32_t string_id) {
    return writer_entry(writer, DEX_STRINGS, string_id)->bytes;
}

static inline const char *writer_type_text(const DexWriter *writer, uint32_t type_id) {
    return writer_string_text(writer, writer_entry(writer, DEX_TYPES, type_id)->type.string_id);
}

typedef struct {
    const uint32_t *ids;
    uint32_t count;
} TypeIds;

/* `list_id` may be DEX_NO_INDEX. */
static inline TypeIds writer_type_ids(const DexWriter *writer, uint32_t list_id) {
    if (list_id == DEX_NO_INDEX) return (TypeIds){0};
    const PoolEntry *list = writer_entry(writer, POOL_TYPE_LISTS, list_id);
    return (TypeIds){list->bytes, list->size_bytes / sizeof(uint32_t)};
}

/* NULL unless the file defines that type. */
static inline const WrittenClass *writer_find_class(const DexWriter *writer, uint32_t type_id) {
    uint32_t number = type_id < writer->class_numbers.count ? writer->class_numbers.items[type_id] : 0;
    return number ? &writer->classes.items[number - 1] : NULL;
}

/* writer.c */
void writer_clear(DexWriter *writer);

/* writer_pools.c */
uint32_t writer_string_of_bytes(DexWriter *writer, const char *text, size_t size_bytes);
/* DEX_NO_INDEX for an empty list. */
uint32_t writer_type_list(DexWriter *writer, TypeIds types);
/* The order of two entries in the finished file. Method handles stay as they came. */
int writer_compare_entries(const DexWriter *writer, DexPool pool, const PoolEntry *left, const PoolEntry *right);

/* writer_sections.c */
void section_free(Section *section);
uint32_t fixup_size_bytes(FixupKind kind);
/* Aligns the section, counts an item and returns its offset. */
uint32_t writer_start_item(DexWriter *writer, SectionKind kind);
void section_add_fixup(Section *section, size_t position, FixupKind kind, int target, uint32_t value);
void section_append_fixup(Section *section, FixupKind kind, int target, uint32_t value);
/* Appends an offset into another section, or 0 for DEX_NO_INDEX. */
void section_append_offset(Section *section, SectionKind target, uint32_t offset);
/* Appends a value that has no items, or the start of an array of `bits` items. */
void section_append_value(Section *section, DexValueKind kind, uint64_t bits);
/* Stores the final index or offset in a copy of the section's bytes. */
void fixup_apply(const Fixup *fixup, uint32_t final_value, uint8_t *bytes);

/* writer_packing.c. Gives the indexes in annotations and debug info their final values and shortest forms, and keeps
 * one of each set of equal items. `indexes` gives each pool's, by provisional id. */
void writer_pack(DexWriter *writer, uint32_t *const indexes[DEX_POOL_COUNT]);

/* writer_code.c. Fails if the handlers are too many for DEX. */
MUST_CHECK bool writer_add_code(DexWriter *writer, const DexMemberSpec *method, uint32_t *offset);

/* A class's fields and then its methods, in two orders. */
typedef struct {
    const DexMemberSpec **by_index, **in_member_order;
} ClassMembers;

/* attributes_encode.c. Returns the offset of the annotations directory. */
uint32_t writer_add_attributes(DexWriter *writer, const DexClassSpec *spec, const ClassMembers *members);

/* Java's annotations in Android's form (writer_annotations.c). Those that are malformed are left out. */

typedef struct {
    const char *descriptor;
    uint32_t offset;
} WrittenAnnotation;

typedef VECTOR(WrittenAnnotation) WrittenAnnotations;

typedef struct {
    DexWriter *writer;
    const DexClassReflection *reflection; /* for its pool */
    Arena arena;
    WrittenAnnotations set; /* the one being gathered, in the arena */
} AnnotationWriter;

/* Reads a count and that many annotations, and adds them to the set. */
void annotation_writer_add(AnnotationWriter *self, Reader *reader);
/* Adds the AnnotationDefault of an annotation's class to the set. */
void annotation_writer_add_defaults(AnnotationWriter *self, const DexClassSpec *spec,
                                    const DexMemberSpec *const *methods);
/* Returns the set's offset, or DEX_NO_INDEX if it is empty, and starts another. */
uint32_t annotation_writer_finish_set(AnnotationWriter *self);
/* Returns the offset of the list of sets. */
uint32_t annotation_writer_add_parameters(AnnotationWriter *self, Bytes parameter_annotations);

/* attributes_encode.c. Appends the encoded array of a call site. */
void section_append_call_site(Section *section, const DexCallSiteSpec *site);
