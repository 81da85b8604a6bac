/* What the files that implement jdk.internal.misc.Unsafe share. */
#pragma once

#include "runtime/intrusion.h"
#include "runtime/natives.h"

#define UNSAFE "jdk/internal/misc/Unsafe"

/* The place that a base and an offset name, from `word` on. With a null base, the offset is an address. */
static inline void *unsafe_address(const uint32_t *arguments, size_t word) {
    return (void *)((uintptr_t)argument_object(arguments, word) + (uintptr_t)argument_long(arguments, word + 1));
}

/* Begins a native whose address may lie in a mapped file that has been cut short. */
#define MEMORY_NATIVE(name)                                                             \
    static inline Value name##_unguarded(uint32_t *arguments);                          \
    NATIVE(name) {                                                                      \
        Value result = name##_unguarded(arguments);                                     \
        return intrusion_has_faulted(self) ? value_int(intrusion_throw(self)) : result; \
    }                                                                                   \
    static inline Value name##_unguarded(uint32_t *arguments)
