/* What is recorded of an installed app. docs/apps.md has the format, which every later release must still read.
 *
 *   STORE/NAME/record.json   replaced by rename, so reading takes no lock; an app is installed while this exists
 *   STORE/NAME/code-XXXXXX/  the code of one version; it never changes
 *   STORE/NAME/data/         the app's own
 *   STORE/NAME/cache/        in the system's store: the cache folder of the app's uid
 *
 * No app's name starts with a dot, so the store's other files do. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

#include <sys/types.h>

enum { INSTALLED_FORMAT = 1, INSTALLED_NAME_LIMIT_BYTES = 128 };

#define INSTALLED_RECORD_FILE "record.json"
#define INSTALLED_CODE_PREFIX "code-"

typedef VECTOR(uint32_t) Ids;

/* Who may launch an app of the system's store, besides root. */
typedef struct {
    bool is_everyone;
    Ids users, groups;
} Launchers;

#define INSTALLED_CLASS_LIST_FILE "preloaded-classes"

/* What the app's own zygote does. */
typedef struct {
    bool is_wanted;
    bool has_class_list;    /* in the code folder */
    const char *warm_up;    /* CLASS.METHOD, or NULL */
    const char *time_limit; /* as it would be typed, or NULL for the default */
} PreloadOptions;

typedef struct {
    const char *name;
    const char *folder, *data_folder, *cache_folder; /* absolute */
    const char *code;                                /* the name of its code folder */
    Texts options;                                   /* of `roe run`: VM options, grants and limits */
    Texts class_path, module_path;                   /* relative to the code folder, as the next is */
    const char *file, *main_class, *module;          /* what is run: one of these is not NULL */
    Texts arguments;                                 /* they come before the launcher's */
    bool is_persistent;
    PreloadOptions preload;

    /* In the system's store. In a user's, the uid is 0. */
    uid_t uid; /* also its gid; it has no other group */
    Launchers launchers;
} InstalledApp;

typedef enum { INSTALLED_ABSENT, INSTALLED_FOUND, INSTALLED_DAMAGED, INSTALLED_TOO_NEW } InstalledState;

/* ASCII letters, digits and . _ - +, or any other character of UTF-8 that is not a control; no . - or + first. */
bool installed_name_is_valid(const char *name);
/* An app with no more than its name and folders. */
InstalledApp installed_app_at(const char *store, const char *name, Arena *arena);
/* Takes the same time however many apps there are. Any text is safe as the name. Past INSTALLED_FOUND, sets `error`. */
MUST_CHECK InstalledState installed_app_read(const char *store, const char *name, Arena *arena, InstalledApp *app,
                                             Error *error);
/* All but who may launch it. */
InstalledApp installed_app_copy(const InstalledApp *app, Arena *arena);
/* A new object, or NULL if some text is not UTF-8. */
struct json_t *installed_app_to_json(const InstalledApp *app);
MUST_CHECK bool installed_app_write(const InstalledApp *app, Error *error);
/* Sorted. Reading one may still find it absent. */
Texts installed_names(const char *store, Arena *arena);
/* `groups` includes the caller's gid. */
bool installed_app_admits(const InstalledApp *app, uid_t uid, const gid_t *groups, size_t group_count);
