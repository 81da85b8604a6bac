/* Listing and copying the class files of a class path's folder, for the jobs. This waits on the disk, and parses
 * nothing.
 *
 * A copy need not be whole, since a launch looks in the folder itself for any class that its odex lacks. So whatever an
 * app might not be able to read there, or could write by another name, is left out: links of both kinds, and files that
 * only a capability would open. */
#pragma once

#include "base/texts.h"
#include "cache/store_files.h"

/* Of one class path's folders together. */
enum { FOLDER_ENTRY_LIMIT = 65536 };

typedef struct {
    const char *name; /* from the top of the folder */
    struct stat status;
} ListedFile;

typedef struct {
    struct stat status;
    VECTOR(ListedFile) files;
    StoreName digest; /* of the folder's inode, and its files' names and identities; empty if there is no file */
} FolderListing;

/* Returns false if the folder has more entries than `allowance`, from which they are taken. One that cannot be read has
 * no file. */
MUST_CHECK bool store_folder_list(int directory, const char *path, size_t *allowance, Arena *arena,
                                  FolderListing *listing);
/* Appends the listed files, in the order of their names. Returns false if one is no longer as it was listed. */
MUST_CHECK bool store_folder_copy(int directory, const char *path, FolderListing *listing, Buffer *copy);
/* Takes the next file from a copy: the name of its class, with slashes, and its contents. Returns false after the last.
 */
MUST_CHECK bool store_folder_next_class(Reader *copy, const char **name, Bytes *class_file);

/* In the name of a link to an odex, each folder comes after all the other places. `number` is that of its own. */
void store_folder_hash(SHA2_CTX *hash, size_t number, const char *place, const struct stat *status,
                       const StoreName *digest);
