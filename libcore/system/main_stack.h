/* The stack of the main thread, which -Xss sizes like any other. */
#pragma once

#include "base/macros.h"

/* Given the lowest address that it may use. It must not return. */
typedef void MainFunction(uintptr_t lowest_address);

/* Calls `function` with `size_bytes` of stack: on the process's own if that has the room, and otherwise on a new one.
 */
NO_RETURN void main_stack_run(size_t size_bytes, MainFunction *function);
/* Does for a new one what libc has done for the process's own. */
void main_stack_allow_execution(void);
