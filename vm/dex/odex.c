#include "dex/odex.h"

#include "base/hash_table.h"
#include "dex/container.h"

#include <zlib.h>

#define ODEX_MAGIC "roeodex\n"

enum { MAX_DEX_FILES = UINT16_MAX, NO_CLASS_DEF = UINT16_MAX, ALIGNMENT = 8 };

/* Offsets count bytes from the header. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* CRC-32 of all that follows */
    uint8_t key[ODEX_KEY_BYTES];
    uint32_t size_bytes;
    uint32_t dex_count; /* their entries follow the header */
    DexSection buckets, extra;
} OdexHeader;

struct OdexEntry {
    uint32_t origin_offset, dex_offset, class_flags_offset, field_slots_offset, vtable_slots_offset;
};

/* The index is open-addressed, and never full. */
struct OdexBucket {
    uint32_t hash;
    uint32_t descriptor_offset; /* 0 in an empty bucket */
    uint16_t dex_number, class_def_index;
};

/* Reading. */

static bool lies_within(size_t size_bytes, size_t offset, size_t count, size_t item_bytes) {
    return offset <= size_bytes && count <= (size_bytes - offset) / item_bytes;
}

static Odex view_of(Bytes bytes) {
    const OdexHeader *header = (const OdexHeader *)bytes.bytes;
    return (Odex){
        .bytes = bytes,
        .key = header->key,
        .extra = {bytes.bytes + header->extra.offset, header->extra.count},
        .dex_count = header->dex_count,
        .bucket_count = header->buckets.count,
        .entries = (const OdexEntry *)(header + 1),
        .buckets = (const OdexBucket *)(bytes.bytes + header->buckets.offset),
    };
}

bool odex_open(Bytes bytes, Odex *odex, Error *error) {
    const OdexHeader *header = (const OdexHeader *)bytes.bytes;
    if (bytes.size < sizeof *header || memcmp(header->magic, ODEX_MAGIC, sizeof header->magic) != 0) {
        return error_set(error, "not an odex file");
    }
    if (header->version != ODEX_VERSION) {
        return error_set(error, "odex version %u, where %d is needed", header->version, ODEX_VERSION);
    }
    if (header->size_bytes != bytes.size) {
        return error_set(error, "odex of %zu bytes, where its header says %u", bytes.size, header->size_bytes);
    }
    if (!lies_within(bytes.size, sizeof *header, header->dex_count, sizeof(OdexEntry)) ||
        !lies_within(bytes.size, header->buckets.offset, header->buckets.count, sizeof(OdexBucket)) ||
        !lies_within(bytes.size, header->extra.offset, header->extra.count, 1) ||
        __builtin_popcount(header->buckets.count) != 1 || header->buckets.offset % ALIGNMENT) {
        return error_set(error, "damaged odex header");
    }
    *odex = view_of(bytes);
    return true;
}

static uint32_t checksum(Bytes bytes) {
    size_t start = offsetof(OdexHeader, key);
    return (uint32_t)crc32_z(0, bytes.bytes + start, bytes.size - start);
}

uint32_t odex_checksum(const Odex *odex) {
    return ((const OdexHeader *)odex->bytes.bytes)->checksum;
}

bool odex_is_intact(const Odex *odex) {
    return odex_checksum(odex) == checksum(odex->bytes);
}

void odex_seal(const Odex *odex) {
    ((OdexHeader *)odex->bytes.bytes)->checksum = checksum(odex->bytes);
}

const char *odex_origin(const Odex *odex, uint32_t dex_number) {
    return (const char *)odex->bytes.bytes + odex->entries[dex_number].origin_offset;
}

void odex_dex(const Odex *odex, uint32_t dex_number, OdexDex *dex) {
    uint8_t *base = (uint8_t *)odex->bytes.bytes;
    const OdexEntry *entry = &odex->entries[dex_number];
    dex_file_open_trusted(base + entry->dex_offset, &dex->file);
    dex->origin = odex_origin(odex, dex_number);
    dex->class_flags = base + entry->class_flags_offset;
    dex->field_slots = (InstanceFieldSlot *)(base + entry->field_slots_offset);
    dex->vtable_slots = (uint16_t *)(base + entry->vtable_slots_offset);
}

/* The descriptor's bucket, or the empty one where it would go. */
static const OdexBucket *find_bucket(const Odex *odex, const char *descriptor, uint32_t hash) {
    for (uint32_t index = hash;; index++) {
        const OdexBucket *bucket = &odex->buckets[index & (odex->bucket_count - 1)];
        const char *text = (const char *)odex->bytes.bytes + bucket->descriptor_offset;
        if (!bucket->descriptor_offset || (bucket->hash == hash && strcmp(text, descriptor) == 0)) return bucket;
    }
}

bool odex_find_class(const Odex *odex, const char *descriptor, OdexClass *found) {
    const OdexBucket *bucket = find_bucket(odex, descriptor, hash_text(descriptor));
    if (!bucket->descriptor_offset) return false;
    if (bucket->class_def_index == NO_CLASS_DEF) {
        *found = (OdexClass){bucket->dex_number, DEX_NO_INDEX, ODEX_CLASS_EXCLUDED};
    } else {
        const uint8_t *flags = odex->bytes.bytes + odex->entries[bucket->dex_number].class_flags_offset;
        *found = (OdexClass){bucket->dex_number, bucket->class_def_index, flags[bucket->class_def_index]};
    }
    return true;
}

/* Writing. Offsets are cut to 32 bits as they are made, and the file's size is checked before any is used. */

static uint32_t append_bytes(Buffer *output, const void *bytes, size_t size_bytes) {
    buffer_align(output, ALIGNMENT);
    uint32_t offset = (uint32_t)output->count;
    buffer_append(output, bytes, size_bytes);
    return offset;
}

static uint32_t append_zeros(Buffer *output, size_t count, size_t item_bytes) {
    uint32_t offset = append_bytes(output, NULL, 0);
    memset(buffer_extend(output, count * item_bytes), 0, count * item_bytes);
    return offset;
}

static const DexHeader *dex_header(const OdexInput *input) {
    return (const DexHeader *)input->dex.bytes;
}

static uint32_t count_buckets(const OdexInput *inputs, size_t input_count) {
    size_t class_count = 0;
    for (size_t i = 0; i < input_count; i++)
        class_count += dex_header(&inputs[i])->class_defs.count + inputs[i].excluded_count;
    uint32_t bucket_count = 1;
    while (bucket_count <= class_count + class_count / 2) bucket_count *= 2;
    return bucket_count;
}

static void index_class(const Odex *odex, const char *descriptor, uint32_t dex_number, uint32_t class_def_index) {
    uint32_t hash = hash_text(descriptor);
    OdexBucket *bucket = (OdexBucket *)find_bucket(odex, descriptor, hash);
    if (bucket->descriptor_offset) return;
    uint32_t offset = (uint32_t)((const uint8_t *)descriptor - odex->bytes.bytes);
    *bucket = (OdexBucket){hash, offset, (uint16_t)dex_number, (uint16_t)class_def_index};
}

/* `excluded` is every input's excluded descriptors, one after another. */
static void index_classes(const Odex *odex, const OdexInput *inputs, const char *excluded) {
    for (uint32_t dex_number = 0; dex_number < odex->dex_count; dex_number++) {
        OdexDex dex;
        odex_dex(odex, dex_number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            index_class(odex, dex_class_descriptor(&dex.file, &dex.file.class_defs[i]), dex_number, i);
        }
        for (uint32_t i = 0; i < inputs[dex_number].excluded_count; i++, excluded += strlen(excluded) + 1) {
            index_class(odex, excluded, dex_number, NO_CLASS_DEF);
        }
    }
}

static OdexEntry *entry_in(const Buffer *output, size_t dex_number) {
    return (OdexEntry *)(output->items + sizeof(OdexHeader)) + dex_number;
}

bool odex_write(const OdexInput *inputs, size_t input_count, const uint8_t key[ODEX_KEY_BYTES], Bytes extra,
                Buffer *output, Error *error) {
    if (input_count > MAX_DEX_FILES) return error_set(error, "more than %d DEX files in one odex", MAX_DEX_FILES);
    OdexHeader header = {.magic = ODEX_MAGIC, .version = ODEX_VERSION, .dex_count = (uint32_t)input_count};
    memcpy(header.key, key, sizeof header.key);
    /* What every launch reads comes first, so that a small app's is on one page. */
    append_zeros(output, 1, sizeof header + input_count * sizeof(OdexEntry));
    for (size_t i = 0; i < input_count; i++) {
        uint32_t offset = append_bytes(output, inputs[i].origin, strlen(inputs[i].origin) + 1);
        entry_in(output, i)->origin_offset = offset;
    }
    header.extra = (DexSection){(uint32_t)extra.size, append_bytes(output, extra.bytes, extra.size)};
    header.buckets.count = count_buckets(inputs, input_count);
    header.buckets.offset = append_zeros(output, header.buckets.count, sizeof(OdexBucket));
    uint32_t container_offset = 0;
    for (size_t i = 0; i < input_count; i++) {
        const DexHeader *dex = dex_header(&inputs[i]);
        OdexEntry entry = *entry_in(output, i);
        entry.class_flags_offset = append_zeros(output, dex->class_defs.count, sizeof(uint8_t));
        entry.field_slots_offset = append_zeros(output, dex->fields.count, sizeof(InstanceFieldSlot));
        entry.vtable_slots_offset = append_zeros(output, dex->methods.count, sizeof(uint16_t));
        Bytes container = dex_container_of(dex);
        uint32_t header_offset = (uint32_t)(inputs[i].dex.bytes - container.bytes);
        if (!header_offset) container_offset = append_bytes(output, container.bytes, container.size);
        entry.dex_offset = container_offset + header_offset;
        *entry_in(output, i) = entry;
    }
    size_t excluded_offset = output->count;
    for (const OdexInput *input = inputs; input < inputs + input_count; input++) {
        for (uint32_t i = 0; i < input->excluded_count; i++) {
            buffer_append(output, input->excluded[i], strlen(input->excluded[i]) + 1);
        }
    }
    if (output->count > UINT32_MAX) return error_set(error, "more than 4 GiB of DEX in one odex");
    header.size_bytes = (uint32_t)output->count;
    memcpy(output->items, &header, sizeof header);
    Odex odex = view_of(buffer_bytes(output));
    index_classes(&odex, inputs, (const char *)output->items + excluded_offset);
    odex_seal(&odex);
    return true;
}
