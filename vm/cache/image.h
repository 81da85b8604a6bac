/* The file that holds a booted VM: a header page, the metadata space, the heap's image space and compiled code. They
 * are mapped back at their fixed addresses, privately, so the file is used as it is and its pages are shared until they
 * are written. */
#pragma once

#include "runtime/code/layer.h"

#include <time.h>

/* A hash of everything that the image's contents depend on. */
typedef struct {
    uint8_t bytes[32];
} ImageKey;

typedef struct {
    char magic[8];
    ImageKey key;
    uint64_t metadata_bytes, heap_bytes; /* in whole pages */
    CodeLayerShape code_shape;
    struct timespec written_at; /* the file's own modification time */
    uint32_t checksum;          /* of what follows the header's page */
} ImageHeader;

typedef struct {
    int descriptor;
    ImageHeader header;
} ImageFile;

typedef struct {
    Bytes heap; /* from vm_freeze */
    Bytes code; /* from code_layer_finish */
    CodeLayerShape code_shape;
} ImageContents;

/* Writes this process's metadata too. A reader sees the old file or the whole new one. */
MUST_CHECK bool image_write(const char *path, const ImageKey *key, const ImageContents *contents, Error *error);

/* Fails if the file is missing, has another key or is damaged. Reading every byte takes longer than a launch, so the
 * checksum is tested only if the file has been modified since it was written. */
MUST_CHECK bool image_open(const char *path, const ImageKey *key, ImageFile *image, Error *error);
/* Whether a file with this modification time has changed since the image was written. */
bool image_is_older_than(const ImageFile *image, struct timespec modified);
/* Follows vm_reserve. */
MUST_CHECK bool image_map(const ImageFile *image, Error *error);
/* That of the image that was mapped. */
const ImageHeader *image_mapped_header(void);
void image_close(ImageFile *image);
