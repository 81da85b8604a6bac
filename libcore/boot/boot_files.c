#include "libcore/boot/boot_files.h"

#include "base/file.h"
#include "base/paths.h"
#include "base/program.h"
#include "cache/boot_odex.h"
#include "libcore/build_id.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ODEX_NAME "boot.odex"
#define IMAGE_NAME "boot.image"

bool boot_image_key(const char *java_home, size_t odex_bytes, ImageKey *key, Error *error) {
    uint8_t jdk_key[ODEX_KEY_BYTES];
    if (!boot_odex_key(java_home, jdk_key, error)) return false;
    SHA2_CTX hash;
    SHA256Init(&hash);
    SHA256Update(&hash, (const uint8_t *)build_id, sizeof build_id);
    SHA256Update(&hash, jdk_key, sizeof jdk_key);
    SHA256Update(&hash, (const uint8_t *)&odex_bytes, sizeof odex_bytes);
    SHA256Update(&hash, (const uint8_t *)java_home, strlen(java_home));
    SHA256Final(key->bytes, &hash);
    return true;
}

static bool check_odex(const char *path, const char *java_home, Error *error) {
    CLEANUP(file_unmap) Bytes bytes = {0};
    uint8_t jdk_key[ODEX_KEY_BYTES];
    Odex odex;
    if (!file_map(path, &bytes, error) || !boot_odex_key(java_home, jdk_key, error)) return false;
    return (odex_open(bytes, &odex, error) && memcmp(odex.key, jdk_key, sizeof jdk_key) == 0 &&
            odex_is_intact(&odex)) ||
           error_set(error, "%s is damaged", path);
}

static bool open_pair(const char *folder, const char *java_home, Arena *arena, BootFiles *files, Error *error) {
    files->odex_path = arena_format(arena, "%s/" ODEX_NAME, folder);
    struct stat odex;
    ImageKey key;
    if (stat(files->odex_path, &odex) != 0) return error_set_errno(error, "%s", files->odex_path);
    if (!boot_image_key(java_home, (size_t)odex.st_size, &key, error) ||
        !image_open(arena_format(arena, "%s/" IMAGE_NAME, folder), &key, &files->image, error)) {
        return false;
    }
    if (!image_is_older_than(&files->image, odex.st_mtim) || check_odex(files->odex_path, java_home, error))
        return true;
    image_close(&files->image);
    return false;
}

bool boot_files_run_tool(const char *const *arguments, Error *error) {
    Program program = {.arguments = arguments, .descriptors = (int[]){-1, -1, STDERR_FILENO}, .descriptor_count = 3};
    pid_t pid = program_start(&program, error);
    if (pid < 0) return false;
    int status = 0; /* it stays so if the caller ignores SIGCHLD, and then the files tell */
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0 || error_set(error, "%s failed", arguments[0]);
}

static bool build_pair(const char *tools, const char *folder, const char *java_home, Arena *arena, Error *error) {
    const char *odex = arena_format(arena, "%s/" ODEX_NAME, folder);
    return boot_files_run_tool((const char *[]){arena_format(arena, "%s/roe-translate-jdk", tools), java_home, odex,
                                                arena_format(arena, "java.base=%s/classes", tools),
                                                arena_format(arena, ODEX_ANDROID_ORIGIN "=%s/android-classes", tools),
                                                NULL},
                               error) &&
           boot_files_run_tool((const char *[]){arena_format(arena, "%s/roe-build-image", tools), java_home, odex,
                                                arena_format(arena, "%s/" IMAGE_NAME, folder), NULL},
                               error);
}

static void remove_old_pairs(const char *parent, Arena *arena) {
    DIR *listing = opendir(parent);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *folder = arena_format(arena, "%s/%s", parent, entry->d_name);
        struct stat status;
        if (entry->d_name[0] == '.' || stat(folder, &status) != 0 ||
            time(NULL) - status.st_mtime < BOOT_FILES_KEPT_SECONDS)
            continue;
        unlink(arena_format(arena, "%s/" IMAGE_NAME, folder));
        unlink(arena_format(arena, "%s/" ODEX_NAME, folder));
        rmdir(folder);
    }
    if (listing) closedir(listing);
}

/* `fault` is what is wrong with the installed files. */
static bool find_in_cache(const char *tools, const char *java_home, const char *cache_folder, const Error *fault,
                          Arena *arena, BootFiles *files, Error *error) {
    Texts environment = texts_over(environ);
    UserFolders user = {.cache = cache_folder};
    ImageKey key;
    if (!cache_folder && !paths_user_folders(&environment, arena, &user, error)) return false;
    if (!boot_image_key(java_home, 0, &key, error)) return false;
    uint64_t name;
    memcpy(&name, key.bytes, sizeof name);
    const char *parent = arena_format(arena, "%s/boot", user.cache);
    const char *folder = arena_format(arena, "%s/%016lx", parent, name);
    if (!paths_make_user_folder(parent, error)) return false;
    if (open_pair(folder, java_home, arena, files, error)) return true;

    /* Of several that start at once, one builds and the others wait for it. */
    AUTO_CLOSE int lock = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) != 0) return error_set_errno(error, "%s", parent);
    if (open_pair(folder, java_home, arena, files, error)) return true;
    report("%s; rebuilding the boot files in %s", fault->message, folder);
    remove_old_pairs(parent, arena);
    return paths_make_user_folder(folder, error) && build_pair(tools, folder, java_home, arena, error) &&
           open_pair(folder, java_home, arena, files, error);
}

bool boot_files_find(const char *java_home, const char *cache_folder, Arena *arena, BootFiles *files, Error *error) {
    const char *tools = paths_private_folder(arena, error);
    if (!tools) return false;
    Error fault;
    return open_pair(tools, java_home, arena, files, &fault) ||
           find_in_cache(tools, java_home, cache_folder, &fault, arena, files, error) ||
           error_prefix(error, "%s, and the boot files cannot be rebuilt", fault.message);
}
