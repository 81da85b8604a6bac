/* What the compiler and deoptimisation know of Integer, Long, Short and Character, whose valueOf gives an element of a
 * cache for a small number and otherwise a new object. */
#pragma once

#include "runtime/class.h"

/* A site describes a box as an object with this extra first field, which holds the cache. No real field lies there. */
enum { BOX_CACHE_OFFSET = 0 };

/* Its one instance field. */
static inline Field *box_field(const Class *class) {
    return &class->fields[class->field_count - 1];
}

/* The number in the cache's first element. */
static inline int32_t box_least_cached(const Class *class) {
    return *box_field(class)->descriptor == 'C' ? 0 : INT8_MIN;
}
