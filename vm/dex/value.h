/* Encoded values: the contents of static initialisers, call sites and annotations. Reading is for checked bytes. */
#pragma once

#include "dex/opcodes.h"

typedef enum {
    DEX_VALUE_BYTE = 0x00,
    DEX_VALUE_SHORT = 0x02,
    DEX_VALUE_CHAR = 0x03,
    DEX_VALUE_INT = 0x04,
    DEX_VALUE_LONG = 0x06,
    DEX_VALUE_FLOAT = 0x10,
    DEX_VALUE_DOUBLE = 0x11,
    DEX_VALUE_METHOD_TYPE = 0x15,
    DEX_VALUE_METHOD_HANDLE = 0x16,
    DEX_VALUE_STRING = 0x17,
    DEX_VALUE_TYPE = 0x18,
    DEX_VALUE_FIELD = 0x19,
    DEX_VALUE_METHOD = 0x1a,
    DEX_VALUE_ENUM = 0x1b,
    DEX_VALUE_ARRAY = 0x1c,
    DEX_VALUE_ANNOTATION = 0x1d,
    DEX_VALUE_NULL = 0x1e,
    DEX_VALUE_BOOLEAN = 0x1f,
    /* Ours, among a call site's arguments only: the index is that of a constant call site. See attributes.h. */
    DEX_VALUE_DYNAMIC_CONSTANT = 0x20,
} DexValueKind;

/* A cursor over the items of an array or the elements of an annotation. A zeroed one is empty. */
typedef struct {
    const uint8_t *at;
    uint32_t remaining;
    bool has_names;
} DexValues;

typedef struct {
    DexValueKind kind;
    uint32_t name_index; /* of an annotation's element */
    union {
        int64_t integer; /* sign-extended, but for a char */
        uint64_t bits;   /* of a double, or of a float in the low half */
        uint32_t index;  /* into the kind's pool; an annotation's type */
        float as_float;
        double as_double;
    };
    DexValues items; /* of an array or an annotation */
} DexValue;

/* `at` is an encoded_array. */
DexValues dex_values_at(const uint8_t *at);
/* `at` is an encoded_annotation. */
DexValue dex_value_annotation_at(const uint8_t *at);
/* Returns false at the end. */
bool dex_values_next(DexValues *values, DexValue *value);

/* The pool that a kind's index refers to, or DEX_NO_POOL. */
DexPool dex_value_pool(DexValueKind kind);
/* The kind that initialises a field whose descriptor starts with `first`: DEX_VALUE_NULL for a reference. */
DexValueKind dex_value_kind_of_type(char first);

/* A value's first byte is its kind and, above that, its size less one or a boolean's value. */
enum { DEX_VALUE_KIND_BITS = 5, DEX_VALUE_KIND_MASK = (1 << DEX_VALUE_KIND_BITS) - 1 };
