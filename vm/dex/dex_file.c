#include "dex/dex_file.h"

#include "dex/container.h"
#include "dex/mutf8.h"

#include <zlib.h>

bool dex_file_has_magic(Bytes bytes) {
    return bytes.size >= 4 && memcmp(bytes.bytes, "dex\n", 4) == 0;
}

uint32_t dex_file_checksum(Bytes bytes) {
    size_t start = offsetof(DexHeader, signature);
    return (uint32_t)adler32_z(adler32_z(0, NULL, 0), bytes.bytes + start, bytes.size - start);
}

void dex_file_open_trusted(const uint8_t *start, DexFile *file) {
    const DexHeader *header = (const DexHeader *)start;
    Bytes container = dex_container_of(header);
    const uint8_t *bytes = container.bytes;
    *file = (DexFile){
        .bytes = bytes,
        .size_bytes = (uint32_t)container.size,
        .version = dex_header_version(header),
        .string_offsets = (const uint32_t *)(bytes + header->strings.offset),
        .string_count = header->strings.count,
        .type_strings = (const uint32_t *)(bytes + header->types.offset),
        .type_count = header->types.count,
        .protos = (const DexProtoId *)(bytes + header->protos.offset),
        .proto_count = header->protos.count,
        .fields = (const DexFieldId *)(bytes + header->fields.offset),
        .field_count = header->fields.count,
        .methods = (const DexMethodId *)(bytes + header->methods.offset),
        .method_count = header->methods.count,
        .class_defs = (const DexClassDef *)(bytes + header->class_defs.offset),
        .class_def_count = header->class_defs.count,
    };
    /* Only the map knows of the two newest tables. */
    const DexMap *map = (const DexMap *)(bytes + header->map_offset);
    for (const DexMapItem *item = map->items; item < map->items + map->count; item++) {
        if (item->type == DEX_ITEM_CALL_SITE_ID) {
            file->call_site_offsets = (const uint32_t *)(bytes + item->section.offset);
            file->call_site_count = item->section.count;
        } else if (item->type == DEX_ITEM_METHOD_HANDLE) {
            file->method_handles = (const DexMethodHandle *)(bytes + item->section.offset);
            file->method_handle_count = item->section.count;
        }
    }
}

uint32_t dex_pool_size(const DexFile *file, DexPool pool) {
    switch (pool) {
    case DEX_STRINGS: return file->string_count;
    case DEX_TYPES: return file->type_count;
    case DEX_PROTOS: return file->proto_count;
    case DEX_FIELDS: return file->field_count;
    case DEX_METHODS: return file->method_count;
    case DEX_CALL_SITES: return file->call_site_count;
    case DEX_METHOD_HANDLES: return file->method_handle_count;
    default: return 0;
    }
}

static uint32_t find_text(const DexFile *file, const char *text_of(const DexFile *, uint32_t), uint32_t count,
                          const char *text) {
    for (uint32_t low = 0, high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = mutf8_compare(text_of(file, middle), text);
        if (order == 0) return middle;
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return DEX_NO_INDEX;
}

uint32_t dex_find_string(const DexFile *file, const char *text) {
    return find_text(file, dex_string, file->string_count, text);
}

uint32_t dex_find_type(const DexFile *file, const char *descriptor) {
    return find_text(file, dex_type_descriptor, file->type_count, descriptor);
}

const DexClassDef *dex_find_class(const DexFile *file, const char *descriptor) {
    uint32_t type_index = dex_find_type(file, descriptor);
    if (type_index == DEX_NO_INDEX) return NULL;
    for (uint32_t i = 0; i < file->class_def_count; i++) {
        if (file->class_defs[i].class_index == type_index) return &file->class_defs[i];
    }
    return NULL;
}

bool dex_proto_equals(const DexFile *file, uint32_t proto_index, const DexFile *other, uint32_t other_proto_index) {
    if (file->bytes == other->bytes) return proto_index == other_proto_index;
    DexTypeList ours = dex_proto_parameters(file, proto_index);
    DexTypeList theirs = dex_proto_parameters(other, other_proto_index);
    if (ours.count != theirs.count) return false;
    for (uint32_t i = 0; i < ours.count; i++) {
        const char *descriptor = dex_type_descriptor(file, ours.type_indexes[i]);
        if (strcmp(descriptor, dex_type_descriptor(other, theirs.type_indexes[i])) != 0) return false;
    }
    return strcmp(dex_proto_return_descriptor(file, proto_index),
                  dex_proto_return_descriptor(other, other_proto_index)) == 0;
}

bool dex_proto_matches(const DexFile *file, uint32_t proto_index, const char *descriptor) {
    if (*descriptor++ != '(') return false;
    DexTypeList parameters = dex_proto_parameters(file, proto_index);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const char *parameter = dex_type_descriptor(file, parameters.type_indexes[i]);
        size_t length = strlen(parameter);
        if (strncmp(descriptor, parameter, length) != 0) return false;
        descriptor += length;
    }
    return *descriptor == ')' && strcmp(descriptor + 1, dex_proto_return_descriptor(file, proto_index)) == 0;
}

char *dex_proto_descriptor(const DexFile *file, uint32_t proto_index, Arena *arena) {
    DexTypeList parameters = dex_proto_parameters(file, proto_index);
    const char *result = dex_proto_return_descriptor(file, proto_index);
    size_t size_bytes = sizeof "()" + strlen(result);
    for (uint32_t i = 0; i < parameters.count; i++) {
        size_bytes += strlen(dex_type_descriptor(file, parameters.type_indexes[i]));
    }
    char *descriptor = arena_allocate(arena, size_bytes, 1);
    char *end = stpcpy(descriptor, "(");
    for (uint32_t i = 0; i < parameters.count; i++) {
        end = stpcpy(end, dex_type_descriptor(file, parameters.type_indexes[i]));
    }
    stpcpy(stpcpy(end, ")"), result);
    return descriptor;
}

static const uint8_t reference_kinds[] = {
    [DEX_HANDLE_INSTANCE_GET] = 1,  [DEX_HANDLE_STATIC_GET] = 2,         [DEX_HANDLE_INSTANCE_PUT] = 3,
    [DEX_HANDLE_STATIC_PUT] = 4,    [DEX_HANDLE_INVOKE_INSTANCE] = 5,    [DEX_HANDLE_INVOKE_STATIC] = 6,
    [DEX_HANDLE_INVOKE_DIRECT] = 7, [DEX_HANDLE_INVOKE_CONSTRUCTOR] = 8, [DEX_HANDLE_INVOKE_INTERFACE] = 9,
};

uint8_t dex_method_handle_reference_kind(DexMethodHandleKind kind) {
    return reference_kinds[kind];
}

DexMethodHandleKind dex_method_handle_kind(uint8_t reference_kind) {
    const uint8_t *found = memchr(reference_kinds, reference_kind, sizeof reference_kinds);
    CHECK(found);
    return (DexMethodHandleKind)(found - reference_kinds);
}

const DexTry *dex_code_find_try(const DexCode *code, uint32_t pc) {
    const DexTry *tries = dex_code_tries(code);
    for (uint32_t low = 0, high = code->tries_size; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (pc < tries[middle].start_pc) {
            high = middle;
        } else if (pc - tries[middle].start_pc >= tries[middle].size_units) {
            low = middle + 1;
        } else {
            return &tries[middle];
        }
    }
    return NULL;
}
