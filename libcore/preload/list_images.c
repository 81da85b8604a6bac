#include "libcore/preload/list_images.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_LENGTH = 32 };

static const char *make_folder(const char *cache_folder, Arena *arena, Error *error) {
    const char *folder = arena_format(arena, "%s/lists", cache_folder);
    return paths_make_user_folder(cache_folder, error) && paths_make_open_folder(folder, error) ? folder : NULL;
}

static bool open_to_all(const char *path, Error *error) {
    return chmod(path, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) == 0 || error_set_errno(error, "%s", path);
}

const char *list_images_store(const PreloadList *list, const char *cache_folder, Arena *arena, Error *error) {
    const char *folder = make_folder(cache_folder, arena, error);
    if (!folder) return NULL;
    SCOPED_BUFFER(text);
    preload_list_format(list, &text);
    char hash[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)buffer_text(&text), text.count, hash);
    const char *path = arena_format(arena, "%s/%.*s", folder, HASH_LENGTH, hash);
    return file_replace(path, buffer_bytes(&text), error) && open_to_all(path, error) ? path : NULL;
}

/* The lists stay: they are small, and a zygote that still runs can build its image again. */
static void remove_old_images(const char *folder) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (strstr(entry->d_name, ".image") && fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 &&
            time(NULL) - status.st_mtime >= BOOT_FILES_KEPT_SECONDS) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    if (listing) closedir(listing);
}

static bool open_in_cache(const BootRequest *request, const BootFiles *base, const char *suffix, Arena *arena,
                          ImageFile *image, Error *error) {
    const char *tools = paths_private_folder(arena, error);
    const char *folder = tools ? make_folder(request->cache_folder, arena, error) : NULL;
    if (!folder) return false;
    /* Of several that start at once, one builds and the others wait for it. */
    AUTO_CLOSE int lock = open(arena_format(arena, "%s/lock", folder), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0 || TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) != 0) return error_set_errno(error, "%s", folder);
    const char *path = arena_format(arena, "%s/%s%s", folder, basename(request->stored_list), suffix);
    if (image_open(path, &base->image.header.key, image, error)) return true;
    if (access(request->stored_list, R_OK) != 0) return error_set_errno(error, "%s", request->stored_list);
    report("building a boot image for the list of classes, which takes some seconds");
    remove_old_images(folder);
    const char *arguments[] = {arena_format(arena, "%s/roe-build-image", tools),
                               request->java_home,
                               base->odex_path,
                               path,
                               request->stored_list,
                               NULL};
    if (!boot_files_run_tool(arguments, error)) return error_set(error, "no boot image can be built from the list");
    return open_to_all(path, error) && image_open(path, &base->image.header.key, image, error);
}

bool list_images_choose(const BootRequest *request, BootFiles *files, Error *error) {
    SCOPED_ARENA(arena);
    const ImageHeader *base = &files->image.header;
    const char *suffix =
        arena_format(&arena, "-%08x%08x.image", hash_bytes(&base->key, sizeof base->key), base->checksum);
    ImageFile image;
    if (!image_open(arena_format(&arena, "%s%s", request->stored_list, suffix), &base->key, &image, error) &&
        !open_in_cache(request, files, suffix, &arena, &image, error)) {
        return false;
    }
    image_close(&files->image);
    files->image = image;
    return true;
}
