/* A DEX file or container: the checker, the verifier, the attributes, and the listing of `roe dump`. */
#include "dex/container.h"
#include "tests/fuzz/support/dex_use.h"
#include "tests/fuzz/support/fuzz.h"
#include "tools/dex/listing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    SCOPED_ARENA(arena);
    DexParts parts = {0};
    Error error;
    if (!dex_container_open((Bytes){bytes, size_bytes}, &arena, &parts, &error)) return 0;
    VECTOR_FOR_EACH (part, &parts) {
        const DexFile *dex = &part->file;
        dex_use(dex, &error);
        for (uint32_t i = 0; i < dex->class_def_count; i++) listing_print_class(dex, &dex->class_defs[i], true);
    }
    return 0;
}

/* Mends the sizes and checksums, so that a mutation reaches what lies behind them. */
static void seal(uint8_t *bytes, size_t size_bytes) {
    for (size_t offset = 0; offset % 4 == 0 && size_bytes - offset >= sizeof(DexContainerHeader);) {
        DexContainerHeader *whole = (DexContainerHeader *)(bytes + offset);
        DexHeader *header = &whole->common;
        bool is_contained = dex_header_version(header) >= DEX_CONTAINER_VERSION;
        if (is_contained) whole->container_size = (uint32_t)size_bytes;
        if (!is_contained) header->file_size = (uint32_t)(size_bytes - offset);
        if (header->file_size < sizeof *header || header->file_size > size_bytes - offset) return;
        header->checksum = dex_file_checksum((Bytes){bytes + offset, header->file_size});
        offset += header->file_size;
    }
}

/* NULL if the file is damaged, or the class that was drawn has no code. */
static const DexCode *draw_code(Bytes bytes, unsigned *seed) {
    DexFile dex;
    Error error;
    if (!dex_file_open(bytes, &dex, &error) || !dex.class_def_count) return NULL;
    DexMembers members = dex_class_members(&dex, &dex.class_defs[(uint32_t)rand_r(seed) % dex.class_def_count]);
    const DexCode *drawn = NULL;
    int count = 0;
    for (DexMember method; dex_members_next_method(&members, &method);) {
        if (method.code && rand_r(seed) % ++count == 0) drawn = method.code;
    }
    return drawn;
}

/* Nearly any shift of the bytes breaks the offsets, so most mutations are in place, and many in the instructions. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size_bytes, size_t capacity_bytes, unsigned seed) {
    int choice = rand_r(&seed) % 16;
    const DexCode *code = choice < 6 ? draw_code((Bytes){bytes, size_bytes}, &seed) : NULL;
    if (code) {
        fuzz_mutate_in_place((uint8_t *)code->insns, code->insns_size * sizeof *code->insns, &seed);
    } else if (choice < 15) {
        fuzz_mutate_in_place(bytes, size_bytes, &seed);
    } else {
        size_bytes = LLVMFuzzerMutate(bytes, size_bytes, capacity_bytes);
    }
    seal(bytes, size_bytes);
    return size_bytes;
}
