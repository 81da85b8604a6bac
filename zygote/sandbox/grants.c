#include "zygote/sandbox/grants.h"

#include "base/memory.h"
#include "base/shell_word.h"
#include "zygote/request.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>

static const char *const system_java_folders[] = {"/usr/share/java", "/usr/share/maven-repo"};

static bool is_within(const char *path, const char *folder) {
    const char *rest = text_after(path, folder);
    return rest && (!*rest || *rest == '/' || !folder[1]); /* the last is for "/" */
}

static bool is_within_any(const char *path, const Texts *folders) {
    VECTOR_FOR_EACH (folder, folders) {
        if (is_within(path, *folder)) return true;
    }
    return false;
}

static const char *find_own_folder(const ZygoteSetup *setup, const char *path, bool is_around) {
    const char *folders[] = {setup->folders.cache, setup->folders.runtime, setup->folders.data};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (is_around ? is_within(path, folders[i]) : is_within(folders[i], path)) return folders[i];
    }
    return NULL;
}

const char *own_folder_around(const ZygoteSetup *setup, const char *path) {
    return find_own_folder(setup, path, true);
}

const char *own_folder_within(const ZygoteSetup *setup, const char *path) {
    return find_own_folder(setup, path, false);
}

typedef struct {
    const ZygoteSetup *setup;
    Arena *arena;
    Error *error;
} Resolver;

bool path_depends_on_process(const char *path) {
    return is_within(path, "/dev/fd") || is_within(path, "/proc/self") || is_within(path, "/proc/thread-self");
}

static bool is_standard_stream(const char *path) {
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr",
                                        "/dev/fd/0",  "/dev/fd/1",   "/dev/fd/2"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equals(path, names[i])) return true;
    }
    return false;
}

/* `option` names a grant, whose path must exist. It is NULL for the class path, where java passes over what does not.
 */
static bool add_path(const Resolver *resolver, const char *option, const char *path, Texts *paths) {
    /* Resolved here, these would be the supervisor's files, and among them other callers'. An app has its streams. */
    if (is_standard_stream(path)) return true;
    if (path_depends_on_process(path)) {
        return error_set(resolver->error,
                         "%s cannot be granted: an app gets no descriptor but 0 to 2, and --allow-read /proc gives it "
                         "its own /proc/self",
                         path);
    }
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) return !option || error_set_errno(resolver->error, "%s %s", option, path);
    const char *own = own_folder_around(resolver->setup, resolved);
    if (own) return error_set(resolver->error, "%s is in roe's own folder %s, which no app may reach", path, own);
    VECTOR_PUSH_IN(resolver->arena, paths, arena_copy_text(resolver->arena, resolved, strlen(resolved)));
    return true;
}

static bool add_paths(const Resolver *resolver, const char *option, const Texts *given, Texts *paths) {
    VECTOR_FOR_EACH (path, given) {
        if (!add_path(resolver, option, *path, paths)) return false;
    }
    return true;
}

/* Not links: whoever wrote the class files could have left one to anything. */
static bool add_class_files(const Resolver *resolver, const char *folder, Texts *paths) {
    DIR *entries = opendir(folder);
    bool is_valid = true;
    for (struct dirent *entry; is_valid && entries && (entry = readdir(entries));) {
        if (!text_ends_with(entry->d_name, ".class")) continue;
        AUTO_FREE char *path = memory_format("%s/%s", folder, entry->d_name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) is_valid = add_path(resolver, NULL, path, paths);
    }
    if (entries) closedir(entries);
    return is_valid;
}

static bool add_code(const Resolver *resolver, const JavaOptions *java, Texts *paths) {
    bool is_one_file = java->app_kind == JAVA_APP_CLASS_FILE || java->app_kind == JAVA_APP_SOURCE;
    if (is_one_file && !add_path(resolver, NULL, java->app, paths)) return false;
    if (!add_paths(resolver, NULL, &java->module_path, paths)) return false;
    VECTOR_FOR_EACH (place, &java->boot_places) {
        if (!add_path(resolver, NULL, place->path, paths)) return false;
    }
    return java->app_kind == JAVA_APP_CLASS_FILE ? add_class_files(resolver, java->class_path_text, paths)
                                                 : add_paths(resolver, NULL, &java->class_path, paths);
}

bool grants_resolve(const RunOptions *options, const ZygoteSetup *setup, Arena *arena, Grants *grants, Error *error) {
    Resolver resolver = {setup, arena, error};
    *grants = (Grants){.net = options->allow_net, .exec = options->allow_exec};
    if (!add_paths(&resolver, "--allow-read", &options->readable, &grants->readable) ||
        !add_paths(&resolver, "--allow-write", &options->writable, &grants->writable)) {
        return false;
    }
    VECTOR_FOR_EACH (path, &grants->writable) {
        const char *own = own_folder_within(setup, *path);
        if (!own) continue;
        return error_set(error,
                         "--allow-write %s would reach roe's own folder %s: give a narrower path, or --allow-all",
                         *path, own);
    }
    if (!options->installed_code) return add_code(&resolver, &options->java, &grants->readable);
    VECTOR_PUSH_IN(arena, &grants->readable, options->installed_code);
    VECTOR_PUSH_IN(arena, &grants->writable, options->installed_data);
    return true;
}

Grants grants_copy(const Grants *grants, Arena *arena) {
    Grants copy = *grants;
    copy.readable = texts_copy(&grants->readable, arena);
    copy.writable = texts_copy(&grants->writable, arena);
    return copy;
}

static bool sets(const char *variable, const char *name) {
    const char *rest = text_after(variable, name);
    return rest && *rest == '=';
}

bool grants_allow_variable(const RunOptions *options, const char *variable) {
    VECTOR_FOR_EACH (name, &options->variables) {
        if (sets(variable, *name)) return true;
    }
    return options->allow_all || request_is_locale_variable(variable) || sets(variable, "TZ") ||
           sets(variable, "TERM") || (options->allow_exec && sets(variable, "PATH"));
}

bool grants_allow_writing(const Grants *grants, const char *path) {
    return is_within_any(path, &grants->writable);
}

bool grants_allow_reading(const Grants *grants, const ZygoteSetup *setup, const char *path) {
    bool is_own = own_folder_around(setup, path);
    VECTOR_FOR_EACH (granted, &grants->readable) {
        if (is_within(path, *granted) && (!is_own || own_folder_around(setup, *granted))) return true;
    }
    return grants_allow_writing(grants, path);
}

bool grants_allow_only_reading(const Grants *grants, const ZygoteSetup *setup, const char *folder) {
    VECTOR_FOR_EACH (granted, &grants->writable) {
        if (is_within(*granted, folder) || is_within(folder, *granted)) return false;
    }
    return grants_allow_reading(grants, setup, folder) && !own_folder_within(setup, folder);
}

bool grants_allow_manifest_entry(const Grants *grants, const ZygoteSetup *setup, const char *path) {
    for (size_t i = 0; i < COUNT_OF(system_java_folders) && !own_folder_around(setup, path); i++) {
        if (is_within(path, system_java_folders[i]) && text_ends_with(path, ".jar")) return true;
    }
    return grants_allow_reading(grants, setup, path);
}

const char *grants_describe_refusal(const char *path, Arena *arena) {
    SCOPED_BUFFER(word);
    shell_word_append(&word, path);
    return arena_format(arena, "a manifest's Class-Path names a path that is not granted: --allow-read %s would add it",
                        buffer_text(&word));
}
