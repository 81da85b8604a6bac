/* The conversions that reflection applies to a primitive: unboxing, then widening (JLS 5.1.2). Types are descriptor
 * characters. Both throw IllegalArgumentException, and collect only then. */
#pragma once

#include "runtime/class.h"

/* `from` may be 0, which converts to nothing. */
MUST_CHECK bool primitive_widen(Thread *self, Value *value, char from, char to);
/* `box` may be anything, or null. */
MUST_CHECK bool primitive_unbox(Thread *self, const Object *box, char to, Value *value);
