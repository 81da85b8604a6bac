/* Android's classes, which lie in the boot odex. The application loader defines them, as if they ended the class path,
 * and only if that has DEX: libraries in jars change their behaviour when they find them. */
#pragma once

#include "cache/class_path_table.h"
#include "runtime/types.h"

/* `table` may be NULL in these two. */
bool android_classes_include(const ClassPathTable *table, const char *descriptor);
/* For a class that the class path lacks. As class_find_without_loader. */
MUST_CHECK Class *android_classes_find(Thread *self, const ClassPathTable *table, const char *descriptor);
/* Whether a folder on the class path has one of their packages. */
bool android_classes_may_be_hidden_by(const char *folder);
/* Why a class of Android's platform is missing; NULL for any other class. */
const char *android_classes_explain_absence(const char *descriptor);
