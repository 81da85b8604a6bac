/* The commands of an action, and of `onrestart`. */
#pragma once

#include "init/init.h"

/* Appends the command, unless it is only for devices. */
MUST_CHECK bool command_parse(Init *init, const Statement *statement, Commands *commands, Error *error);
/* Once every file is read: judges the arguments that depend on no property, and does nothing. */
MUST_CHECK bool command_check(Init *init, const Command *command, Error *error);
/* A failure is reported, and the action goes on. One that takes time fills `wait`, which must be clear. */
void command_run(Init *init, const Command *command, Wait *wait);
