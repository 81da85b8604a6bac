/* Whole-file input and output. Errors name the path. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <sys/stat.h>

/* Maps a regular file read-only. An empty file gives empty bytes. Release with file_unmap. */
MUST_CHECK bool file_map(const char *path, Bytes *contents, Error *error);
MUST_CHECK bool file_map_descriptor(int descriptor, const char *path, Bytes *contents, Error *error);
void file_unmap(Bytes *contents);

/* Appends a file, which may be a pipe or in /proc. */
MUST_CHECK bool file_read(const char *path, Buffer *contents, Error *error);
/* The same, but fails if it has more than `limit_bytes`, of which it reads at most twice. */
MUST_CHECK bool file_read_at_most(const char *path, size_t limit_bytes, Buffer *contents, Error *error);
/* These three leave errno set on failure. */
MUST_CHECK bool file_read_descriptor(int descriptor, Buffer *contents);
MUST_CHECK bool file_write_all(int descriptor, const void *bytes, size_t size_bytes);
/* Skips the pages that are all zeros, so the caller sets the file's size. The descriptor's position stays. */
MUST_CHECK bool file_write_sparsely(int descriptor, Bytes bytes, size_t offset_bytes);
/* Writes beside `path` and renames, so that a reader sees the old file or the whole new one, also after a crash. */
MUST_CHECK bool file_replace(const char *path, Bytes contents, Error *error);
/* The same, with contents from a function, which sets errno if it fails. */
typedef bool FileWriter(int descriptor, const void *context);
MUST_CHECK bool file_replace_with(const char *path, FileWriter *write_contents, const void *context, Error *error);

static inline bool file_is_same(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}
/* Whether the path, which may be NULL, leads to that file. */
bool file_is_at(const char *path, const struct stat *file);
bool file_is_open_as(int descriptor, const struct stat *file);

/* Closes it unless it is negative, and leaves -1. */
void file_close(int *descriptor);
/* Closes a descriptor, unless it is negative, when its variable leaves scope. */
#define AUTO_CLOSE CLEANUP(file_close)
