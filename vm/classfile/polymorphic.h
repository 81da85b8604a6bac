/* The signature-polymorphic methods of MethodHandle and VarHandle (JVMS 2.9.3). */
#pragma once

#include "base/macros.h"

/* The descriptor that such a method is declared with, or NULL for any other method. `owner` is an internal name. */
const char *polymorphic_descriptor(const char *owner, const char *name, bool is_static);
