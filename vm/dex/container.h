/* From version 041 on, one file may hold several DEX files. Each has its own header and map, their offsets count from
 * the start of the container, and an earlier one may use a later one's data, such as its strings.
 *
 * The `bytes` of such a DexFile are the whole container's. Any older file is a container of one. */
#pragma once

#include "base/vector.h"
#include "dex/dex_file.h"

enum {
    DEX_CONTAINER_VERSION = 41,
    DEX_CONTAINER_LIMIT = 256, /* of files in it: what they share is checked again for each */
};

typedef struct {
    DexHeader common; /* its file_size is the distance to the next header */
    uint32_t container_size, header_offset;
} DexContainerHeader;

typedef struct {
    DexFile file;
    Bytes part; /* from its header up to the next. dex_file_open_trusted takes that header */
} DexPart;

typedef VECTOR(DexPart) DexParts;

/* Checks each file as dex_file_open does the first, and appends it. */
MUST_CHECK bool dex_container_open(Bytes bytes, Arena *arena, DexParts *parts, Error *error);

static inline uint32_t dex_header_version(const DexHeader *header) {
    return (uint32_t)(header->magic[5] - '0') * 10 + (uint32_t)(header->magic[6] - '0');
}

/* The container that a checked header lies in. */
static inline Bytes dex_container_of(const DexHeader *header) {
    if (dex_header_version(header) < DEX_CONTAINER_VERSION) return (Bytes){(const uint8_t *)header, header->file_size};
    const DexContainerHeader *whole = (const DexContainerHeader *)header;
    return (Bytes){(const uint8_t *)header - whole->header_offset, whole->container_size};
}
