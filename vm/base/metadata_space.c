#include "base/metadata_space.h"

#include "base/memory.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

/* Blocks are powers of two, so that one loader's freed block fits the next loader's need. */
enum { SMALLEST_BLOCK_LOG2 = 8, SIZE_CLASS_COUNT = 24 };

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

typedef struct {
    size_t allocated_bytes; /* after the root record */
    size_t returned_bytes;
    FreeBlock *free_blocks[SIZE_CLASS_COUNT];
} SpaceHeader;

#define HEADER ((SpaceHeader *)METADATA_BASE)
_Static_assert(sizeof(SpaceHeader) <= METADATA_ROOT - METADATA_BASE, "the header ends before the root record");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_making_app_image;
static size_t app_image_bytes;

static bool map_empty(int placement, Error *error) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement;
    if (mmap(HEADER, METADATA_RESERVED_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
        return error_set_errno(error, "cannot reserve address space for class metadata");
    }
    /* A huge page would cost every app 2 MiB for its first class. Kernels without them refuse the advice. */
    madvise(HEADER, METADATA_RESERVED_BYTES, MADV_NOHUGEPAGE);
    return true;
}

bool metadata_space_reserve(Error *error) {
    return map_empty(MAP_FIXED_NOREPLACE, error);
}

void metadata_space_discard(void) {
    Error error;
    if (!map_empty(MAP_FIXED, &error)) fatal("%s", error.message);
}

size_t metadata_space_used_bytes(void) {
    return METADATA_ROOT + METADATA_ROOT_BYTES - METADATA_BASE + HEADER->allocated_bytes;
}

size_t metadata_space_live_bytes(void) {
    return metadata_space_used_bytes() - HEADER->returned_bytes;
}

static unsigned size_class_of(size_t size_bytes) {
    if (size_bytes <= 1U << SMALLEST_BLOCK_LOG2) return 0;
    return (unsigned)(64 - __builtin_clzl(size_bytes - 1)) - SMALLEST_BLOCK_LOG2;
}

void metadata_space_begin_app_image(void) {
    is_making_app_image = true;
}

size_t metadata_space_app_image_bytes(void) {
    return app_image_bytes;
}

static void *take_for_app_image(size_t *size_bytes) {
    *size_bytes = align_up(*size_bytes, (size_t)1 << SMALLEST_BLOCK_LOG2);
    size_t start = __atomic_fetch_add(&app_image_bytes, *size_bytes, __ATOMIC_RELAXED);
    if (start + *size_bytes > APP_METADATA_RESERVED_BYTES) memory_exhausted("space for an app image");
    return (void *)(APP_METADATA_BASE + start);
}

void *metadata_space_take(size_t *size_bytes) {
    if (*size_bytes > METADATA_RESERVED_BYTES) memory_exhausted("space for class metadata");
    if (is_making_app_image) return take_for_app_image(size_bytes);
    unsigned size_class = size_class_of(*size_bytes);
    *size_bytes = (size_t)1 << (size_class + SMALLEST_BLOCK_LOG2);
    pthread_mutex_lock(&lock);
    FreeBlock *block = HEADER->free_blocks[size_class];
    if (block) {
        HEADER->free_blocks[size_class] = block->next;
        HEADER->returned_bytes -= *size_bytes;
        block->next = NULL;
    } else {
        size_t used_bytes = metadata_space_used_bytes();
        if (METADATA_BASE + used_bytes + *size_bytes > APP_METADATA_BASE) memory_exhausted("space for class metadata");
        block = (FreeBlock *)(METADATA_BASE + used_bytes);
        HEADER->allocated_bytes += *size_bytes;
    }
    pthread_mutex_unlock(&lock);
    return block;
}

void metadata_space_return(void *block, size_t size_bytes) {
    memset(block, 0, size_bytes);
    if (is_making_app_image || metadata_is_in_app_image(block)) return;
    FreeBlock **list = &HEADER->free_blocks[size_class_of(size_bytes)];
    pthread_mutex_lock(&lock);
    ((FreeBlock *)block)->next = *list;
    *list = block;
    HEADER->returned_bytes += size_bytes;
    pthread_mutex_unlock(&lock);
}
