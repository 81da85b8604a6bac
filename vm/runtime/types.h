/* The runtime's records, by name only, and the value that methods return. */
#pragma once

#include "gc/object.h"

typedef struct Class Class;
typedef struct ClassGroup ClassGroup;
typedef struct DexUnit DexUnit;
typedef struct Field Field;
typedef struct Frame Frame;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Package Package;
typedef struct Thread Thread;

/* Any Java value. Boolean, byte, char and short are widened to `as_int`. A reference in it is no root. */
typedef union {
    uint64_t bits;
    int32_t as_int;
    int64_t as_long;
    float as_float;
    double as_double;
    Ref as_ref;
} Value;

#define NO_VALUE ((Value){0})

static inline Value value_int(int32_t value) {
    return (Value){.bits = (uint32_t)value};
}

static inline Value value_long(int64_t value) {
    return (Value){.as_long = value};
}

static inline Value value_float(float value) {
    return (Value){.as_float = value};
}

static inline Value value_double(double value) {
    return (Value){.as_double = value};
}

static inline Value value_object(const Object *object) {
    return (Value){.bits = ref_encode(object)};
}

static inline Object *value_as_object(Value value) {
    return ref_decode(value.as_ref);
}

/* The registers that a value takes, by the first character of its descriptor. */
static inline uint32_t type_word_count(char type) {
    return type == 'J' || type == 'D' ? 2 : 1;
}

static inline bool type_is_reference(char type) {
    return type == 'L' || type == '[';
}

/* log2 of a field's or an element's size. */
static inline uint8_t type_size_shift(char type) {
    if (type == 'Z' || type == 'B') return 0;
    if (type == 'C' || type == 'S') return 1;
    return type == 'J' || type == 'D' ? 3 : 2;
}
