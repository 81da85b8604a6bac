/* The file that holds an app image: a header page, and then its parts, each from the start of a page.
 * libcore/app_image/app_image.h says what they hold. */
#pragma once

#include "base/compile_filter.h"
#include "cache/image.h"
#include "dex/odex.h"
#include "runtime/code/layer.h"

/* An app's profile is no longer recorded once this many images have been made from it. */
enum { GENERATION_LIMIT = 8 };

typedef enum { PART_METADATA, PART_HEAP, PART_CODE, PART_PROFILE, PART_COUNT } AppImagePart;

/* What the parts fit, exactly. */
typedef struct {
    ImageKey boot_key;
    uint32_t boot_checksum, odex_checksum;
    uint64_t cpu_features;
} AppImageBasis;

/* With no metadata, it only says that no image is to be had. */
typedef struct {
    char magic[8];
    uint32_t generation; /* how many times runs have been merged into its profile */
    CompileFilter filter;
    AppImageBasis basis;
    struct {
        uint64_t offset_bytes, size_bytes;
    } parts[PART_COUNT];
    size_t object_bytes; /* of the heap's part */
    CodeLayerShape code;
    struct AppImage *record; /* in the metadata */
} AppImageHeader;

/* The boot image has been mapped. `odex` may be NULL. */
AppImageBasis app_image_basis(const Odex *odex);
/* Fills in the header's magic and parts. Leaves errno set on failure. */
MUST_CHECK bool app_image_file_write(int descriptor, AppImageHeader *header, const Bytes parts[PART_COUNT]);
/* Zeroes the header if the descriptor is -1, or not of such a file. */
void app_image_file_read_header(int descriptor, AppImageHeader *header);
