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

/* The fixed parts of the records in PKWARE's APPNOTE. Each starts with its magic number. */
enum {
    MAGIC_BYTES = 4,
    LOCAL_BYTES = 30,
    CENTRAL_BYTES = 46,
    END_BYTES = 22,
    WIDE_END_BYTES = 56,
    WIDE_LOCATOR_BYTES = 20,
};

/* Returns the bytes, which are in `space` if they came from a file; or NULL if the source does not have them. */
static const uint8_t *view(const ZipSource *source, uint64_t offset, uint64_t size_bytes, Buffer *space) {
    if (offset > source->size_bytes || size_bytes > source->size_bytes - offset) return NULL;
    if (source->bytes) return source->bytes + offset;
    space->count = 0;
    uint8_t *copy = buffer_extend(space, size_bytes);
    return TEMP_FAILURE_RETRY(pread(source->descriptor, copy, size_bytes, (off_t)offset)) == (ssize_t)size_bytes ? copy
                                                                                                                 : NULL;
}

/* Starts reading a record, after its magic number. `bytes` may be NULL. The size is a constant, so once this is inlined
 * the compiler drops the check of each field. */
static inline bool open_record(const uint8_t *bytes, size_t size_bytes, uint32_t magic, Reader *record) {
    *record = reader_over((Bytes){bytes, size_bytes});
    return bytes && reader_u32(record) == magic;
}

static bool has_magic_at(const ZipSource *source, uint64_t offset, uint32_t magic) {
    SCOPED_BUFFER(space);
    return open_record(view(source, offset, MAGIC_BYTES, &space), MAGIC_BYTES, magic, &(Reader){0});
}

/* What an entry's local header and its header in the directory both have. */
typedef struct {
    uint16_t flags, method;
    uint32_t checksum, packed_bytes, size_bytes;
    uint16_t name_bytes, extra_bytes;
} EntryFields;

static inline EntryFields read_entry_fields(Reader *header) {
    EntryFields fields;
    reader_u16(header); /* the version needed */
    fields.flags = reader_u16(header);
    fields.method = reader_u16(header);
    reader_u32(header); /* the time and date */
    fields.checksum = reader_u32(header);
    fields.packed_bytes = reader_u32(header);
    fields.size_bytes = reader_u32(header);
    fields.name_bytes = reader_u16(header);
    fields.extra_bytes = reader_u16(header);
    return fields;
}

/* The directory */

typedef struct {
    uint64_t end, size_bytes;
    uint64_t stated_offset; /* from the archive's start, which a script may come before */
} Directory;

bool zip_has_end_record(Bytes bytes) {
    size_t tail_bytes = MIN(bytes.size, 2 * (size_t)UINT16_MAX); /* a comment may follow it */
    return bytes.size >= END_BYTES &&
           memmem(bytes.bytes + bytes.size - tail_bytes, tail_bytes, END_SIGNATURE, strlen(END_SIGNATURE));
}

/* One that does not reach the file's end may be padded, or may be only a part of a comment. */
static bool is_true_end(const ZipSource *source, const Directory *directory, uint16_t comment_bytes) {
    uint64_t start = directory->end - directory->size_bytes;
    return directory->end + END_BYTES + comment_bytes == source->size_bytes ||
           (has_magic_at(source, start, CENTRAL_MAGIC) &&
            has_magic_at(source, start - directory->stated_offset, LOCAL_MAGIC));
}

static bool find_end(const ZipSource *source, uint64_t tail_bytes, Directory *directory) {
    SCOPED_BUFFER(space);
    tail_bytes = MIN(tail_bytes, source->size_bytes);
    uint64_t start = source->size_bytes - tail_bytes;
    const uint8_t *tail = tail_bytes < END_BYTES ? NULL : view(source, start, tail_bytes, &space);
    for (size_t at = tail ? tail_bytes - END_BYTES + 1 : 0; at-- > 0;) {
        Reader record;
        if (!open_record(tail + at, END_BYTES, END_MAGIC, &record)) continue;
        reader_u64(&record); /* two disks' numbers, and two counts of entries */
        directory->end = start + at;
        directory->size_bytes = reader_u32(&record);
        directory->stated_offset = reader_u32(&record);
        if (is_true_end(source, directory, reader_u16(&record))) return true;
    }
    return false;
}

static bool agrees(uint64_t narrow, uint64_t wide) {
    return narrow == wide || narrow == UINT32_MAX;
}

static void widen_directory(const ZipSource *source, Directory *directory) {
    enum { UNUSED_BYTES = 36 }; /* the record's size, two versions, two disks' numbers and two counts of entries */
    SCOPED_BUFFER(space);
    Reader locator, record;
    const uint8_t *bytes = view(source, directory->end - WIDE_LOCATOR_BYTES, WIDE_LOCATOR_BYTES, &space);
    if (!open_record(bytes, WIDE_LOCATOR_BYTES, WIDE_LOCATOR_MAGIC, &locator)) return;
    reader_u32(&locator); /* a disk's number */
    Directory wide = {.end = reader_u64(&locator)};
    if (!open_record(view(source, wide.end, WIDE_END_BYTES, &space), WIDE_END_BYTES, WIDE_END_MAGIC, &record)) return;
    reader_take(&record, UNUSED_BYTES);
    wide.size_bytes = reader_u64(&record);
    wide.stated_offset = reader_u64(&record);
    if (agrees(directory->size_bytes, wide.size_bytes) && agrees(directory->stated_offset, wide.stated_offset))
        *directory = wide;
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
    Reader header;
    if (!open_record(reader_take(reader, CENTRAL_BYTES), CENTRAL_BYTES, CENTRAL_MAGIC, &header)) return false;
    reader_u16(&header); /* the version that made it */
    EntryFields fields = read_entry_fields(&header);
    uint16_t comment_bytes = reader_u16(&header);
    reader_u64(&header); /* a disk's number, and the file's attributes */
    uint32_t header_offset = reader_u32(&header);
    const uint8_t *name = reader_take(reader, (size_t)fields.name_bytes + fields.extra_bytes + comment_bytes);
    if (!name || memchr(name, '\0', fields.name_bytes)) return false;
    ZipEntry entry = {.name = arena_copy_text(arena, (const char *)name, fields.name_bytes),
                      .size_bytes = fields.size_bytes,
                      .packed_bytes = fields.packed_bytes,
                      .header_offset = header_offset,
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
    enum { USUAL_TAIL_BYTES = 256, USUAL_ENTRY_BYTES = CENTRAL_BYTES + 32 };
    Directory directory;
    if (!find_end(source, USUAL_TAIL_BYTES, &directory) && !find_end(source, END_BYTES + UINT16_MAX, &directory)) {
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
    if (entry->is_unreadable || entry->packed_bytes > INT32_MAX) return false;
    SCOPED_BUFFER(space);
    Reader header;
    if (!open_record(view(source, entry->header_offset, LOCAL_BYTES, &space), LOCAL_BYTES, LOCAL_MAGIC, &header))
        return false;
    EntryFields fields = read_entry_fields(&header);
    uint64_t offset = entry->header_offset + LOCAL_BYTES + fields.name_bytes + fields.extra_bytes;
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
