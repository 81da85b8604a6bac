/* The java.lang.Package objects of the JDK's modules in the platform and application loaders. The VM loads their
 * classes by itself, so the class library has not heard of them until a program looks. */
#pragma once

#include "base/macros.h"
#include "runtime/types.h"

/* Defines those that are in use: all, or if `name` is not NULL, that one, whose name has slashes. It does nothing for
 * any other loader. May collect and throw. */
MUST_CHECK bool module_packages_define(Thread *self, const Object *loader, const char *name);
