/* Most of a set lies in mappings that the child has, but malloc's heap and the stacks must first be as they were in
 * the recorded run. */
#include "zygote/template/faulting.h"

#include "base/file.h"
#include "gc/heap.h"
#include "runtime/thread_stacks.h"
#include "zygote/priming/working_set.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HEAP_GROWTH_LIMIT_BYTES (8 * MIB)
#define HEAP_STEP_BYTES (64 * KIB)
#define STACK_GROWTH_LIMIT_BYTES (128 * KIB)

static void grow_malloc_heap(uintptr_t end) {
    uintptr_t now = (uintptr_t)sbrk(0);
    if (end <= now || end - now > HEAP_GROWTH_LIMIT_BYTES) return;
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_GROWTH_LIMIT_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_GROWTH_LIMIT_BYTES); /* which the first setting has stopped from adapting */
    void *blocks[2 * HEAP_GROWTH_LIMIT_BYTES / HEAP_STEP_BYTES];
    size_t count = 0;
    while ((uintptr_t)sbrk(0) < end && count < COUNT_OF(blocks)) blocks[count++] = malloc(HEAP_STEP_BYTES);
    while (count) free(blocks[--count]);
}

__attribute__((no_sanitize_address)) static void grow_stack(uintptr_t start, uintptr_t end) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), lowest = here - STACK_GROWTH_LIMIT_BYTES;
    struct rlimit limit;
    if (start >= here || end <= lowest || getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < MIB) return;
    (void)*(volatile const uint8_t *)MAX(start, lowest);
}

void working_set_fault_in(int file) {
    CLEANUP(file_unmap) Bytes contents = {0};
    Error error;
    if (!file_map_descriptor(file, "the working set", &contents, &error)) return;
    const PageRange *ranges = (const PageRange *)contents.bytes;
    for (size_t i = 0; i < contents.size / sizeof *ranges; i++) {
        PageRange range = ranges[i];
        if (range.is_written) {
            heap_expect_writes_until(range.address + range.size_bytes);
            grow_malloc_heap(range.address + range.size_bytes);
            grow_stack(range.address, range.address + range.size_bytes);
            /* A heap of its own would cost a thread more than starting it does, and would lie in no set. */
            if (thread_stacks_expect_write(range.address)) mallopt(M_ARENA_MAX, 1);
        }
        madvise((void *)range.address, range.size_bytes, range.is_written ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
    }
}
