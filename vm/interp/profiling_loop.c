/* The interpreter's loop again, with its own dispatch table, counting what interp/profiling.h says. */
#define IS_PROFILING true
#define LOOP_NAME interpreter_profiling_loop
#include "interp/loop_template.h"
