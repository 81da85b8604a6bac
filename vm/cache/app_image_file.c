#include "cache/app_image_file.h"

#include "arch/x86_64/features.h"
#include "base/file.h"

#include <unistd.h>

#define MAGIC "roeapp\n"

AppImageBasis app_image_basis(const Odex *odex) {
    const ImageHeader *boot = image_mapped_header();
    return (AppImageBasis){boot->key, boot->checksum, odex ? odex_checksum(odex) : 0, cpu_features()};
}

bool app_image_file_write(int descriptor, AppImageHeader *header, const Bytes parts[PART_COUNT]) {
    memcpy(header->magic, MAGIC, sizeof header->magic);
    size_t offset_bytes = PAGE_BYTES;
    for (AppImagePart part = 0; part < PART_COUNT; part++) {
        header->parts[part].offset_bytes = offset_bytes;
        header->parts[part].size_bytes = parts[part].size;
        if (!file_write_sparsely(descriptor, parts[part], offset_bytes)) return false;
        offset_bytes += align_up(parts[part].size, PAGE_BYTES);
    }
    return file_write_sparsely(descriptor, (Bytes){(const uint8_t *)header, sizeof *header}, 0) &&
           ftruncate(descriptor, (off_t)offset_bytes) == 0;
}

void app_image_file_read_header(int descriptor, AppImageHeader *header) {
    if (descriptor < 0 || pread(descriptor, header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->magic, MAGIC, sizeof header->magic) != 0 || header->filter >= FILTER_COUNT) {
        *header = (AppImageHeader){0};
    }
}
