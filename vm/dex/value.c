#include "dex/value.h"

#include "dex/leb128.h"

DexValues dex_values_at(const uint8_t *at) {
    uint32_t count = leb128_read(&at);
    return (DexValues){.at = at, .remaining = count};
}

DexValue dex_value_annotation_at(const uint8_t *at) {
    DexValue annotation = {.kind = DEX_VALUE_ANNOTATION, .bits = leb128_read(&at)};
    annotation.items = dex_values_at(at);
    annotation.items.has_names = true;
    return annotation;
}

static uint64_t read_number(const uint8_t *at, DexValueKind kind, uint32_t size_bytes) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size_bytes; i++) bits |= (uint64_t)at[i] << 8 * i;
    uint32_t spare_bits = (64 - 8 * size_bytes) % 64;
    /* Floating-point numbers leave out their low bytes, and the others their high ones. */
    if (kind == DEX_VALUE_DOUBLE) return bits << spare_bits;
    if (kind == DEX_VALUE_FLOAT) return bits << spare_bits >> 32;
    bool is_signed = kind <= DEX_VALUE_LONG && kind != DEX_VALUE_CHAR;
    return is_signed ? (uint64_t)((int64_t)(bits << spare_bits) >> spare_bits) : bits;
}

/* Leaves the cursor at the value's items, if it has any. */
static void read_value(DexValues *values, DexValue *value) {
    values->remaining--;
    uint32_t name_index = values->has_names ? leb128_read(&values->at) : 0;
    uint32_t argument = *values->at >> DEX_VALUE_KIND_BITS;
    *value = (DexValue){.kind = *values->at++ & DEX_VALUE_KIND_MASK};
    switch (value->kind) {
    case DEX_VALUE_NULL: break;
    case DEX_VALUE_BOOLEAN: value->bits = argument; break;
    case DEX_VALUE_ARRAY: value->items = dex_values_at(values->at); break;
    case DEX_VALUE_ANNOTATION: *value = dex_value_annotation_at(values->at); break;
    default: value->bits = read_number(values->at, value->kind, argument + 1); values->at += argument + 1;
    }
    value->name_index = name_index;
}

static const uint8_t *end_of(DexValues values) {
    while (values.remaining) {
        DexValue value;
        read_value(&values, &value);
        if (value.items.at) values.at = end_of(value.items);
    }
    return values.at;
}

bool dex_values_next(DexValues *values, DexValue *value) {
    if (!values->remaining) return false;
    read_value(values, value);
    /* The last value's items need not be walked, so reaching a lone array takes constant time. */
    if (value->items.at && values->remaining) values->at = end_of(value->items);
    return true;
}

DexPool dex_value_pool(DexValueKind kind) {
    switch (kind) {
    case DEX_VALUE_METHOD_TYPE: return DEX_PROTOS;
    case DEX_VALUE_METHOD_HANDLE: return DEX_METHOD_HANDLES;
    case DEX_VALUE_STRING: return DEX_STRINGS;
    case DEX_VALUE_TYPE: return DEX_TYPES;
    case DEX_VALUE_FIELD:
    case DEX_VALUE_ENUM: return DEX_FIELDS;
    case DEX_VALUE_METHOD: return DEX_METHODS;
    case DEX_VALUE_DYNAMIC_CONSTANT: return DEX_CALL_SITES;
    default: return DEX_NO_POOL;
    }
}

DexValueKind dex_value_kind_of_type(char first) {
    switch (first) {
    case 'Z': return DEX_VALUE_BOOLEAN;
    case 'B': return DEX_VALUE_BYTE;
    case 'C': return DEX_VALUE_CHAR;
    case 'S': return DEX_VALUE_SHORT;
    case 'I': return DEX_VALUE_INT;
    case 'J': return DEX_VALUE_LONG;
    case 'F': return DEX_VALUE_FLOAT;
    case 'D': return DEX_VALUE_DOUBLE;
    default: return DEX_VALUE_NULL;
    }
}
