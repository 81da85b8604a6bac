/* The command line of roe-zygote: its own options, and those of Android's app_process. */
#pragma once

#include "base/texts.h"
#include "launcher/limits.h"

/* The values of --role, with which the system zygote starts its other processes. */
#define ROLE_SUPERVISOR "supervisor"
#define ROLE_MANAGER "manager"

/* As typed; NULL for what was not. */
typedef struct {
    const char *socket, *cache, *data, *jdk, *idle_seconds, *landlock_abi, *pool;
    const char *caps[LIMIT_COUNT];
    const char *preloaded_classes, *stored_list; /* with the second, the first has been stored already */
    bool detach;

    /* For the system zygote. */
    bool is_system, starts_manager;
    const char *socket_name, *abi_list, *nice_name, *maximum_supervisors, *class_path;
    const char *role, *socket_folder;
    Texts vm_options;
} ZygoteOptions;

MUST_CHECK bool zygote_options_parse(Texts words, Arena *arena, ZygoteOptions *options, Error *error);
/* Appends the words that give the options which a supervisor reads, but for its cache. */
void zygote_options_append_for_member(const ZygoteOptions *options, Arena *arena, Texts *words);
/* Leaves `number` alone if there is no text. */
MUST_CHECK bool zygote_options_parse_number(const char *text, int *number, Error *error);
