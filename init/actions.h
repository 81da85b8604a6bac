/* The queue of events and of the actions that they set off. Commands run one at a time, in the order of the files. */
#pragma once

#include "init/init.h"

/* early-init, init, late-init and boot; then the actions that depend only on properties. */
void actions_queue_boot(Init *init);
void actions_queue_event(Init *init, const char *event);
void actions_note_property(Init *init, const char *name, const char *value);
/* Forgets all that is queued, and stops waiting. */
void actions_clear(Init *init);
/* Runs at most one command. Returns when it should be called again: now, later, or NEVER unless something happens. */
int64_t actions_step(Init *init);
bool actions_are_done(const Init *init);
