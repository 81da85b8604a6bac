#include "installer/file_copy.h"

#include "base/file.h"
#include "base/memory.h"
#include "zygote/sandbox/grants.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/openat2.h>
#include <minizip/zip.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COPY_STEP_BYTES = 8 * MIB, FOLDER_MODE = 0755, FILE_MODE = 0644, RUN_BITS = 0111 };

const char *file_copy_place(const CodeCopy *copy, const char *relative) {
    return arena_format(copy->arena, "%s/%s", copy->folder, relative);
}

bool file_copy_make_parents(const CodeCopy *copy, const char *relative) {
    AUTO_FREE char *path = memory_format("%s/%s", copy->folder, relative);
    for (char *slash = path + strlen(copy->folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(path, FOLDER_MODE) != 0 && errno != EEXIST)
            return error_set_errno(copy->error, "cannot create %s", path);
    }
    return true;
}

bool file_copy_check_public(const CodeCopy *copy, const char *path, const struct stat *status) {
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
    return file_copy_check_public(copy, source, status);
}

bool file_copy(CodeCopy *copy, const char *source, const char *relative) {
    struct stat status = {0};
    AUTO_CLOSE int input = -1;
    if (!open_source(copy, source, &input, &status)) return false;
    AUTO_CLOSE int output = open(file_copy_place(copy, relative), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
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

/* As in the sandbox, a link in a folder gives nothing that lies outside it. */
static const char *find_own_file(const CodeCopy *copy, const char *path, const char *top) {
    AUTO_FREE char *target = realpath(path, NULL);
    const char *rest = target ? text_after(target, top) : NULL;
    struct stat status;
    bool is_own = rest && *rest == '/' && stat(target, &status) == 0 && S_ISREG(status.st_mode);
    return is_own ? arena_format(copy->arena, "%s", target) : NULL;
}

bool file_copy_list_tree(CodeCopy *copy, const char *top, bool is_shallow, Tree *tree) {
    FTS *walk = fts_open((char *[]){(char *)top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) return error_set_errno(copy->error, "%s", top);
    bool is_listed = true;
    for (FTSENT *entry; is_listed && (entry = fts_read(walk));) {
        const char *path = entry->fts_path, *rest = arena_format(copy->arena, "%s", path + strlen(top));
        if (entry->fts_info == FTS_D) {
            bool is_skipped = own_folder_around(copy->setup, path) || (is_shallow && *rest);
            if (is_skipped) fts_set(walk, entry, FTS_SKIP);
            if (!is_skipped) VECTOR_PUSH_IN(copy->arena, &tree->folders, rest);
            is_listed = is_skipped || file_copy_check_public(copy, path, entry->fts_statp);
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

bool file_copy_tree(CodeCopy *copy, const char *top, const char *relative, Tree *tree) {
    if (!file_copy_list_tree(copy, top, false, tree)) return false;
    VECTOR_FOR_EACH (folder, &tree->folders) {
        if (!file_copy_make_parents(copy, arena_format(copy->arena, "%s%s/", relative, *folder))) return false;
    }
    VECTOR_FOR_EACH (file, &tree->files) {
        const char *path = arena_format(copy->arena, "%s%s", top, *file);
        if (!file_copy(copy, find_own_file(copy, path, top) ?: path,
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

bool file_copy_pack_classes(CodeCopy *copy, const char *top, const Tree *tree, Texts *class_path) {
    Texts classes = {0};
    VECTOR_FOR_EACH (file, &tree->files) {
        if (text_ends_with(*file, ".class")) VECTOR_PUSH_IN(copy->arena, &classes, *file);
    }
    if (!classes.count) return true;
    const char *relative = arena_format(copy->arena, "%u/%s.jar", ++copy->jar_count, basename(top));
    VECTOR_PUSH_IN(copy->arena, class_path, relative);
    if (!file_copy_make_parents(copy, relative)) return false;
    zipFile jar = zipOpen64(file_copy_place(copy, relative), APPEND_STATUS_CREATE);
    bool is_packed = jar || error_set_errno(copy->error, "cannot write to %s", copy->folder);
    VECTOR_FOR_EACH (file, &classes) is_packed = is_packed && pack_file(copy, jar, top, *file);
    bool is_closed = jar && zipClose(jar, NULL) == ZIP_OK;
    return is_packed && (is_closed || error_set_errno(copy->error, "cannot write to %s", copy->folder));
}
