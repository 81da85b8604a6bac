#include "cache/store_files.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "base/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define LOCK_FILE "lock"

enum { FAILURE_MEMORY_SECONDS = 600, TRIM_PERIOD = 16 };

void store_hash_text(SHA2_CTX *hash, const char *text) {
    SHA256Update(hash, (const uint8_t *)text, strlen(text) + 1);
}

void store_hash_identity(SHA2_CTX *hash, const struct stat *status) {
    const int64_t identity[] = {(int64_t)status->st_dev, (int64_t)status->st_ino, status->st_size,
                                status->st_mtim.tv_sec,  status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                                status->st_ctim.tv_nsec};
    SHA256Update(hash, (const uint8_t *)identity, sizeof identity);
}

void store_hash_shape(SHA2_CTX *hash, const char *place, const struct stat *status) {
    store_hash_text(hash, place);
    SHA256Update(hash, (const uint8_t *)&status->st_size, sizeof status->st_size);
}

StoreName store_rename(StoreName name, const char *suffix) {
    snprintf(name.text + STORE_HASH_LENGTH, sizeof name.text - STORE_HASH_LENGTH, "%s", suffix);
    return name;
}

StoreName store_name(SHA2_CTX hash, const char *suffix) {
    StoreName name = {0};
    SHA256End(&hash, name.text);
    return store_rename(name, suffix);
}

StoreName store_jar_name(const Store *store, const struct stat *status) {
    SHA2_CTX hash = store->stamp;
    store_hash_identity(&hash, status);
    return store_name(hash, ".jar");
}

bool store_open(Store *store, const char *cache, const char *private_folder, const char *java_home, Arena *arena,
                Error *error) {
    *store = (Store){
        .folder = arena_format(arena, "%s/odex", cache),
        .cache = cache,
        .job_program = arena_format(arena, "%s/roe-cache-job", private_folder),
        .image_job_program = arena_format(arena, "%s/roe-image-job", private_folder),
        .manifest_job_program = arena_format(arena, "%s/roe-manifest-job", private_folder),
        .folder_job_program = arena_format(arena, "%s/roe-folder-job", private_folder),
        .java_home = java_home,
    };
    SHA256Init(&store->stamp);
    const char *const makers[] = {store->job_program, arena_format(arena, "%s/lib/modules", java_home)};
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        struct stat status;
        if (stat(makers[i], &status) != 0) return error_set_errno(error, "%s", makers[i]);
        store_hash_identity(&store->stamp, &status);
    }
    /* It holds our own Java classes. It may be missing, and is then made from what has been hashed already. */
    struct stat boot_odex;
    if (stat(arena_format(arena, "%s/boot.odex", private_folder), &boot_odex) == 0)
        store_hash_identity(&store->stamp, &boot_odex);
    store->stamp_name = store_name(store->stamp, "");
    return true;
}

/* Whole even seconds, which every file system can keep, and long ago, so that no write could give the same. */
static struct timespec time_for_size(off_t size_bytes) {
    enum { SECONDS_IN_TEN_YEARS = 315360000 };
    return (struct timespec){.tv_sec = SECONDS_IN_TEN_YEARS + 2 * (size_bytes % SECONDS_IN_TEN_YEARS)};
}

static char *path_of(const Store *store, const StoreName *name) {
    return memory_format("%s/%s", store->folder, name->text);
}

static bool is_as_stored(const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_uid == geteuid() &&
           status->st_mtim.tv_sec == time_for_size(status->st_size).tv_sec;
}

int store_open_file(const Store *store, const StoreName *name) {
    AUTO_FREE char *path = path_of(store, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && is_as_stored(&status))) return descriptor;
    close(descriptor);
    return -1;
}

static bool find_status(const Store *store, const StoreName *name, struct stat *status) {
    AUTO_FREE char *path = path_of(store, name);
    return stat(path, status) == 0 && is_as_stored(status);
}

bool store_read_file(const Store *store, const StoreName *name, Arena *arena, Bytes *contents) {
    struct stat status;
    if (!find_status(store, name, &status)) return false;
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, (size_t)status.st_size + 1);
    *contents = (Bytes){bytes, (size_t)status.st_size};
    if (contents->size == 0) return true; /* as most are */
    AUTO_CLOSE int descriptor = store_open_file(store, name);
    return descriptor >= 0 && read(descriptor, bytes, contents->size) == status.st_size;
}

StoreName store_follow_link(const Store *store, const StoreName *name) {
    AUTO_FREE char *path = path_of(store, name);
    StoreName target = {0};
    return readlink(path, target.text, sizeof target.text - 1) > STORE_HASH_LENGTH ? target : (StoreName){0};
}

bool store_has_file(const Store *store, const StoreName *name) {
    return find_status(store, name, &(struct stat){0});
}

bool store_has_recent_failure(const Store *store, const StoreName *name) {
    StoreName failure = store_rename(*name, ".fail");
    struct stat status;
    return find_status(store, &failure, &status) && labs(time(NULL) - status.st_ctime) < FAILURE_MEMORY_SECONDS;
}

int store_take_turn(const Store *store, const StoreName *name, bool may_wait, Error *error) {
    struct stat status;
    if (stat(store->folder, &status) == 0 && !S_ISDIR(status.st_mode)) unlink(store->folder);
    if (!paths_make_user_folder(store->folder, error)) return -1;
    AUTO_FREE char *path = memory_format("%s/" LOCK_FILE, store->folder);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0 && remove(path) == 0) descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0 || faccessat(AT_FDCWD, store->folder, W_OK, AT_EACCESS) != 0) {
        error_set_errno(error, "cannot write to the cache in %s", store->folder);
        file_close(&descriptor);
        return -1;
    }
    /* Where the file system has no locks, the work is merely repeated. */
    struct flock byte = {.l_type = F_WRLCK, .l_start = hash_bytes(name->text, strcspn(name->text, ".")), .l_len = 1};
    if (TEMP_FAILURE_RETRY(fcntl(descriptor, may_wait ? F_OFD_SETLKW : F_OFD_SETLK, &byte)) == 0 || errno != EAGAIN)
        return descriptor;
    error_set(error, "another job is making %s", name->text);
    close(descriptor);
    return -1;
}

/* Not by the pid: containers that share a cache have the same ones. */
static char *partial_path_of(const Store *store) {
    uint64_t number = 0;
    CHECK(getrandom(&number, sizeof number, 0) == sizeof number);
    return memory_format("%s/%" PRIx64 ".partial", store->folder, number);
}

static bool put_in_place(const Store *store, const char *partial, bool is_made, const StoreName *name, Error *error) {
    AUTO_FREE char *path = path_of(store, name);
    if (is_made && (rename(partial, path) == 0 || (errno == EISDIR && rmdir(path) == 0 && rename(partial, path) == 0)))
        return true;
    error_set_errno(error, "cannot write to the cache in %s", store->folder);
    unlink(partial);
    return false;
}

static bool write_file(const Store *store, const StoreName *name, Bytes contents, bool is_synced, Error *error) {
    AUTO_FREE char *partial = partial_path_of(store);
    AUTO_CLOSE int descriptor = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    struct timespec times[] = {{.tv_nsec = UTIME_NOW}, time_for_size((off_t)contents.size)};
    /* Synced first, so that a crash cannot leave a file that looks whole and is not. */
    bool is_made = descriptor >= 0 && file_write_sparsely(descriptor, contents, 0) &&
                   ftruncate(descriptor, (off_t)contents.size) == 0 && (!is_synced || fdatasync(descriptor) == 0) &&
                   futimens(descriptor, times) == 0;
    return put_in_place(store, partial, is_made, name, error);
}

bool store_write_file(const Store *store, const StoreName *name, Bytes contents, Error *error) {
    return write_file(store, name, contents, contents.size > 0, error);
}

bool store_write_hint(const Store *store, const StoreName *name, Bytes contents) {
    Error error;
    return paths_make_user_folder(store->folder, &error) && write_file(store, name, contents, false, &error);
}

void store_remove(const Store *store, const StoreName *name) {
    AUTO_FREE char *path = path_of(store, name);
    unlink(path);
}

bool store_link(const Store *store, const StoreName *name, const StoreName *target, Error *error) {
    AUTO_FREE char *partial = partial_path_of(store);
    return put_in_place(store, partial, symlink(target->text, partial) == 0, name, error);
}

typedef struct {
    const char *name;
    time_t last_use;
    size_t size_bytes;
} StoredFile;

static int compare_last_use(const void *left, const void *right) {
    time_t a = ((const StoredFile *)left)->last_use, b = ((const StoredFile *)right)->last_use;
    return (a > b) - (a < b);
}

void store_trim(const Store *store, size_t limit_bytes) {
    DIR *folder = opendir(store->folder);
    if (!folder) return;
    SCOPED_ARENA(arena);
    VECTOR(StoredFile) files = {0};
    size_t total_bytes = 0;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode) ||
            strcmp(entry->d_name, LOCK_FILE) == 0) {
            continue;
        }
        /* Small files count for more than they hold, which bounds their number too. */
        size_t size_bytes = MAX((size_t)status.st_size, 16 * KIB);
        VECTOR_PUSH_IN(&arena, &files,
                       (StoredFile){arena_format(&arena, "%s", entry->d_name), status.st_atime, size_bytes});
        total_bytes += size_bytes;
    }
    if (total_bytes > limit_bytes) {
        qsort(files.items, files.count, sizeof *files.items, compare_last_use);
        for (const StoredFile *file = files.items; total_bytes > limit_bytes / 4 * 3; file++) {
            unlinkat(dirfd(folder), file->name, 0);
            total_bytes -= file->size_bytes;
        }
    }
    closedir(folder);
}

void store_trim_sometimes(const Store *store, const StoreName *name) {
    if (hash_text(name->text) % TRIM_PERIOD == 0) store_trim(store, STORE_LIMIT_BYTES);
}
