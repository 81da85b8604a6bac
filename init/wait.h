/* The commands that take time: `exec`, `exec_start`, `wait` and `wait_for_prop`. */
#pragma once

#include "init/init.h"

/* Returns 0, and clears the wait, once it is over. Until then: when to ask again, or NEVER unless something happens. */
int64_t wait_step(const Init *init, Wait *wait);
void wait_clear(Wait *wait);
/* Ends every wait for that service. */
void waits_note_end(Init *init, const Service *ended);
