/* The files of one user's cache of class paths. All are in one folder, named by a SHA-256, and appear by rename:
 *
 *   HASH.jar    the note of one jar (see jar_note.h), by that jar's identity
 *   HASH.path   a link to the odex of a class path, by the identities of its files
 *   HASH.odex   by the contents of those files
 *   HASH.like   empty: an odex was made of files with these paths and sizes
 *   HASH.order  what a launch ran without, by the hash of the link that is missing: see store_jobs.h
 *   HASH.fail   empty: a job for those files failed, and is not tried again for a while
 *   lock        empty: jobs lock a byte of it for what they make
 *
 * store_images.h has the rest. A file's identity is what `stat` says of it. Every hash also covers roe's build and the
 * JDK. A stored file's time of modification is set from its size, so any later write to it shows, and it is made again.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <sha2.h>
#include <sys/stat.h>

#define STORE_LIMIT_BYTES GIB

enum { STORE_HASH_LENGTH = SHA256_DIGEST_STRING_LENGTH - 1 };

typedef struct {
    char text[STORE_HASH_LENGTH + sizeof "-0123456789abcdef.image"];
} StoreName;

typedef struct {
    const char *folder;                          /* it need not exist yet */
    const char *cache;                           /* its parent */
    const char *job_program, *image_job_program; /* roe-cache-job and roe-image-job */
    const char *manifest_job_program, *folder_job_program;
    const char *java_home;
    const char *stored_list; /* of the classes in the boot image that app images are for; NULL for the built-in one */
    SHA2_CTX stamp;          /* has taken in the build and the JDK */
    StoreName stamp_name;    /* the hash of that alone */
} Store;

MUST_CHECK bool store_open(Store *store, const char *cache, const char *private_folder, const char *java_home,
                           Arena *arena, Error *error);

void store_hash_text(SHA2_CTX *hash, const char *text);
void store_hash_identity(SHA2_CTX *hash, const struct stat *status);
void store_hash_shape(SHA2_CTX *hash, const char *place, const struct stat *status);
StoreName store_name(SHA2_CTX hash, const char *suffix);
StoreName store_rename(StoreName name, const char *suffix);
StoreName store_jar_name(const Store *store, const struct stat *status);

/* A read-only descriptor, or -1 if the file is missing or has been changed. */
int store_open_file(const Store *store, const StoreName *name);
/* False in the same cases. The contents are followed by a terminator. */
MUST_CHECK bool store_read_file(const Store *store, const StoreName *name, Arena *arena, Bytes *contents);
/* The name that a link leads to; empty if it is no link. */
StoreName store_follow_link(const Store *store, const StoreName *name);
bool store_has_file(const Store *store, const StoreName *name);
bool store_has_recent_failure(const Store *store, const StoreName *name);

/* Creates the folder, if need be, and waits until no other process is making `name`. The turn ends when the returned
 * descriptor is closed. Returns -1 if the store cannot be written, or if it would have to wait and may not. */
MUST_CHECK int store_take_turn(const Store *store, const StoreName *name, bool may_wait, Error *error);
MUST_CHECK bool store_write_file(const Store *store, const StoreName *name, Bytes contents, Error *error);
/* The same, without waiting for the disk, so a crash may leave it damaged. It creates the folder if need be. */
MUST_CHECK bool store_write_hint(const Store *store, const StoreName *name, Bytes contents);
void store_remove(const Store *store, const StoreName *name);
MUST_CHECK bool store_link(const Store *store, const StoreName *name, const StoreName *target, Error *error);
/* If the folder holds more than `limit_bytes`, removes the least recently used files until it is well below that. */
void store_trim(const Store *store, size_t limit_bytes);
/* Before a small file is added. Looking through the whole folder takes time, so this does it for only some names. */
void store_trim_sometimes(const Store *store, const StoreName *name);
