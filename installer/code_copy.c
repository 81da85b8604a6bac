#include "installer/code_copy.h"

#include "base/file.h"
#include "base/memory.h"
#include "installer/app_store.h"
#include "zygote/sandbox/grants.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <linux/openat2.h>
#include <minizip/zip.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COPY_STEP_BYTES = 8 * MIB, FOLDER_MODE = 0755, FILE_MODE = 0644, RUN_BITS = 0111, OPEN_FOLDER_LIMIT = 16 };

static const char *in_copy(const CodeCopy *copy, const char *relative) {
    return arena_format(copy->arena, "%s/%s", copy->folder, relative);
}

static const char *mirror_of(const CodeCopy *copy, const char *absolute) {
    return arena_format(copy->arena, "files%s", absolute);
}

static bool make_parents(const CodeCopy *copy, const char *relative) {
    AUTO_FREE char *path = memory_format("%s/%s", copy->folder, relative);
    for (char *slash = path + strlen(copy->folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(path, FOLDER_MODE) != 0 && errno != EEXIST)
            return error_set_errno(copy->error, "cannot create %s", path);
    }
    return true;
}

static bool check_public(const CodeCopy *copy, const char *path, const struct stat *status) {
    if (!copy->takes_only_public_files || status->st_mode & (S_ISDIR(status->st_mode) ? S_IXOTH : S_IROTH)) return true;
    return error_set(copy->error,
                     "a manifest's Class-Path reaches %s, which the app's uid could not read: open it to all, or name "
                     "each file in --allow-read",
                     path);
}

/* The path had no link when it was judged, and the owner of its folder must not be able to slip one in. */
static bool open_source(const CodeCopy *copy, const char *source, int *input, struct stat *status) {
    struct open_how how = {.flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, .resolve = RESOLVE_NO_SYMLINKS};
    *input = (int)syscall(SYS_openat2, AT_FDCWD, source, &how, sizeof how);
    if (*input < 0 || fstat(*input, status) != 0) return error_set_errno(copy->error, "%s", source);
    if (!S_ISREG(status->st_mode)) return error_set(copy->error, "%s is not a file", source);
    return check_public(copy, source, status);
}

static bool copy_file(CodeCopy *copy, const char *source, const char *relative) {
    struct stat status = {0};
    AUTO_CLOSE int input = -1;
    if (!open_source(copy, source, &input, &status)) return false;
    AUTO_CLOSE int output = open(in_copy(copy, relative), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 FILE_MODE | (status.st_mode & S_IXUSR ? RUN_BITS : 0));
    if (output < 0 && errno == EEXIST) return true; /* two entries lead to it */
    ssize_t sent = -1;
    while (output >= 0 && (sent = sendfile(output, input, NULL, COPY_STEP_BYTES)) > 0) {
        copy->copied_bytes += (uint64_t)sent;
        progress_bar_update(copy->bar, "copying", (unsigned)(copy->copied_bytes * 100 / MAX(copy->total_bytes, 1)));
    }
    return sent == 0 || error_set_errno(copy->error, "cannot copy %s to %s", source, copy->folder);
}

/* Walking a folder */

typedef struct {
    Texts folders, files; /* relative to the top, each starting with a slash */
} Tree;

/* As in the sandbox, a link in a folder gives nothing that lies outside it. */
static const char *find_own_file(const CodeCopy *copy, const char *path, const char *top) {
    AUTO_FREE char *target = realpath(path, NULL);
    const char *rest = target ? text_after(target, top) : NULL;
    struct stat status;
    bool is_own = rest && *rest == '/' && stat(target, &status) == 0 && S_ISREG(status.st_mode);
    return is_own ? arena_format(copy->arena, "%s", target) : NULL;
}

static bool list_tree(CodeCopy *copy, const char *top, bool is_shallow, Tree *tree) {
    FTS *walk = fts_open((char *[]){(char *)top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) return error_set_errno(copy->error, "%s", top);
    bool is_listed = true;
    for (FTSENT *entry; is_listed && (entry = fts_read(walk));) {
        const char *path = entry->fts_path, *rest = arena_format(copy->arena, "%s", path + strlen(top));
        if (entry->fts_info == FTS_D) {
            bool is_skipped = own_folder_around(copy->setup, path) || (is_shallow && *rest);
            if (is_skipped) fts_set(walk, entry, FTS_SKIP);
            if (!is_skipped) VECTOR_PUSH_IN(copy->arena, &tree->folders, rest);
            is_listed = is_skipped || check_public(copy, path, entry->fts_statp);
        } else if (entry->fts_info == FTS_F ||
                   (!is_shallow && entry->fts_info == FTS_SL && find_own_file(copy, path, top))) {
            VECTOR_PUSH_IN(copy->arena, &tree->files, rest);
            if (!is_shallow) copy->total_bytes += (uint64_t)entry->fts_statp->st_size;
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            errno = entry->fts_errno;
            is_listed = error_set_errno(copy->error, "%s", path);
        } else if (entry->fts_info != FTS_DP && !is_shallow) {
            progress_bar_hide(copy->bar);
            report("%s is left out: it is neither a file, a folder, nor a link to a file of its folder", path);
        }
    }
    fts_close(walk);
    return is_listed;
}

static bool copy_tree(CodeCopy *copy, const char *top, const char *relative, Tree *tree) {
    if (!list_tree(copy, top, false, tree)) return false;
    VECTOR_FOR_EACH (folder, &tree->folders) {
        if (!make_parents(copy, arena_format(copy->arena, "%s%s/", relative, *folder))) return false;
    }
    VECTOR_FOR_EACH (file, &tree->files) {
        const char *path = arena_format(copy->arena, "%s%s", top, *file);
        if (!copy_file(copy, find_own_file(copy, path, top) ?: path,
                       arena_format(copy->arena, "%s%s", relative, *file)))
            return false;
    }
    return true;
}

/* Packing class files */

static bool pack_file(const CodeCopy *copy, zipFile jar, const char *top, const char *rest) {
    enum { NAME_IS_UTF8 = 1 << 11 };
    SCOPED_BUFFER(contents);
    const char *source = arena_format(copy->arena, "%s%s", top, rest);
    AUTO_CLOSE int input = -1;
    if (!open_source(copy, source, &input, &(struct stat){0})) return false;
    if (!file_read_descriptor(input, &contents)) return error_set_errno(copy->error, "%s", source);
    zip_fileinfo information = {.tmz_date = {.tm_year = 1980, .tm_mday = 1}};
    return (zipOpenNewFileInZip4(jar, rest + 1, &information, NULL, 0, NULL, 0, NULL, Z_NO_COMPRESSION, 0, 0, 0, 0, 0,
                                 NULL, 0, 0, NAME_IS_UTF8) == ZIP_OK &&
            zipWriteInFileInZip(jar, contents.items, (unsigned)contents.count) == ZIP_OK &&
            zipCloseFileInZip(jar) == ZIP_OK) ||
           error_set_errno(copy->error, "cannot write to %s", copy->folder);
}

static bool pack_classes(CodeCopy *copy, const char *top, const Tree *tree, Texts *class_path) {
    Texts classes = {0};
    VECTOR_FOR_EACH (file, &tree->files) {
        if (text_ends_with(*file, ".class")) VECTOR_PUSH_IN(copy->arena, &classes, *file);
    }
    if (!classes.count) return true;
    const char *relative = arena_format(copy->arena, "%u/%s.jar", ++copy->jar_count, basename(top));
    VECTOR_PUSH_IN(copy->arena, class_path, relative);
    if (!make_parents(copy, relative)) return false;
    zipFile jar = zipOpen64(in_copy(copy, relative), APPEND_STATUS_CREATE);
    bool is_packed = jar || error_set_errno(copy->error, "cannot write to %s", copy->folder);
    VECTOR_FOR_EACH (file, &classes) is_packed = is_packed && pack_file(copy, jar, top, *file);
    bool is_closed = jar && zipClose(jar, NULL) == ZIP_OK;
    return is_packed && (is_closed || error_set_errno(copy->error, "cannot write to %s", copy->folder));
}

/* The places of an app */

static const char *resolve(const CodeCopy *copy, const char *path) {
    AUTO_FREE char *resolved = realpath(path, NULL);
    if (!resolved) error_set_errno(copy->error, "%s", path);
    if (resolved && text_equals(resolved, "/")) error_set(copy->error, "/ is too much to copy");
    return resolved && resolved[1] ? arena_format(copy->arena, "%s", resolved) : NULL;
}

/* Fills the tree if the source is a folder. */
static bool copy_place(CodeCopy *copy, const char *source, const char *relative, Tree *tree) {
    struct stat status;
    if (stat(source, &status) == 0 && S_ISDIR(status.st_mode)) return copy_tree(copy, source, relative, tree);
    return make_parents(copy, relative) && copy_file(copy, source, relative);
}

static bool copy_search_path(CodeCopy *copy, const Texts *given, bool packs_classes, Texts *paths) {
    VECTOR_FOR_EACH (path, given) {
        const char *source = resolve(copy, *path);
        if (!source) return false;
        const char *relative = mirror_of(copy, source);
        if (strchr(in_copy(copy, relative), ':'))
            return error_set(copy->error, "%s has a colon, which no class path can", in_copy(copy, relative));
        Tree tree = {0};
        if (!copy_place(copy, source, relative, &tree)) return false;
        if (packs_classes && !pack_classes(copy, in_copy(copy, relative), &tree, paths)) return false;
        VECTOR_PUSH_IN(copy->arena, paths, relative);
    }
    return true;
}

/* It keeps the name that it was given, whose ending says what it is. */
static bool copy_app_file(CodeCopy *copy, const char *path, InstalledApp *app) {
    const char *source = resolve(copy, path);
    if (!source) return false;
    app->file = arena_format(copy->arena, "files%.*s/%s", (int)(strrchr(source, '/') - source), source, basename(path));
    return make_parents(copy, app->file) && copy_file(copy, source, app->file);
}

static bool copy_class_files(CodeCopy *copy, const JavaOptions *java, InstalledApp *app) {
    const char *name = basename(java->app),
               *folder = resolve(copy, java->app) ? resolve(copy, java->class_path_text) : NULL;
    app->main_class = arena_copy_text(copy->arena, name, strlen(name) - strlen(".class"));
    Tree tree = {0};
    return folder && list_tree(copy, folder, true, &tree) && pack_classes(copy, folder, &tree, &app->class_path);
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
        if (!check_public(copy, path, &status)) return false;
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
