/* How much of an app is compiled ahead of time. The names are ART's. */
#pragma once

#include "base/texts.h"

typedef enum {
    FILTER_UNCHANGED,     /* as it was last time, or else FILTER_SPEED_PROFILE */
    FILTER_VERIFY,        /* nothing */
    FILTER_SPEED_PROFILE, /* what its runs have used */
    FILTER_SPEED,         /* that, and all of its class path */
    FILTER_COUNT,
} CompileFilter;

static inline const char *compile_filter_name(CompileFilter filter) {
    static const char *const names[] = {"", "verify", "speed-profile", "speed"};
    return names[filter];
}

/* FILTER_UNCHANGED if it is none of them. */
static inline CompileFilter compile_filter_named(const char *name) {
    CompileFilter filter = FILTER_COUNT - 1;
    while (filter != FILTER_UNCHANGED && !text_equals(name, compile_filter_name(filter))) filter--;
    return filter;
}
