/* The interpreter's loop for code that is not being profiled. */
#define IS_PROFILING false
#define LOOP_NAME interpreter_loop
#include "interp/loop_template.h"
