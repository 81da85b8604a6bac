#include "cache/store_folder.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CLASS_SUFFIX ".class"
/* A larger one is read by the launch that wants it. */
#define CLASS_FILE_LIMIT_BYTES (8 * MIB)

/* Opening and reading a folder takes as long as this many calls of stat. */
enum { ENTRIES_PER_FOLDER = 4, DEPTH_LIMIT = 64 };

/* Root's apps have no capabilities, so its jobs must not use theirs on an app's folder. */

typedef struct {
    struct __user_cap_header_struct header;
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
} Capabilities;

static bool has_any(const Capabilities *held) {
    return held->sets[0].effective || held->sets[1].effective;
}

static Capabilities suspend_capabilities(void) {
    Capabilities held = {.header.version = _LINUX_CAPABILITY_VERSION_3};
    CHECK(syscall(SYS_capget, &held.header, held.sets) == 0);
    Capabilities suspended = held;
    suspended.sets[0].effective = suspended.sets[1].effective = 0;
    CHECK(!has_any(&held) || syscall(SYS_capset, &suspended.header, suspended.sets) == 0);
    return held;
}

static void resume_capabilities(Capabilities *held) {
    CHECK(!has_any(held) || syscall(SYS_capset, &held->header, held->sets) == 0);
}

#define WITHOUT_CAPABILITIES() CLEANUP(resume_capabilities) Capabilities capabilities = suspend_capabilities()

/* Listing */

typedef struct {
    FolderListing *listing;
    Arena *arena;
    size_t allowance;
    Buffer name; /* of the entry at hand, from the top */
} Lister;

/* How much of the name could be a part of a class's. How the file system spells others depends on the locale. */
static size_t measure_stem(const char *name) {
    size_t length = 0;
    while (name[length] > 0 && name[length] != '.') length++;
    return length;
}

static bool take_allowance(Lister *lister, size_t entry_count) {
    if (lister->allowance < entry_count) return false;
    lister->allowance -= entry_count;
    return true;
}

static void list_file(Lister *lister, int folder, const char *name) {
    ListedFile file;
    if (fstatat(folder, name, &file.status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(file.status.st_mode) ||
        file.status.st_nlink != 1 || (size_t)file.status.st_size > CLASS_FILE_LIMIT_BYTES) {
        return;
    }
    file.name = arena_copy_text(lister->arena, (const char *)lister->name.items, lister->name.count);
    VECTOR_PUSH_IN(lister->arena, &lister->listing->files, file);
}

/* Closes the descriptor, which may be -1. */
static bool list_folder(Lister *lister, int folder, unsigned depth) {
    DIR *entries = folder >= 0 ? fdopendir(folder) : NULL;
    if (!entries) {
        file_close(&folder);
        return true;
    }
    size_t prefix_length = lister->name.count;
    bool fits = take_allowance(lister, ENTRIES_PER_FOLDER);
    for (const struct dirent *entry; fits && (entry = readdir(entries));) {
        fits = take_allowance(lister, 1);
        const char *name = entry->d_name, *suffix = name + measure_stem(name);
        lister->name.count = prefix_length;
        buffer_append_text(&lister->name, name);
        if (suffix != name && text_equals(suffix, CLASS_SUFFIX)) list_file(lister, folder, name);
        if (!fits || *suffix || depth == DEPTH_LIMIT || (entry->d_type != DT_DIR && entry->d_type != DT_UNKNOWN))
            continue;
        buffer_append_u8(&lister->name, '/');
        fits = list_folder(lister, openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), depth + 1);
    }
    closedir(entries);
    return fits;
}

static void hash_inode(SHA2_CTX *hash, const struct stat *status) {
    const uint64_t inode[] = {status->st_dev, status->st_ino};
    SHA256Update(hash, (const uint8_t *)inode, sizeof inode);
}

bool store_folder_list(int directory, const char *path, size_t *allowance, Arena *arena, FolderListing *listing) {
    WITHOUT_CAPABILITIES();
    *listing = (FolderListing){0};
    int top = openat(directory, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (top >= 0 && fstat(top, &listing->status) != 0) file_close(&top);
    Lister lister = {listing, arena, *allowance, {0}};
    bool fits = list_folder(&lister, top, 0);
    buffer_free(&lister.name);
    *allowance = lister.allowance;
    if (!fits || !listing->files.count) return fits;
    SHA2_CTX hash;
    SHA256Init(&hash);
    hash_inode(&hash, &listing->status);
    VECTOR_FOR_EACH (file, &listing->files) {
        store_hash_text(&hash, file->name);
        store_hash_identity(&hash, &file->status);
    }
    listing->digest = store_name(hash, "");
    return true;
}

void store_folder_hash(SHA2_CTX *hash, size_t number, const char *place, const struct stat *status,
                       const StoreName *digest) {
    store_hash_text(hash, place);
    SHA256Update(hash, (const uint8_t *)&number, sizeof number);
    hash_inode(hash, status);
    store_hash_text(hash, digest->text);
}

/* Copying. Each file is its class's name with a terminator, its size in 4 bytes, and its contents. */

static bool is_as_listed(int descriptor, const ListedFile *file) {
    struct stat now;
    return fstat(descriptor, &now) == 0 && file_is_same(&now, &file->status) &&
           memcmp(&now.st_ctim, &file->status.st_ctim, sizeof now.st_ctim) == 0;
}

static bool copy_file(int top, const ListedFile *file, Buffer *copy) {
    AUTO_CLOSE int descriptor = openat(top, file->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return errno == EACCES;
    uint32_t size_bytes = (uint32_t)file->status.st_size;
    buffer_append(copy, file->name, strlen(file->name) - strlen(CLASS_SUFFIX));
    buffer_append_u8(copy, 0);
    buffer_append(copy, &size_bytes, sizeof size_bytes);
    return is_as_listed(descriptor, file) &&
           read(descriptor, buffer_extend(copy, size_bytes), size_bytes) == size_bytes &&
           is_as_listed(descriptor, file);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const ListedFile *)left)->name, ((const ListedFile *)right)->name);
}

bool store_folder_copy(int directory, const char *path, FolderListing *listing, Buffer *copy) {
    WITHOUT_CAPABILITIES();
    AUTO_CLOSE int top = openat(directory, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    qsort(listing->files.items, listing->files.count, sizeof(ListedFile), compare_names);
    VECTOR_FOR_EACH (file, &listing->files) {
        if (!copy_file(top, file, copy)) return false;
    }
    return true;
}

bool store_folder_next_class(Reader *copy, const char **name, Bytes *class_file) {
    if (copy->position == copy->size) return false;
    size_t length = strnlen((const char *)copy->bytes + copy->position, copy->size - copy->position);
    *name = (const char *)reader_take(copy, length + 1);
    class_file->size = reader_u32(copy);
    class_file->bytes = reader_take(copy, class_file->size);
    return !copy->failed;
}
