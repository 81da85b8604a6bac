/* The file is a header, a perfect hash table (redirects, then offsets of locations), the locations, their strings, and
 * the resources. A location is a list of attributes: a byte `kind << 3 | length - 1`, then a big-endian number. */
#include "classfile/jimage.h"

#include "base/texts.h"

#define JIMAGE_MAGIC 0xcafedada
enum { JIMAGE_VERSION = 0x10000, HASH_MULTIPLIER = 0x01000193 };
enum { END, MODULE, FOLDER, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, ATTRIBUTE_KINDS };

static Bytes take(Reader *reader, size_t size) {
    return (Bytes){reader_take(reader, size), size};
}

bool jimage_open(Bytes bytes, Jimage *image, Error *error) {
    Reader reader = reader_over(bytes);
    if (reader_u32(&reader) != JIMAGE_MAGIC) return error_set(error, "not a jimage file");
    uint32_t version = reader_u32(&reader);
    if (version != JIMAGE_VERSION) return error_set(error, "unknown jimage version %#x", version);
    reader_u64(&reader); /* flags, and a count that the table's length repeats */
    image->resource_count = reader_u32(&reader);
    uint32_t locations_bytes = reader_u32(&reader);
    uint32_t strings_bytes = reader_u32(&reader);
    image->redirects = take(&reader, image->resource_count * sizeof(uint32_t));
    image->offsets = take(&reader, image->resource_count * sizeof(uint32_t));
    image->locations = take(&reader, locations_bytes);
    image->strings = take(&reader, strings_bytes);
    image->contents = take(&reader, reader_remaining(&reader));
    if (reader.failed || !strings_bytes || image->strings.bytes[strings_bytes - 1]) {
        return error_set(error, "the jimage index is damaged");
    }
    return true;
}

static uint32_t table_entry(Bytes table, uint32_t index) {
    Reader reader = reader_over(table);
    reader_seek(&reader, index * sizeof(uint32_t));
    return reader_u32(&reader);
}

bool jimage_resource(const Jimage *image, uint32_t index, JimageResource *resource) {
    uint64_t values[ATTRIBUTE_KINDS] = {0};
    Reader reader = reader_over(image->locations);
    reader_seek(&reader, table_entry(image->offsets, index));
    for (int count = 0;; count++) {
        uint8_t header = reader_u8(&reader);
        uint32_t kind = header >> 3;
        if (kind == END) break;
        if (kind >= ATTRIBUTE_KINDS || count == ATTRIBUTE_KINDS) return false;
        for (int i = 0; i <= (header & 7); i++) values[kind] = values[kind] << 8 | reader_u8(&reader);
        if (kind <= EXTENSION && values[kind] >= image->strings.size) return false;
    }
    Reader contents = reader_over(image->contents);
    reader_seek(&contents, values[OFFSET]);
    const char *strings = (const char *)image->strings.bytes;
    *resource =
        (JimageResource){.module = strings + values[MODULE],
                         .folder = strings + values[FOLDER],
                         .base = strings + values[BASE],
                         .extension = strings + values[EXTENSION],
                         .contents = take(&contents, values[COMPRESSED_SIZE] ? values[COMPRESSED_SIZE] : values[SIZE]),
                         .is_compressed = values[COMPRESSED_SIZE] != 0};
    return !reader.failed && !contents.failed;
}

static uint32_t bucket_of(const Jimage *image, const char *path, uint32_t seed) {
    for (; *path; path++) seed = seed * HASH_MULTIPLIER ^ (uint8_t)*path;
    return (seed & INT32_MAX) % image->resource_count;
}

/* What follows a part of a path, with its punctuation, which an empty part lacks. NULL if it is not there. */
static const char *after_part(const char *path, const char *before, const char *part, const char *after) {
    const char *pieces[] = {before, part, after};
    for (size_t i = 0; i < COUNT_OF(pieces) && *part && path; i++) path = text_after(path, pieces[i]);
    return path;
}

bool jimage_find(const Jimage *image, const char *path, JimageResource *resource) {
    if (!image->resource_count) return false;
    int32_t redirect = (int32_t)table_entry(image->redirects, bucket_of(image, path, HASH_MULTIPLIER));
    uint32_t index = redirect < 0 ? (uint32_t)(-1 - redirect) : bucket_of(image, path, (uint32_t)redirect);
    if (!redirect || index >= image->resource_count || !jimage_resource(image, index, resource)) return false;
    path = after_part(path, "/", resource->module, "/");
    path = after_part(path, "", resource->folder, "/");
    path = after_part(path, "", resource->base, "");
    path = after_part(path, ".", resource->extension, "");
    return path && !*path;
}
