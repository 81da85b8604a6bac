/* Keeps a version's code from being removed while it runs. A launch takes a hold and then checks that the record still
 * names that code; the installer changes the record and then looks for holds. So one of them always sees the other,
 * and neither waits. */
#pragma once

#include "base/macros.h"

typedef struct CodeHold CodeHold;

/* Returns NULL, with errno set, on failure. For a process with one thread. */
MUST_CHECK CodeHold *code_hold_take(const char *code_folder);
void code_hold_release(CodeHold *hold);
/* Whether another process has one. */
bool code_hold_exists(const char *code_folder);
