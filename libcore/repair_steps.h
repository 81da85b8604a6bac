/* The steps that the table in repairs.c names. Each brings what the class library derived from some properties into
 * line with their present values. They may collect, and return false as the functions of repairs.h do. */
#pragma once

#include "base/java_options.h"
#include "runtime/class.h"

typedef bool RepairStep(Thread *self);

MUST_CHECK RepairStep repair_file_name_charset, repair_charsets, repair_locale, repair_directory, repair_class_path,
    repair_module_graph;

/* These follow no property. */
MUST_CHECK bool repair_assertions(Thread *self, const JavaOptions *options);
MUST_CHECK bool repair_direct_memory(const JavaOptions *options);
void repair_standard_descriptors(void);

/* From the library's own copy of the properties. NULL may come with an exception. */
Object *saved_property(Thread *self, const char *name);

/* The object that holds a known class's static fields. */
static inline Object *known_statics(KnownClass class) {
    return class_mirror(known_class(class));
}
