/* The one-word options that `java` hands to its VM: -D, -X, -XX:, assertions and modules. */
#pragma once

#include "base/java_options.h"

/* Applies `option`, in which any value follows an equals sign, and records it in vm_arguments. */
MUST_CHECK bool vm_option_apply(const char *option, Arena *arena, JavaOptions *options, Error *error);
/* Whether a command line may give this option's value as the next word. */
bool vm_option_takes_value(const char *option);
void vm_option_set_property(JavaOptions *options, Arena *arena, const char *name, const char *value);
