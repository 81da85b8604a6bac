/* Unsafe's blocks of memory. Java code has checked the sizes, and that a base is an array of primitives. */
#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "libcore/system/unsafe.h"
#include "runtime/elements.h"
#include "runtime/object.h"
#include "runtime/stack.h"

#include <malloc.h>
#include <stdlib.h>

NATIVE(reallocate_memory) {
    void *old = (void *)argument_long(arguments, 1);
    size_t old_bytes = malloc_usable_size(old);
    void *block = realloc(old, (size_t)argument_long(arguments, 3));
    if (!block) return value_long(0);
    note_native_free(old_bytes);
    note_native_allocation(self, malloc_usable_size(block));
    return value_long((int64_t)block);
}

NATIVE(allocate_memory) {
    void *block = malloc((size_t)argument_long(arguments, 1));
    note_native_allocation(self, malloc_usable_size(block));
    return value_long((int64_t)block);
}

NATIVE(free_memory) {
    void *block = (void *)argument_long(arguments, 1);
    note_native_free(malloc_usable_size(block));
    free(block);
    return NO_VALUE;
}

/* A file loses its end first. Finding that out now spares a long copy a signal for each of its loads or stores. */
static bool end_is_mapped(const void *block, size_t size_bytes) {
    if (size_bytes <= PAGE_BYTES) return true;
    (void)((const volatile uint8_t *)block)[size_bytes - 1];
    return !intrusion_has_faulted(thread_current());
}

/* (this, base, offset, size, value) */
MEMORY_NATIVE(set_memory) {
    void *block = unsafe_address(arguments, 1);
    size_t size_bytes = (size_t)argument_long(arguments, 4);
    if (end_is_mapped(block, size_bytes)) memset(block, argument_int(arguments, 6), size_bytes);
    return NO_VALUE;
}

/* (this, source base, offset, target base, offset, size) */
MEMORY_NATIVE(copy_memory) {
    uint8_t *to = unsafe_address(arguments, 4), *from = unsafe_address(arguments, 1);
    size_t size_bytes = (size_t)argument_long(arguments, 7);
    if (end_is_mapped(from, size_bytes) && end_is_mapped(to, size_bytes)) elements_move(to, from, size_bytes);
    return NO_VALUE;
}

static ALWAYS_INLINE void copy_swapping(uint8_t *to, const uint8_t *from, size_t size_bytes, size_t element_bytes) {
    bool is_forward = (uintptr_t)to - (uintptr_t)from >= size_bytes;
    for (size_t done = 0; done < size_bytes; done += element_bytes) {
        size_t offset = is_forward ? done : size_bytes - element_bytes - done;
        uint64_t element = 0;
        memcpy(&element, from + offset, element_bytes);
        element = __builtin_bswap64(element);
        memcpy(to + offset, (uint8_t *)&element + sizeof element - element_bytes, element_bytes);
    }
}

/* The same, and then the size of an element. */
MEMORY_NATIVE(copy_swap_memory) {
    uint8_t *to = unsafe_address(arguments, 4), *from = unsafe_address(arguments, 1);
    size_t size_bytes = (size_t)argument_long(arguments, 7);
    if (!end_is_mapped(from, size_bytes) || !end_is_mapped(to, size_bytes)) return NO_VALUE;
    switch (argument_long(arguments, 9)) {
    case 2: copy_swapping(to, from, size_bytes, 2); break;
    case 4: copy_swapping(to, from, size_bytes, 4); break;
    default: copy_swapping(to, from, size_bytes, 8); break;
    }
    return NO_VALUE;
}

/* The accessors of ScopedMemoryAccess take the scope that they use as a parameter. */
static bool is_accessing(const Thread *thread, const Class *accessors, Ref scope) {
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk);) {
        const Method *method = walk.method;
        if (method->class != accessors || text_after(method->name, "closeScope")) continue;
        for (uint32_t word = 0; word < method->argument_words; word++) {
            if (stack_walk_argument(&walk, word) == scope) return true;
        }
    }
    return false;
}

/* A compiled loop may have tested the scope once, before it began. */
static void deoptimize_top_frame(const Thread *thread) {
    StackWalk walk = stack_walk_start(thread);
    if (stack_walk_next_physical(&walk) && !walk.frame) compiled_frame_redirect(&walk.compiled);
}

/* Whether a shared scope can close, which it cannot in the middle of another thread's access. */
NATIVE(close_scope) {
    bool is_in_use = false;
    world_stop(self);
    for (const Thread *thread = world_threads(); thread && !is_in_use; thread = thread->next) {
        is_in_use = is_accessing(thread, object_class(argument_object(arguments, 0)), arguments[1]);
        deoptimize_top_frame(thread);
    }
    world_resume(self);
    return value_int(!is_in_use);
}

NATIVE_METHODS(unsafe_memory_natives) = {
    {UNSAFE, "allocateMemory0", NULL, allocate_memory},
    {UNSAFE, "reallocateMemory0", NULL, reallocate_memory},
    {UNSAFE, "freeMemory0", NULL, free_memory},
    {UNSAFE, "setMemory0", NULL, set_memory},
    {UNSAFE, "copyMemory0", NULL, copy_memory},
    {UNSAFE, "copySwapMemory0", NULL, copy_swap_memory},
    {UNSAFE, "getUncompressedObject", NULL, native_unsupported},
    {UNSAFE, "writeback0", NULL, native_unsupported},
    {UNSAFE, "writebackPreSync0", NULL, native_unsupported},
    {UNSAFE, "writebackPostSync0", NULL, native_unsupported},
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", NULL, native_nothing},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
};
