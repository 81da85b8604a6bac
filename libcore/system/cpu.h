/* The little that these natives need to know about the processor. */
#pragma once

/* Says that the caller is spinning. */
void cpu_relax(void);

enum { NO_SYSTEM_CALL = -1, BROKEN_OFF_SYSTEM_CALL = -2 };

/* These read the context that a signal handler is given. */
const void *cpu_interrupted_pc(const void *context);
/* The number of the system call that the code will make or resume next; or BROKEN_OFF_SYSTEM_CALL if it is just back
 * from one that the signal ended; or NO_SYSTEM_CALL. The pc is in a shared library. */
long cpu_interrupted_system_call(const void *context);
