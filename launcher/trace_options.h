/* --trace and --timing, which `roe run` and `roevm` share. */
#pragma once

#include "base/app_files.h"

typedef struct {
    const char *path;
    bool prints_timing;
} TraceOptions;

static inline bool trace_options_are_on(const TraceOptions *options) {
    return options->path || options->prints_timing;
}

/* As JavaCommandLine.take_option, with TraceOptions for its context. */
static inline OptionResult trace_options_take(void *context, const char *option, ArgumentCursor *cursor, Error *error) {
    TraceOptions *options = context;
    if (text_equals(option, "--timing")) {
        options->prints_timing = true;
        return OPTION_TAKEN;
    }
    if (!option_is(option, "--trace")) return OPTION_UNKNOWN;
    options->path = argument_cursor_result_path(cursor, option, error);
    return options->path ? OPTION_TAKEN : OPTION_FAILED;
}
