/* What a signal interrupted, read from the context that its handler is given. */
#pragma once

#include <stdbool.h>

enum { NO_SYSTEM_CALL = -1, BROKEN_OFF_SYSTEM_CALL = -2 };

const void *signal_context_pc(const void *context);
/* The number of the system call that the code will make or resume next; or BROKEN_OFF_SYSTEM_CALL if it is just back
 * from one that the signal ended; or NO_SYSTEM_CALL. The pc is in a shared library. */
long signal_context_system_call(const void *context);
/* While stepping, the code raises SIGTRAP after each instruction. */
void signal_context_set_stepping(void *context, bool is_stepping);
/* Makes the code go on after the instruction that has faulted, which is a load or a store of data. */
void signal_context_skip_access(void *context);
