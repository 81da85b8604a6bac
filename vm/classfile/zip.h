/* The ZIP format, read as java.util.zip.ZipFile reads it. Any bytes are safe to pass, and any thread may read.
 * A first launch waits for every jar's directory, which minizip would take a byte at a time. */
#pragma once

#include "base/buffer.h"

/* An archive in memory, or in an open file. Unlike a mapping, that cannot fault if the file is cut short. */
typedef struct {
    const uint8_t *bytes; /* NULL for a file */
    int descriptor;
    uint64_t size_bytes;
} ZipSource;

typedef struct {
    const char *name;
    uint64_t size_bytes, packed_bytes, header_offset;
    uint64_t cost_bytes; /* the greater of its sizes, since entries that overlap may share their packed bytes */
    uint32_t checksum;
    bool is_deflated;
    bool is_unreadable; /* encrypted, or packed in some other way */
} ZipEntry;

typedef VECTOR(ZipEntry) ZipEntries;

typedef enum { ZIP_LISTED, ZIP_HAS_NO_END, ZIP_DIRECTORY_IS_DAMAGED, ZIP_HAS_TOO_MANY } ZipListing;

/* Whether the bytes have what ends every ZIP archive. The class library passes over a file that does not. */
bool zip_has_end_record(Bytes bytes);
/* In the directory's order. A name may come twice. */
MUST_CHECK ZipListing zip_list(const ZipSource *source, size_t count_limit, Arena *arena, ZipEntries *entries);
/* Fills the entry's size_bytes at `contents`. Returns false unless that size and the checksum are right. */
MUST_CHECK bool zip_read(const ZipSource *source, const ZipEntry *entry, uint8_t *contents);
