/* Use of the JDK's classes that are too rarely needed to be known, or that lie outside java.base. A missing class or
 * member throws the usual LinkageError. All of these may collect. */
#pragma once

#include "runtime/class.h"

/* A class of the boot loader. */
MUST_CHECK Class *boot_class_named(Thread *self, const char *descriptor);
/* A method that such a class declares. The class is initialised, so that calling the method runs nothing first. */
MUST_CHECK Method *boot_method_named(Thread *self, const char *class_descriptor, const char *name,
                                     const char *descriptor);
/* Returns false. */
COLD bool throw_named(Thread *self, const char *class_descriptor, const char *message);
/* Throws UnsupportedOperationException, naming what roe does not have. */
COLD Value throw_unsupported(Thread *self, const char *feature);
/* A NativeFunction that does so with the name of its own method. */
Value native_unsupported(Thread *self, uint32_t *arguments);
