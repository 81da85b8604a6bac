#include "installer/code_copy.h"

#include "base/paths.h"
#include "installer/app_store.h"
#include "installer/file_copy.h"

#include <ftw.h>

enum { OPEN_FOLDER_LIMIT = 16 };

static const char *mirror_of(const CodeCopy *copy, const char *absolute) {
    return arena_format(copy->arena, "files%s", absolute);
}

static const char *resolve(const CodeCopy *copy, const char *path) {
    const char *resolved = paths_resolve(path, copy->arena);
    if (!resolved) error_set_errno(copy->error, "%s", path);
    if (resolved && text_equals(resolved, "/")) error_set(copy->error, "/ is too much to copy");
    return resolved && resolved[1] ? resolved : NULL;
}

/* Fills the tree if the source is a folder. */
static bool copy_place(CodeCopy *copy, const char *source, const char *relative, Tree *tree) {
    struct stat status;
    if (stat(source, &status) == 0 && S_ISDIR(status.st_mode)) return file_copy_tree(copy, source, relative, tree);
    return file_copy_make_parents(copy, relative) && file_copy(copy, source, relative);
}

static bool copy_search_path(CodeCopy *copy, const Texts *given, bool packs_classes, Texts *paths) {
    VECTOR_FOR_EACH (path, given) {
        const char *source = resolve(copy, *path);
        if (!source) return false;
        const char *relative = mirror_of(copy, source);
        if (strchr(file_copy_place(copy, relative), ':'))
            return error_set(copy->error, "%s has a colon, which no class path can", file_copy_place(copy, relative));
        Tree tree = {0};
        if (!copy_place(copy, source, relative, &tree)) return false;
        if (packs_classes && !file_copy_pack_classes(copy, file_copy_place(copy, relative), &tree, paths)) return false;
        VECTOR_PUSH_IN(copy->arena, paths, relative);
    }
    return true;
}

/* It keeps the name that it was given, whose ending says what it is. */
static bool copy_app_file(CodeCopy *copy, const char *path, InstalledApp *app) {
    const char *source = resolve(copy, path);
    if (!source) return false;
    app->file = arena_format(copy->arena, "files%.*s/%s", (int)(strrchr(source, '/') - source), source, basename(path));
    return file_copy_make_parents(copy, app->file) && file_copy(copy, source, app->file);
}

static bool copy_class_files(CodeCopy *copy, const JavaOptions *java, InstalledApp *app) {
    const char *name = basename(java->app),
               *folder = resolve(copy, java->app) ? resolve(copy, java->class_path_text) : NULL;
    app->main_class = arena_copy_text(copy->arena, name, strlen(name) - strlen(".class"));
    Tree tree = {0};
    return folder && file_copy_list_tree(copy, folder, true, &tree) &&
           file_copy_pack_classes(copy, folder, &tree, &app->class_path);
}

static bool copy_given(CodeCopy *copy, const JavaOptions *java, InstalledApp *app) {
    switch (java->app_kind) {
    case JAVA_APP_JAR:
    case JAVA_APP_DEX: return copy_app_file(copy, java->app, app);
    case JAVA_APP_CLASS_FILE: return copy_class_files(copy, java, app);
    case JAVA_APP_MODULE: app->module = java->app; break;
    case JAVA_APP_SOURCE:
        if (!copy_app_file(copy, java->app, app)) return false;
        break;
    default: app->main_class = java->app;
    }
    return copy_search_path(copy, &java->class_path, true, &app->class_path);
}

static bool is_granted_by_name(const InstalledApp *app, const char *path) {
    VECTOR_FOR_EACH (option, &app->options) {
        const char *granted = text_after(*option, "--allow-read=") ?: text_after(*option, "--allow-write=");
        if (granted && text_equals(granted, path)) return true;
    }
    return false;
}

/* Root does the copying, but the app's author chose the entry. So it gives no more than the grant around it would give
 * the app's uid, unless root has named that very file. */
static bool restrict_to_rights_of(CodeCopy *copy, const InstalledApp *app, const char *source) {
    struct stat status;
    bool is_named_file = stat(source, &status) == 0 && S_ISREG(status.st_mode) && is_granted_by_name(app, source);
    copy->takes_only_public_files = app->uid && !is_named_file;
    for (char *path = arena_format(copy->arena, "%s", source); !is_granted_by_name(app, path);) {
        *strrchr(path, '/') = 0;
        if (!*path) break;
        if (stat(path, &status) != 0) return error_set_errno(copy->error, "%s", path);
        if (!file_copy_check_public(copy, path, &status)) return false;
    }
    return true;
}

/* Only an absolute entry can still have "..", and that one leads to the original whatever is copied. */
static bool copy_linked(CodeCopy *copy, const InstalledApp *app, const Texts *linked) {
    VECTOR_FOR_EACH (path, linked) {
        if (strstr(*path, "/../")) continue;
        const char *source = resolve(copy, *path);
        if (!source || !restrict_to_rights_of(copy, app, source) ||
            !copy_place(copy, source, mirror_of(copy, *path), &(Tree){0}))
            return false;
    }
    return true;
}

static void add_sizes(CodeCopy *copy, const Texts *paths) {
    VECTOR_FOR_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) == 0 && S_ISREG(status.st_mode)) copy->total_bytes += (uint64_t)status.st_size;
    }
}

static int make_entry_durable(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return !path_make_durable(path);
}

bool code_copy(CodeCopy *copy, const JavaOptions *java, const Texts *linked, InstalledApp *app) {
    add_sizes(copy, &java->class_path);
    add_sizes(copy, &java->module_path);
    add_sizes(copy, linked);
    return copy_given(copy, java, app) && copy_search_path(copy, &java->module_path, false, &app->module_path) &&
           copy_linked(copy, app, linked) &&
           (nftw(copy->folder, make_entry_durable, OPEN_FOLDER_LIMIT, FTW_PHYS | FTW_DEPTH) == 0 ||
            error_set_errno(copy->error, "cannot write to %s", copy->folder));
}
