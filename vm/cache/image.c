#include "cache/image.h"

#include "base/file.h"
#include "base/metadata_space.h"
#include "gc/heap.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MAGIC "roeimage"

static ImageHeader mapped;

static uint32_t add_to_checksum(uint32_t checksum, Bytes bytes) {
    return (uint32_t)crc32_z(checksum, bytes.bytes, bytes.size);
}

static size_t code_offset_bytes(const ImageHeader *header) {
    return PAGE_BYTES + header->metadata_bytes + header->heap_bytes;
}

static size_t file_bytes(const ImageHeader *header) {
    return code_offset_bytes(header) + code_layer_bytes(header->code_shape);
}

typedef struct {
    ImageHeader header;
    Bytes metadata, heap, code;
} ImageParts;

static bool write_parts(int descriptor, const void *context) {
    const ImageParts *parts = context;
    const ImageHeader *header = &parts->header;
    return file_write_all(descriptor, header, sizeof *header) &&
           file_write_sparsely(descriptor, parts->metadata, PAGE_BYTES) &&
           file_write_sparsely(descriptor, parts->heap, PAGE_BYTES + header->metadata_bytes) &&
           file_write_sparsely(descriptor, parts->code, code_offset_bytes(header)) &&
           ftruncate(descriptor, (off_t)file_bytes(header)) == 0 &&
           futimens(descriptor, (struct timespec[]){header->written_at, header->written_at}) == 0;
}

bool image_write(const char *path, const ImageKey *key, const ImageContents *contents, Error *error) {
    Bytes heap = contents->heap, code = contents->code;
    Bytes metadata = {(const uint8_t *)METADATA_BASE, align_up(metadata_space_used_bytes(), PAGE_BYTES)};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    ImageHeader header = {.magic = MAGIC,
                          .key = *key,
                          .metadata_bytes = metadata.size,
                          .heap_bytes = heap.size,
                          .code_shape = contents->code_shape,
                          .written_at = now,
                          .checksum = add_to_checksum(add_to_checksum(add_to_checksum(0, metadata), heap), code)};
    return file_replace_with(path, write_parts, &(ImageParts){header, metadata, heap, code}, error);
}

bool image_is_older_than(const ImageFile *image, struct timespec modified) {
    struct timespec written = image->header.written_at;
    return modified.tv_sec != written.tv_sec ? modified.tv_sec > written.tv_sec : modified.tv_nsec > written.tv_nsec;
}

static bool is_intact(const ImageFile *image, const char *path, Error *error) {
    CLEANUP(file_unmap) Bytes contents = {0};
    return file_map_descriptor(image->descriptor, path, &contents, error) &&
           add_to_checksum(0, (Bytes){contents.bytes + PAGE_BYTES, contents.size - PAGE_BYTES}) ==
               image->header.checksum;
}

static bool check(ImageFile *image, const char *path, const ImageKey *key, Error *error) {
    ImageHeader *header = &image->header;
    struct stat status;
    if (image->descriptor < 0 || fstat(image->descriptor, &status) != 0) return error_set_errno(error, "%s", path);
    if (pread(image->descriptor, header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->magic, MAGIC, sizeof header->magic) != 0 || header->metadata_bytes > METADATA_RESERVED_BYTES ||
        header->heap_bytes > HEAP_RESERVED_BYTES || file_bytes(header) != (size_t)status.st_size ||
        (image_is_older_than(image, status.st_mtim) && !is_intact(image, path, error))) {
        return error_set(error, "%s is damaged", path);
    }
    return memcmp(&header->key, key, sizeof *key) == 0 ||
           error_set(error, "%s was made for another JDK or another build of roe", path);
}

bool image_open(const char *path, const ImageKey *key, ImageFile *image, Error *error) {
    image->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (check(image, path, key, error)) return true;
    image_close(image);
    return false;
}

bool image_map(const ImageFile *image, Error *error) {
    const ImageHeader *header = &image->header;
    mapped = *header;
    if (mmap((void *)METADATA_BASE, header->metadata_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
             image->descriptor, PAGE_BYTES) == MAP_FAILED) {
        return error_set_errno(error, "cannot map the boot image");
    }
    if (!heap_map_image(image->descriptor, PAGE_BYTES + header->metadata_bytes, header->heap_bytes, error) ||
        !code_layer_map(CODE_LAYER_BOOT, header->code_shape, image->descriptor, code_offset_bytes(header), error)) {
        return false;
    }
    code_layer_adopt(CODE_LAYER_BOOT, header->code_shape);
    return true;
}

const ImageHeader *image_mapped_header(void) {
    return &mapped;
}

void image_close(ImageFile *image) {
    file_close(&image->descriptor);
}
