#include "installer/install_options.h"

#include "base/memory.h"
#include "base/paths.h"
#include "installer/app_uids.h"

typedef struct {
    InstallOptions *options;
    Arena *arena;
} Parser;

static bool take_launcher(const Parser *parser, bool is_group, const char *value, Error *error) {
    Launchers *launchers = &parser->options->launchers;
    Ids *ids = is_group ? &launchers->groups : &launchers->users;
    uint32_t id;
    if (!value || !id_parse(value, is_group, &id, error)) return false;
    VECTOR_PUSH_IN(parser->arena, ids, id);
    return true;
}

static bool take_warm_up(PreloadOptions *preload, const char *value, Error *error) {
    const char *dot = value ? strrchr(value, '.') : NULL;
    preload->warm_up = value;
    return value &&
           ((dot && dot != value && dot[1]) || error_set(error, "--warm-up takes CLASS.METHOD, not %s", value));
}

static bool take_preload_limit(PreloadOptions *preload, const char *value, Error *error) {
    preload->time_limit = value;
    return value && (limits_parse(&(Limits){0}, LIMIT_TIME, value, error) ||
                     error_set(error, "--preload-limit takes a time with its unit, such as 30s, not %s", value));
}

/* Each of these implies the first. */
static OptionResult take_preload_option(InstallOptions *options, const char *option, ArgumentCursor *cursor,
                                        Error *error) {
    bool is_valid = true;
    if (option_is(option, "--preload-classes")) {
        options->class_list = argument_cursor_value(cursor, option, error);
        is_valid = options->preload.has_class_list = options->class_list != NULL;
    } else if (option_is(option, "--warm-up")) {
        is_valid = take_warm_up(&options->preload, argument_cursor_value(cursor, option, error), error);
    } else if (option_is(option, "--preload-limit")) {
        is_valid = take_preload_limit(&options->preload, argument_cursor_value(cursor, option, error), error);
    } else if (!option_is(option, "--preload")) {
        return OPTION_UNKNOWN;
    } else if (strchr(option, '=')) {
        is_valid = error_set(error, "--preload takes no value: --preload-classes FILE gives a list of classes");
    }
    options->preload.is_wanted = true;
    return is_valid ? OPTION_TAKEN : OPTION_FAILED;
}

static OptionResult take_option(void *context, const char *option, ArgumentCursor *cursor, Error *error) {
    const Parser *parser = context;
    InstallOptions *options = parser->options;
    bool is_valid = true, is_group = option_is(option, "--launch-group");
    if (option_is(option, "--name")) {
        options->name = argument_cursor_value(cursor, option, error);
        is_valid = options->name != NULL;
    } else if (is_group || option_is(option, "--launch-user")) {
        is_valid = take_launcher(parser, is_group, argument_cursor_value(cursor, option, error), error);
    } else if (text_equals(option, "--launch-anyone")) {
        options->launchers.is_everyone = true;
    } else if (text_equals(option, "--persistent")) {
        options->is_persistent = true;
    } else if (text_equals(option, "--system")) {
        options->wants_system = true;
    } else if (option_is(option, "--report") || option_is(option, "--nice-name") || option_is(option, "--trace") ||
               option_is(option, "--timing")) {
        is_valid = error_set(error, "%.*s is an option of `roe run`", (int)strcspn(option, "="), option);
    } else {
        OptionResult result = take_preload_option(options, option, cursor, error);
        return result != OPTION_UNKNOWN ? result
                                        : run_options_take(&options->run, parser->arena, option, cursor, error);
    }
    return is_valid ? OPTION_TAKEN : OPTION_FAILED;
}

/* A file's name without its ending, or a class's without its package. */
static const char *default_name(const JavaOptions *java, Arena *arena) {
    if (java->app_kind == JAVA_APP_MODULE) return arena_copy_text(arena, java->app, strcspn(java->app, "/"));
    const char *name = basename(java->app), *dot = strrchr(name, '.');
    if (!dot) return name;
    return java->app_kind == JAVA_APP_MAIN_CLASS ? dot + 1 : arena_copy_text(arena, name, (size_t)(dot - name));
}

/* `roe run` must not take it for a file, nor `roe kill` for a pid. */
static bool check_name(const char *name, Error *error) {
    if (installed_name_is_valid(name) && run_options_find_bare_word((Texts){.items = &name, .count = 1}) &&
        name[strspn(name, "0123456789")]) {
        return true;
    }
    return error_set(
        error,
        "\"%.200s\" cannot be an app's name, so give another with --name. A name has up to %d bytes of letters, "
        "digits and . _ - +, starts with none of . - +, and is neither a number nor a name like X.jar",
        name, INSTALLED_NAME_LIMIT_BYTES);
}

bool install_options_parse(Texts arguments, Arena *arena, InstallOptions *options, Error *error) {
    *options = (InstallOptions){0};
    const JavaOptions *java = &options->run.java;
    JavaCommandLine line = {.arguments = arguments, .take_option = take_option, .context = &(Parser){options, arena}};
    if (!java_options_parse(&line, arena, &options->run.java, error)) return false;
    if (!java->app) return error_set(error, "no app or main class was given");
    if (options->preload.is_wanted && java->app_kind == JAVA_APP_SOURCE)
        return error_set(error, "each launch of a source file loads its classes anew, so --preload needs it compiled");
    if (options->preload.is_wanted && options->run.allow_all)
        return error_set(error, "an app's own zygote is confined, so --preload needs grants in place of --allow-all");
    if (java->app_kind == JAVA_APP_MAIN_CLASS && !*java->class_path_text && !java->module_path.count)
        return error_set(error, "%s is not a .jar, .dex, .apk, .class or .java file; a class needs -cp PATH",
                         java->app);
    if (java->app_kind == JAVA_APP_MAIN_CLASS && !*java->class_path_text) options->run.java.class_path.count = 0;
    VECTOR_FOR_EACH (word, &java->app_arguments) {
        if (option_is(*word, "--name")) report("--name comes after %s, so it is an argument for the app", java->app);
    }
    if (!options->name) options->name = default_name(java, arena);
    return check_name(options->name, error);
}

static bool add_paths(const char *option, const Texts *paths, Arena *arena, Texts *words, Error *error) {
    VECTOR_FOR_EACH (path, paths) {
        const char *resolved = paths_resolve(*path, arena);
        if (!resolved) return error_set_errno(error, "%s %s", option, *path);
        VECTOR_PUSH_IN(arena, words, arena_format(arena, "%s=%s", option, resolved));
    }
    return true;
}

bool install_options_to_record(const InstallOptions *options, Arena *arena, Texts *words, Error *error) {
    const RunOptions *run = &options->run;
    VECTOR_FOR_EACH (option, &run->java.vm_arguments) {
        if (!option_is(*option, "--module-path") && !option_is(*option, "-Djdk.module.main"))
            VECTOR_PUSH_IN(arena, words, *option);
    }
    VECTOR_FOR_EACH (name, &run->variables) VECTOR_PUSH_IN(arena, words, arena_format(arena, "--allow-env=%s", *name));
    if (run->allow_net) VECTOR_PUSH_IN(arena, words, "--allow-net");
    if (run->allow_exec) VECTOR_PUSH_IN(arena, words, "--allow-exec");
    if (run->allow_all) VECTOR_PUSH_IN(arena, words, "--allow-all");
    VECTOR_FOR_EACH (given, &run->resource_limits) {
        VECTOR_PUSH_IN(arena, words,
                       arena_format(arena, "--rlimit=%d,%ld,%ld", given->resource, (long)given->limit.rlim_cur,
                                    (long)given->limit.rlim_max));
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!run->limits.is_set[limit]) continue;
        const char *amount = limit_format(limit, run->limits.amounts[limit], arena);
        VECTOR_PUSH_IN(arena, words, arena_format(arena, "%s=%s", limit_option(limit), amount));
    }
    return add_paths("--allow-read", &run->readable, arena, words, error) &&
           add_paths("--allow-write", &run->writable, arena, words, error);
}
