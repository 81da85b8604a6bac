/* The command line of `roe install`. */
#pragma once

#include "launcher/run_options.h"
#include "zygote/installed/record.h"

typedef struct {
    RunOptions run;
    const char *name;
    bool is_persistent, wants_system;
    Launchers launchers;
    PreloadOptions preload;
    const char *class_list; /* the file that was given */
} InstallOptions;

MUST_CHECK bool install_options_parse(Texts arguments, Arena *arena, InstallOptions *options, Error *error);
/* The VM options, grants and limits, as the record holds them: one word each, and paths with links resolved. */
MUST_CHECK bool install_options_to_record(const InstallOptions *options, Arena *arena, Texts *words, Error *error);
