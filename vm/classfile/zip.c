#include "classfile/zip.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#define END_SIGNATURE "PK\5\6"

enum {
    LOCAL_MAGIC = 0x04034b50,
    CENTRAL_MAGIC = 0x02014b50,
    END_MAGIC = 0x06054b50,
    WIDE_END_MAGIC = 0x06064b50,
    WIDE_LOCATOR_MAGIC = 0x07064b50,
};
enum { WIDE_EXTRA_TAG = 1, ENCRYPTED_FLAG = 1, METHOD_STORED = 0, METHOD_DEFLATED = 8 };

/* The records, as PKWARE's APPNOTE lays them out. Like the machine, they are little-endian. */
#define RECORD struct __attribute__((packed, may_alias))

typedef RECORD {
    uint16_t needed_version, flags, method, time, date;
    uint32_t checksum, packed_bytes, size_bytes;
    uint16_t name_bytes, extra_bytes;
}
EntryFields;

typedef RECORD {
    uint32_t magic;
    EntryFields entry;
}
LocalHeader;

typedef RECORD {
    uint32_t magic;
    uint16_t maker_version;
    EntryFields entry;
    uint16_t comment_bytes, disk, internal_attributes;
    uint32_t external_attributes, header_offset;
}
CentralHeader;

typedef RECORD {
    uint32_t magic;
    uint16_t disk, directory_disk, count_on_disk, count;
    uint32_t directory_bytes, directory_offset;
    uint16_t comment_bytes;
}
EndRecord;

typedef RECORD {
    uint32_t magic, disk;
    uint64_t end_offset;
    uint32_t disk_count;
}
WideLocator;

typedef RECORD {
    uint32_t magic;
    uint64_t record_bytes;
    uint16_t maker_version, needed_version;
    uint32_t disk, directory_disk;
    uint64_t count_on_disk, count, directory_bytes, directory_offset;
}
WideEndRecord;

/* Returns the bytes, which are in `space` if they came from a file; or NULL if the source does not have them. */
static const void *view(const ZipSource *source, uint64_t offset, uint64_t size_bytes, Buffer *space) {
    if (offset > source->size_bytes || size_bytes > source->size_bytes - offset) return NULL;
    if (source->bytes) return source->bytes + offset;
    space->count = 0;
    uint8_t *copy = buffer_extend(space, size_bytes);
    return TEMP_FAILURE_RETRY(pread(source->descriptor, copy, size_bytes, (off_t)offset)) == (ssize_t)size_bytes ? copy
                                                                                                                 : NULL;
}

static bool copy_record(const ZipSource *source, uint64_t offset, void *record, size_t size_bytes, uint32_t magic) {
    SCOPED_BUFFER(space);
    const void *bytes = view(source, offset, size_bytes, &space);
    return bytes && memcmp(memcpy(record, bytes, size_bytes), &magic, sizeof magic) == 0;
}

/* The directory */

typedef struct {
    uint64_t end, size_bytes;
    uint64_t stated_offset; /* from the archive's start, which a script may come before */
} Directory;

bool zip_has_end_record(Bytes bytes) {
    size_t tail_bytes = MIN(bytes.size, 2 * (size_t)UINT16_MAX); /* a comment may follow it */
    return bytes.size >= sizeof(EndRecord) &&
           memmem(bytes.bytes + bytes.size - tail_bytes, tail_bytes, END_SIGNATURE, strlen(END_SIGNATURE));
}

/* One that does not reach the file's end may be padded, or may be only a part of a comment. */
static bool is_true_end(const ZipSource *source, const EndRecord *record, uint64_t offset) {
    uint64_t start = offset - record->directory_bytes;
    uint32_t magic;
    return offset + sizeof *record + record->comment_bytes == source->size_bytes ||
           (copy_record(source, start, &magic, sizeof magic, CENTRAL_MAGIC) &&
            copy_record(source, start - record->directory_offset, &magic, sizeof magic, LOCAL_MAGIC));
}

static bool find_end(const ZipSource *source, uint64_t tail_bytes, Directory *directory) {
    SCOPED_BUFFER(space);
    tail_bytes = MIN(tail_bytes, source->size_bytes);
    uint64_t start = source->size_bytes - tail_bytes;
    const uint8_t *tail = tail_bytes < sizeof(EndRecord) ? NULL : view(source, start, tail_bytes, &space);
    for (size_t at = tail ? tail_bytes - sizeof(EndRecord) + 1 : 0; at-- > 0;) {
        const EndRecord *record = (const EndRecord *)(tail + at);
        if (record->magic != END_MAGIC || !is_true_end(source, record, start + at)) continue;
        *directory = (Directory){start + at, record->directory_bytes, record->directory_offset};
        return true;
    }
    return false;
}

static bool agrees(uint64_t narrow, uint64_t wide) {
    return narrow == wide || narrow == UINT32_MAX;
}

static void widen_directory(const ZipSource *source, Directory *directory) {
    WideLocator locator;
    WideEndRecord record;
    if (copy_record(source, directory->end - sizeof locator, &locator, sizeof locator, WIDE_LOCATOR_MAGIC) &&
        copy_record(source, locator.end_offset, &record, sizeof record, WIDE_END_MAGIC) &&
        agrees(directory->size_bytes, record.directory_bytes) &&
        agrees(directory->stated_offset, record.directory_offset)) {
        *directory = (Directory){locator.end_offset, record.directory_bytes, record.directory_offset};
    }
}

static bool widen_entry(ZipEntry *entry, Bytes extra) {
    uint64_t *const numbers[] = {&entry->size_bytes, &entry->packed_bytes, &entry->header_offset};
    for (Reader blocks = reader_over(extra); reader_remaining(&blocks) && !blocks.failed;) {
        uint16_t tag = reader_u16(&blocks), size_bytes = reader_u16(&blocks);
        Reader block = reader_over((Bytes){reader_take(&blocks, size_bytes), size_bytes});
        if (tag != WIDE_EXTRA_TAG || blocks.failed) continue;
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            if (*numbers[i] == UINT32_MAX) *numbers[i] = reader_u64(&block);
        }
        return !block.failed;
    }
    return true;
}

static bool list_entry(const ZipSource *source, Reader *reader, uint64_t archive_start, Arena *arena,
                       ZipEntries *entries) {
    const CentralHeader *header = (const CentralHeader *)reader_take(reader, sizeof *header);
    if (!header || header->magic != CENTRAL_MAGIC) return false;
    EntryFields fields = header->entry;
    const uint8_t *name = reader_take(reader, (size_t)fields.name_bytes + fields.extra_bytes + header->comment_bytes);
    if (!name || memchr(name, '\0', fields.name_bytes)) return false;
    ZipEntry entry = {.name = arena_copy_text(arena, (const char *)name, fields.name_bytes),
                      .size_bytes = fields.size_bytes,
                      .packed_bytes = fields.packed_bytes,
                      .header_offset = header->header_offset,
                      .checksum = fields.checksum,
                      .is_deflated = fields.method == METHOD_DEFLATED};
    entry.is_unreadable = fields.flags & ENCRYPTED_FLAG || !(entry.is_deflated || fields.method == METHOD_STORED);
    if (!widen_entry(&entry, (Bytes){name + fields.name_bytes, fields.extra_bytes})) return false;
    entry.header_offset += archive_start;
    entry.cost_bytes = MAX(entry.size_bytes, MIN(entry.packed_bytes, source->size_bytes));
    VECTOR_PUSH_IN(arena, entries, entry);
    return true;
}

ZipListing zip_list(const ZipSource *source, size_t count_limit, Arena *arena, ZipEntries *entries) {
    enum { USUAL_TAIL_BYTES = 256, USUAL_ENTRY_BYTES = sizeof(CentralHeader) + 32 };
    Directory directory;
    if (!find_end(source, USUAL_TAIL_BYTES, &directory) &&
        !find_end(source, sizeof(EndRecord) + UINT16_MAX, &directory)) {
        return ZIP_HAS_NO_END;
    }
    widen_directory(source, &directory);
    SCOPED_BUFFER(space);
    uint64_t start = directory.end - directory.size_bytes;
    Reader reader = reader_over((Bytes){view(source, start, directory.size_bytes, &space), directory.size_bytes});
    if (!reader.bytes || directory.stated_offset > start) return ZIP_DIRECTORY_IS_DAMAGED;
    VECTOR_RESERVE_IN(arena, entries, MIN(reader.size / USUAL_ENTRY_BYTES, count_limit));
    while (reader_remaining(&reader)) {
        if (entries->count == count_limit) return ZIP_HAS_TOO_MANY;
        if (!list_entry(source, &reader, start - directory.stated_offset, arena, entries))
            return ZIP_DIRECTORY_IS_DAMAGED;
    }
    return ZIP_LISTED;
}

/* An entry's contents */

static bool inflate_whole(const ZipEntry *entry, const uint8_t *packed, uint8_t *contents) {
    z_stream stream = {.next_in = (uint8_t *)packed, .avail_in = (uInt)entry->packed_bytes};
    stream.next_out = contents;
    stream.avail_out = (uInt)entry->size_bytes;
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false;
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == entry->size_bytes;
    inflateEnd(&stream);
    return is_whole;
}

bool zip_read(const ZipSource *source, const ZipEntry *entry, uint8_t *contents) {
    LocalHeader header;
    if (entry->is_unreadable || entry->packed_bytes > INT32_MAX ||
        !copy_record(source, entry->header_offset, &header, sizeof header, LOCAL_MAGIC)) {
        return false;
    }
    SCOPED_BUFFER(space);
    uint64_t offset = entry->header_offset + sizeof header + header.entry.name_bytes + header.entry.extra_bytes;
    const uint8_t *packed = view(source, offset, entry->packed_bytes, &space);
    if (!packed) return false;
    if (entry->is_deflated && entry->size_bytes) {
        if (!inflate_whole(entry, packed, contents)) return false;
    } else {
        if (!entry->is_deflated && entry->packed_bytes != entry->size_bytes) return false;
        memcpy(contents, packed, entry->size_bytes);
    }
    return crc32_z(0, contents, entry->size_bytes) == entry->checksum;
}
