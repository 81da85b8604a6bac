/* The options of Android's dalvikvm that java does not have. */
#pragma once

#include "base/java_options.h"

/* Takes any value that is a word of its own from the cursor. */
OptionResult dalvik_option_take(const char *option, ArgumentCursor *cursor, Arena *arena, JavaOptions *options,
                                Error *error);
/* Once all the options are known. */
void dalvik_options_settle(JavaOptions *options);
