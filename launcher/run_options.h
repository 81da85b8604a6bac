/* The command line of `roe run`: java's options, the grants and the limits. */
#pragma once

#include "base/java_options.h"
#include "launcher/limits.h"
#include "launcher/trace_options.h"

#include <sys/resource.h>

/* One --rlimit RESOURCE,SOFT,HARD. */
typedef struct {
    int resource;
    struct rlimit limit;
} ResourceLimit;

/* Holds the name under which an app is listed, if that is not its file's or its class's. */
#define APP_NAME_PROPERTY "roe.app.name"

typedef struct {
    JavaOptions java;
    Texts expanded_arguments; /* the whole command line, with its @argfiles replaced */
    Texts readable, writable; /* paths, as typed */
    Texts variables;          /* the names given to --allow-env */
    bool allow_net, allow_exec, allow_all;
    Limits limits;
    VECTOR(ResourceLimit) resource_limits;
    const char *nice_name;
    TraceOptions trace;
    bool wants_help; /* the parse has then failed, at that word */
    const char *report_path;
    Texts report_words; /* the very ones among expanded_arguments that gave it */
    /* No option gives these: they are an installed app's own folders, which hold all of its class path. */
    const char *installed_code, *installed_data;
} RunOptions;

/* `environment` counts only under --allow-all. Paths are relative to the working directory. */
MUST_CHECK bool run_options_parse(Texts arguments, bool is_expanded, const Texts *environment, Arena *arena,
                                  RunOptions *options, Error *error);
/* The place of the word that could name an installed app: one that would otherwise be a main class, with no class path
 * or module path given. Or else NULL. @argfiles have been expanded. It touches no file, whatever the arguments are. */
const char *const *run_options_find_bare_word(Texts arguments);
/* For a parser of more options than these, as its JavaCommandLine.take_option would be. */
OptionResult run_options_take(RunOptions *options, Arena *arena, const char *option, ArgumentCursor *cursor,
                              Error *error);
/* What `ps` and `roe ps` call the app. */
const char *run_options_app_name(const RunOptions *options);
