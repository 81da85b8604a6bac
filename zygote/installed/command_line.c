#include "zygote/installed/command_line.h"

#include <limits.h>

const char *installed_code_folder(const InstalledApp *app, Arena *arena) {
    return arena_format(arena, "%s/%s", app->folder, app->code);
}

static void add_all(Texts *words, const Texts *more, Arena *arena) {
    VECTOR_FOR_EACH (word, more) VECTOR_PUSH_IN(arena, words, *word);
}

static void add_search_path(Texts *words, const char *option, const char *code, const Texts *paths, Arena *arena) {
    Texts absolute = {0};
    VECTOR_FOR_EACH (path, paths) VECTOR_PUSH_IN(arena, &absolute, arena_format(arena, "%s/%s", code, *path));
    if (paths->count)
        VECTOR_PUSH_IN(arena, words, arena_format(arena, "%s=%s", option, texts_join(&absolute, arena, ':')));
}

Texts installed_command_line(const InstalledApp *app, Texts launcher_options, Texts launcher_arguments, Arena *arena) {
    const char *code = installed_code_folder(app, arena);
    Texts words = {0};
    VECTOR_PUSH_IN(arena, &words, arena_format(arena, "-D" APP_NAME_PROPERTY "=%s", app->name));
    VECTOR_PUSH_IN(arena, &words, arena_format(arena, "-Droe.app.data=%s", app->data_folder));
    VECTOR_PUSH_IN(arena, &words, arena_format(arena, "-Duser.home=%s", app->data_folder));
    add_all(&words, &app->options, arena);
    add_all(&words, &launcher_options, arena);
    add_search_path(&words, "--class-path", code, &app->class_path, arena);
    add_search_path(&words, "--module-path", code, &app->module_path, arena);
    if (app->file && !text_ends_with(app->file, ".java")) VECTOR_PUSH_IN(arena, &words, "-jar");
    const char *main = app->file     ? arena_format(arena, "%s/%s", code, app->file)
                       : app->module ? arena_format(arena, "--module=%s", app->module)
                                     : app->main_class;
    VECTOR_PUSH_IN(arena, &words, main);
    add_all(&words, &app->arguments, arena);
    add_all(&words, &launcher_arguments, arena);
    return words;
}

/* A grant is recorded as --option=PATH, and the parser's texts point into the words that it was given. */
static bool is_recorded(const InstalledApp *app, const char *path) {
    VECTOR_FOR_EACH (option, &app->options) {
        const char *equals = strchr(*option, '=');
        if (equals && equals + 1 == path) return true;
    }
    return false;
}

static void drop_moved_paths(const InstalledApp *app, Texts *paths) {
    size_t kept = 0;
    VECTOR_FOR_EACH (path, paths) {
        char resolved[PATH_MAX];
        bool has_moved = is_recorded(app, *path) && !(realpath(*path, resolved) && text_equals(resolved, *path));
        if (!has_moved) paths->items[kept++] = *path;
    }
    paths->count = kept;
}

void installed_settle_grants(const InstalledApp *app, RunOptions *options, Arena *arena) {
    drop_moved_paths(app, &options->readable);
    drop_moved_paths(app, &options->writable);
    options->installed_code = installed_code_folder(app, arena);
    options->installed_data = app->data_folder;
}
