#include "runtime/code/space.h"

#include "runtime/code/crash.h"

#include <sys/mman.h>

enum { ENTRY_ALIGNMENT = 32, HEADER_BYTES = sizeof(Code *), WORD_BITS = 64 };

#define INSTRUCTION_LIMIT_BYTES (REGION_BYTES / 2)
/* Pages are replaced in runs of this size, since the kernel keeps each run as a mapping of its own. */
#define RUN_BYTES (32 * KIB)

/* Offsets from the origin. A block starts at its header, and its size is a multiple of ENTRY_ALIGNMENT. */
typedef struct {
    size_t start, end;
} Block;

typedef struct {
    uint64_t *entries; /* a bit for each ENTRY_ALIGNMENT bytes; NULL until the region is there */
    size_t top;
    VECTOR(Block) holes; /* ascending, and no two touch */
} Region;

static Region regions[REGION_COUNT];

/* Finding */

static unsigned region_of(const void *address) {
    return (unsigned)(((uintptr_t)address - CODE_BASE) / REGION_BYTES);
}

/* The last code that starts at or before the address, or NULL. */
static ALWAYS_INLINE const Code *code_before(const void *address) {
    unsigned region = region_of(address);
    const uint8_t *origin = code_space_origin(region);
    const uint64_t *entries = regions[region].entries;
    size_t bit = (size_t)((const uint8_t *)address - origin) / ENTRY_ALIGNMENT, word = bit / WORD_BITS;
    uint64_t bits = __atomic_load_n(&entries[word], __ATOMIC_RELAXED) & UINT64_MAX >> (WORD_BITS - 1 - bit % WORD_BITS);
    while (!bits) {
        if (word-- == 0) return NULL;
        bits = __atomic_load_n(&entries[word], __ATOMIC_RELAXED);
    }
    return code_of_entry(origin + (word * WORD_BITS + WORD_BITS - 1 - (size_t)__builtin_clzl(bits)) * ENTRY_ALIGNMENT);
}

const Code *code_space_find(const void *address) {
    return code_before(address);
}

const Code *code_space_search(const void *address) {
    if (!code_space_contains(address)) return NULL;
    unsigned region = region_of(address);
    if ((uintptr_t)address - (uintptr_t)code_space_origin(region) >= regions[region].top) return NULL;
    const Code *code = code_before(address);
    return code && (const uint8_t *)address < code_entry(code) + code->size_bytes ? code : NULL;
}

void code_space_for_each(void (*visit)(const Code *code, void *context), void *context) {
    for (unsigned region = 0; region < REGION_COUNT; region++) {
        for (size_t bit = 0; bit * ENTRY_ALIGNMENT < regions[region].top; bit++) {
            if (!(regions[region].entries[bit / WORD_BITS] >> bit % WORD_BITS & 1)) continue;
            visit(code_of_entry(code_space_origin(region) + bit * ENTRY_ALIGNMENT), context);
        }
    }
}

/* Writing */

bool code_space_reserve(unsigned region) {
    if (regions[region].entries) return true;
    uint8_t *origin = code_space_origin(region), *base = origin - REGION_BYTES / 2;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (mmap(base, REGION_BYTES, PROT_NONE, flags, -1, 0) == MAP_FAILED) return false;
    madvise(base, REGION_BYTES, MADV_NOHUGEPAGE);
    size_t writable_bytes = region == JIT_REGION ? INSTRUCTION_LIMIT_BYTES / ENTRY_ALIGNMENT / 8 : REGION_BYTES / 2;
    if (mprotect(base, writable_bytes, PROT_READ | PROT_WRITE) != 0 ||
        mprotect(origin, INSTRUCTION_LIMIT_BYTES, PROT_READ | PROT_EXEC) != 0) {
        munmap(base, REGION_BYTES);
        return false;
    }
    regions[region] = (Region){.entries = (uint64_t *)base, .top = ENTRY_ALIGNMENT - HEADER_BYTES};
    code_name_crashes();
    return true;
}

static uint8_t *copy_pages(const uint8_t *pages, size_t size_bytes) {
    uint8_t *copy = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return copy == MAP_FAILED ? NULL : memcpy(copy, pages, size_bytes);
}

/* A thread that runs in those pages meanwhile sees the old ones or the new, which agree on all that it can reach. */
static bool replace_pages(uint8_t *pages, uint8_t *copy, size_t size_bytes) {
    if (mprotect(copy, size_bytes, PROT_READ | PROT_EXEC) == 0 &&
        mremap(copy, size_bytes, size_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pages) != MAP_FAILED) {
        return true;
    }
    munmap(copy, size_bytes);
    return false;
}

static bool write_block(unsigned region, Block block, const Code *code, Bytes instructions) {
    size_t start = align_down(block.start, RUN_BYTES);
    size_t size_bytes = MIN(align_up(block.end, RUN_BYTES), code_space_used_bytes(region)) - start;
    uint8_t *pages = code_space_origin(region) + start, *copy = copy_pages(pages, size_bytes);
    if (!copy) return false;
    uint8_t *header = copy + (block.start - start);
    *(const Code **)header = code;
    memcpy(header + HEADER_BYTES, instructions.bytes, instructions.size);
    return replace_pages(pages, copy, size_bytes);
}

static void remove_hole(Region *region, Block *hole) {
    memmove(hole, hole + 1, (size_t)(region->holes.items + --region->holes.count - hole) * sizeof *hole);
}

static size_t block_bytes_for(size_t instruction_bytes) {
    return align_up(HEADER_BYTES + instruction_bytes, ENTRY_ALIGNMENT);
}

static bool take_block(Region *region, size_t size_bytes, Block *block) {
    VECTOR_FOR_EACH (hole, &region->holes) {
        if (hole->end - hole->start < size_bytes) continue;
        *block = (Block){hole->start, hole->start + size_bytes};
        hole->start = block->end;
        if (hole->start == hole->end) remove_hole(region, hole);
        return true;
    }
    if (size_bytes > INSTRUCTION_LIMIT_BYTES - region->top) return false;
    *block = (Block){region->top, region->top + size_bytes};
    region->top = block->end;
    return true;
}

/* Returns the hole that it becomes part of. */
static Block return_block(Region *region, Block block) {
    VECTOR_RESERVE(&region->holes, 1);
    Block *hole = region->holes.items;
    while (hole < region->holes.items + region->holes.count && hole->end < block.start) hole++;
    while (hole < region->holes.items + region->holes.count && hole->start <= block.end) {
        block = (Block){MIN(block.start, hole->start), MAX(block.end, hole->end)};
        remove_hole(region, hole);
    }
    memmove(hole + 1, hole, (size_t)(region->holes.items + region->holes.count++ - hole) * sizeof *hole);
    return *hole = block;
}

static void flip_entry(Region *region, Block block) {
    size_t bit = (block.start + HEADER_BYTES) / ENTRY_ALIGNMENT;
    __atomic_fetch_xor(&region->entries[bit / WORD_BITS], UINT64_C(1) << bit % WORD_BITS, __ATOMIC_RELEASE);
}

bool code_space_add(unsigned region, Code *code, Bytes instructions) {
    Block block;
    if (!code_space_reserve(region) || !take_block(&regions[region], block_bytes_for(instructions.size), &block)) {
        return false;
    }
    if (!write_block(region, block, code, instructions)) {
        return_block(&regions[region], block);
        return false;
    }
    code->entry_offset = (uint32_t)((uintptr_t)code_space_origin(region) + block.start + HEADER_BYTES - CODE_BASE);
    flip_entry(&regions[region], block);
    return true;
}

void code_space_remove(const Code *code) {
    uint8_t *origin = code_space_origin(JIT_REGION);
    size_t start = (size_t)(code_entry(code) - origin) - HEADER_BYTES;
    Block block = {start, start + block_bytes_for(code->size_bytes)};
    flip_entry(&regions[JIT_REGION], block);
    Block hole = return_block(&regions[JIT_REGION], block);
    size_t first = MAX(align_up(hole.start, PAGE_BYTES), align_down(block.start, PAGE_BYTES));
    size_t last = MIN(align_down(hole.end, PAGE_BYTES), align_up(block.end, PAGE_BYTES));
    if (first < last) madvise(origin + first, last - first, MADV_DONTNEED);
}

/* Whole regions */

size_t code_space_used_bytes(unsigned region) {
    return align_up(regions[region].top, PAGE_BYTES);
}

Bytes code_space_bitmap(unsigned region, size_t instruction_bytes) {
    return (Bytes){(const uint8_t *)regions[region].entries, instruction_bytes / ENTRY_ALIGNMENT / 8};
}

void code_space_adopt(CodeLayer layer, const void *bitmap, size_t instruction_bytes) {
    regions[layer] = (Region){.entries = (uint64_t *)bitmap, .top = instruction_bytes};
    code_name_crashes();
}

void code_space_detach_from_files(void) {
    for (unsigned layer = 0; layer < CODE_LAYER_COUNT; layer++) {
        size_t size_bytes = code_space_used_bytes(layer);
        uint8_t *pages = code_space_origin(layer), *copy = size_bytes ? copy_pages(pages, size_bytes) : NULL;
        /* The kernel tells perf of a change of protection, but not of a move. */
        if (!copy || !replace_pages(pages, copy, size_bytes)) continue;
        CHECK(mprotect(pages, size_bytes, PROT_EXEC) == 0 && mprotect(pages, size_bytes, PROT_READ | PROT_EXEC) == 0);
    }
}

void code_space_discard(void) {
    munmap((void *)CODE_BASE, CODE_RESERVED_BYTES);
    for (Region *region = regions; region < regions + REGION_COUNT; region++) {
        VECTOR_FREE(&region->holes);
        *region = (Region){0};
    }
}
