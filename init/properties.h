/* Properties: named texts that rc files can read, set and react to. An absent one is empty. */
#pragma once

#include "init/init.h"

const char *property_get(const Init *init, const char *name);
/* Honours the prefixes: `ro.` is set once, `persist.` is saved, and `ctl.` controls the service that the value names.
 */
MUST_CHECK bool property_set(Init *init, const char *name, const char *value, Error *error);
/* With none of those rules. Queues the actions that wait for it. */
void property_store(Init *init, const char *name, const char *value);
MUST_CHECK bool properties_load_saved(Init *init, Error *error);

/* Replaces ${name}, ${name:-default} and $$. With a NULL `init` it only checks the form. */
MUST_CHECK const char *properties_expand(const Init *init, const char *text, Arena *arena, Error *error);
MUST_CHECK bool properties_expand_all(const Init *init, const Texts *words, Arena *arena, Texts *expanded,
                                      Error *error);
