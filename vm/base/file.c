#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_is_at(const char *path, const struct stat *file) {
    struct stat named;
    return path && stat(path, &named) == 0 && file_is_same(&named, file);
}

bool file_is_open_as(int descriptor, const struct stat *file) {
    struct stat held;
    return descriptor >= 0 && fstat(descriptor, &held) == 0 && file_is_same(&held, file);
}

void file_close(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

bool file_map_descriptor(int descriptor, const char *path, Bytes *contents, Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return error_set_errno(error, "%s", path);
    if (!S_ISREG(status.st_mode)) return error_set(error, "%s: not a regular file", path);
    *contents = (Bytes){0};
    if (status.st_size == 0) return true;
    void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED) return error_set_errno(error, "%s", path);
    *contents = (Bytes){mapping, (size_t)status.st_size};
    return true;
}

bool file_map(const char *path, Bytes *contents, Error *error) {
    /* O_NONBLOCK: opening a FIFO must not wait for a writer. */
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return error_set_errno(error, "%s", path);
    return file_map_descriptor(descriptor, path, contents, error);
}

void file_unmap(Bytes *contents) {
    if (contents->size) munmap((void *)contents->bytes, contents->size);
    *contents = (Bytes){0};
}

/* Stops early once the buffer holds more than `most_bytes`. */
static bool read_until(int descriptor, size_t most_bytes, Buffer *contents) {
    while (contents->count <= most_bytes) {
        VECTOR_RESERVE(contents, PAGE_BYTES);
        size_t room_bytes = contents->capacity - contents->count;
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, contents->items + contents->count, room_bytes));
        if (got <= 0) return got == 0;
        contents->count += (size_t)got;
    }
    return true;
}

bool file_read_descriptor(int descriptor, Buffer *contents) {
    return read_until(descriptor, SIZE_MAX, contents);
}

bool file_read_at_most(const char *path, size_t limit_bytes, Buffer *contents, Error *error) {
    size_t most_bytes = contents->count + MIN(limit_bytes, SIZE_MAX - contents->count);
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !read_until(descriptor, most_bytes, contents)) return error_set_errno(error, "%s", path);
    return contents->count <= most_bytes || error_set(error, "%s: larger than %zu MiB", path, limit_bytes / MIB);
}

bool file_read(const char *path, Buffer *contents, Error *error) {
    return file_read_at_most(path, SIZE_MAX, contents, error);
}

bool file_write_all(int descriptor, const void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, (const uint8_t *)bytes + done, size_bytes - done));
        if (written < 0) return false;
        done += (size_t)written;
    }
    return true;
}

static bool starts_with_empty_page(const uint8_t *bytes, size_t size_bytes) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, MIN(size_bytes, PAGE_BYTES) - 1) == 0;
}

bool file_write_sparsely(int descriptor, Bytes bytes, size_t offset_bytes) {
    for (size_t start = 0, end; start < bytes.size; start = end + PAGE_BYTES) {
        for (end = start; end < bytes.size && !starts_with_empty_page(bytes.bytes + end, bytes.size - end);) {
            end = MIN(end + PAGE_BYTES, bytes.size);
        }
        for (ssize_t written; start < end; start += (size_t)written) {
            written =
                TEMP_FAILURE_RETRY(pwrite(descriptor, bytes.bytes + start, end - start, (off_t)(offset_bytes + start)));
            if (written < 0) return false;
        }
    }
    return true;
}

bool file_replace_with(const char *path, FileWriter *write_contents, const void *context, Error *error) {
    AUTO_FREE char *partial = memory_format("%s.%d.partial", path, gettid());
    AUTO_CLOSE int descriptor = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor >= 0 && write_contents(descriptor, context) && fdatasync(descriptor) == 0 &&
        rename(partial, path) == 0) {
        return true;
    }
    error_set_errno(error, "cannot write %s", path);
    unlink(partial);
    return false;
}

static bool write_bytes(int descriptor, const void *context) {
    const Bytes *contents = context;
    return file_write_all(descriptor, contents->bytes, contents->size);
}

bool file_replace(const char *path, Bytes contents, Error *error) {
    return file_replace_with(path, write_bytes, &contents, error);
}
