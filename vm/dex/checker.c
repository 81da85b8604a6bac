/* dex_file_open: checks the header and the map, and then has the items and the tables checked. */
#include "dex/checker.h"

#include "base/memory.h"
#include "dex/container.h"

#include <stdarg.h>
#include <stdio.h>

bool checker_fail(Checker *self, const char *format, ...) {
    char cause[sizeof self->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set_kind(self->error, ERROR_FORMAT, "DEX %s at 0x%zx: %s", self->item_name, self->item_offset, cause);
}

bool checker_index(Checker *self, DexPool pool, uint64_t index) {
    uint32_t size = dex_pool_size(self->file, pool);
    return LIKELY(index < size) ||
           checker_fail(self, "%s index %lu is out of range (there are %u)", dex_pool_name(pool), index, size);
}

bool checker_offset(Checker *self, Mark kind, uint32_t offset) {
    if (offset < self->file->size_bytes && (self->marks[offset] & MARK_KIND_MASK) == kind) return true;
    return checker_fail(self, "offset 0x%x does not lead to the right kind of item", offset);
}

bool checker_type(Checker *self, uint32_t type_index, const char *starts) {
    if (!checker_index(self, DEX_TYPES, type_index)) return false;
    const char *descriptor = dex_type_descriptor(self->file, type_index);
    return strchr(starts, *descriptor) || checker_fail(self, "type %s cannot stand here", descriptor);
}

/* 036 is 035 under another name, which Dalvik took and ART does not. */
static bool check_version(Checker *self, const DexHeader *header) {
    static const char versions[][4] = {"035", "036", "037", "038", "039", "040", "041"};
    const char *version = header->magic + sizeof header->magic - sizeof *versions;
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (memcmp(version, versions[i], sizeof *versions) == 0) return true;
    }
    int digits = (int)strspn((char[]){version[0], version[1], version[2], 0}, "0123456789");
    return checker_fail(self, "version \"%.*s\" is not 035 to 041", digits, version);
}

static bool check_size(Checker *self, Bytes bytes, uint32_t offset) {
    const DexHeader *header = (const DexHeader *)(bytes.bytes + offset);
    bool is_contained = dex_header_version(header) >= DEX_CONTAINER_VERSION;
    if (header->header_size != (is_contained ? sizeof(DexContainerHeader) : sizeof *header) ||
        header->header_size > bytes.size - offset) {
        return checker_fail(self, "header size %u", header->header_size);
    }
    const DexContainerHeader *whole = is_contained ? (const DexContainerHeader *)header : NULL;
    uint32_t size_bytes = whole ? whole->container_size : header->file_size;
    /* As on ART, whatever follows the container is ignored. `bytes` are cut to size once its first header is read. */
    if (offset ? size_bytes != bytes.size : size_bytes > bytes.size)
        return checker_fail(self, "the file has %zu bytes, not %u", bytes.size, size_bytes);
    if ((whole ? whole->header_offset : 0) != offset) return checker_fail(self, "it says that it is elsewhere");
    return (header->file_size >= header->header_size && header->file_size <= size_bytes - offset) ||
           checker_fail(self, "%u bytes do not fit its container", header->file_size);
}

static bool check_header(Checker *self, Bytes bytes, uint32_t offset) {
    Bytes rest = {bytes.bytes + offset, bytes.size - offset};
    if (!dex_file_has_magic(rest) || offset % 4) {
        return offset ? checker_fail(self, "no DEX file starts here")
                      : error_set_kind(self->error, ERROR_FORMAT, "not a DEX file");
    }
    if (rest.size < sizeof(DexHeader)) return checker_fail(self, "the file has only %zu bytes", bytes.size);
    const DexHeader *header = (const DexHeader *)rest.bytes;
    if (!check_version(self, header)) return false;
    if (header->endian_tag != DEX_ENDIAN_TAG) return checker_fail(self, "byte order tag 0x%x", header->endian_tag);
    if (!check_size(self, bytes, offset)) return false;
    uint32_t checksum = dex_file_checksum((Bytes){rest.bytes, header->file_size});
    return header->checksum == checksum ||
           checker_fail(self, "the checksum is 0x%08x, not 0x%08x", checksum, header->checksum);
}

static const DexMap *take_map(Checker *self, Bytes bytes, uint32_t offset) {
    self->item_name = "map";
    self->item_offset = offset;
    Reader reader = reader_over(bytes);
    reader_seek(&reader, offset);
    reader_take(&reader, reader_u32(&reader) * sizeof(DexMapItem));
    if (!reader.failed && offset % 4 == 0) return (const DexMap *)(bytes.bytes + offset);
    checker_fail(self, "misaligned, or runs past the end");
    return NULL;
}

/* 0 for an item with no fixed size. */
static size_t fixed_item_bytes(DexItemType type) {
    static const uint8_t sizes[] = {
        [DEX_ITEM_HEADER] = sizeof(DexHeader),
        [DEX_ITEM_STRING_ID] = sizeof(uint32_t),
        [DEX_ITEM_TYPE_ID] = sizeof(uint32_t),
        [DEX_ITEM_PROTO_ID] = sizeof(DexProtoId),
        [DEX_ITEM_FIELD_ID] = sizeof(DexFieldId),
        [DEX_ITEM_METHOD_ID] = sizeof(DexMethodId),
        [DEX_ITEM_CLASS_DEF] = sizeof(DexClassDef),
        [DEX_ITEM_CALL_SITE_ID] = sizeof(uint32_t),
        [DEX_ITEM_METHOD_HANDLE] = sizeof(DexMethodHandle),
    };
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

static bool is_known_type(DexItemType type) {
    return type <= DEX_ITEM_METHOD_HANDLE || (type >= DEX_ITEM_MAP && type <= DEX_ITEM_ANNOTATION_SET) ||
           (type >= DEX_ITEM_CLASS_DATA && type <= DEX_ITEM_ANNOTATIONS_DIRECTORY) || type == DEX_ITEM_HIDDEN_API;
}

const DexMapItem *checker_find_section(const DexMap *map, DexItemType type) {
    for (const DexMapItem *item = map->items; item < map->items + map->count; item++) {
        if (item->type == type) return item;
    }
    return NULL;
}

static bool check_map(Checker *self, const DexMap *map, const DexHeader *header) {
    Bytes container = dex_container_of(header);
    size_t start = (size_t)((const uint8_t *)header - container.bytes);
    size_t end = start; /* a file may use the data of a later one, but not of an earlier */
    for (const DexMapItem *item = map->items; item < map->items + map->count; item++) {
        if (!is_known_type(item->type) || checker_find_section(map, item->type) != item) {
            return checker_fail(self, "section type 0x%x is unknown or repeated", item->type);
        }
        size_t item_bytes = fixed_item_bytes(item->type);
        bool is_in_place = item->section.offset >= end && (!item_bytes || item->section.offset % 4 == 0);
        if (item->type == DEX_ITEM_HEADER) item_bytes = header->header_size;
        end = item->section.offset + item->section.count * item_bytes;
        if (!is_in_place || end > container.size) {
            return checker_fail(self, "section type 0x%x is out of place at 0x%x", item->type, item->section.offset);
        }
    }
    const DexSection stated[] = {
        [DEX_ITEM_HEADER] = {1, (uint32_t)start},  [DEX_ITEM_STRING_ID] = header->strings,
        [DEX_ITEM_TYPE_ID] = header->types,        [DEX_ITEM_PROTO_ID] = header->protos,
        [DEX_ITEM_FIELD_ID] = header->fields,      [DEX_ITEM_METHOD_ID] = header->methods,
        [DEX_ITEM_CLASS_DEF] = header->class_defs,
    };
    for (DexItemType type = 0; type < COUNT_OF(stated); type++) {
        const DexMapItem *item = checker_find_section(map, type);
        DexSection mapped = item ? item->section : (DexSection){0};
        if (mapped.count != stated[type].count || mapped.offset != stated[type].offset) {
            return checker_fail(self, "section type 0x%x is not where the header says", type);
        }
    }
    const DexMapItem *own = checker_find_section(map, DEX_ITEM_MAP);
    return (own && own->section.count == 1 && own->section.offset == header->map_offset) ||
           checker_fail(self, "it does not list itself where the header says");
}

static bool open_at(Bytes bytes, uint32_t offset, DexFile *file, Error *error) {
    if ((uintptr_t)bytes.bytes % 4) return error_set_kind(error, ERROR_FORMAT, "DEX is not aligned to 4 bytes");
    Checker self = {.file = file, .error = error, .item_name = "header", .item_offset = offset};
    if (!check_header(&self, bytes, offset)) return false;
    const DexHeader *header = (const DexHeader *)(bytes.bytes + offset);
    bytes = dex_container_of(header);
    const DexMap *map = take_map(&self, bytes, header->map_offset);
    if (!map || !check_map(&self, map, header)) return false;
    dex_file_open_trusted(bytes.bytes + offset, file);
    AUTO_FREE uint8_t *marks = memory_allocate(bytes.size, 1);
    self.marks = marks;
    return check_items(&self, map) && check_ids(&self) && check_classes(&self);
}

bool dex_file_open(Bytes bytes, DexFile *file, Error *error) {
    return open_at(bytes, 0, file, error);
}

bool dex_container_open(Bytes bytes, Arena *arena, DexParts *parts, Error *error) {
    uint32_t offset = 0;
    for (uint32_t count = 0; count < DEX_CONTAINER_LIMIT; count++) {
        DexFile file = {0};
        if (!open_at(bytes, offset, &file, error)) return false;
        bytes.size = file.size_bytes;
        Bytes part = {bytes.bytes + offset, ((const DexHeader *)(bytes.bytes + offset))->file_size};
        VECTOR_PUSH_IN(arena, parts, (DexPart){file, part});
        offset += (uint32_t)part.size;
        if (offset == bytes.size) return true;
    }
    return error_set_kind(error, ERROR_FORMAT, "a container has more than %d DEX files", DEX_CONTAINER_LIMIT);
}
