/* Keeps a version's code from being removed while it runs. A launch takes a hold and then checks that the record still
 * names that code; the installer changes the record and then looks for holds. So one of them always sees the other,
 * and neither waits. */
#pragma once

#include "base/macros.h"

/* Returns a descriptor, which is the hold; or -1. */
MUST_CHECK int code_hold_take(const char *code_folder);
bool code_hold_exists(const char *code_folder);
