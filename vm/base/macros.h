/* Attributes, checks and arithmetic that every part of roe uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define NO_RETURN __attribute__((noreturn))
#define NO_INLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define COLD __attribute__((cold))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define CLEANUP(function) __attribute__((cleanup(function)))
#define EXPORT __attribute__((visibility("default")))
/* For a large zeroed static. It lies after the small ones, so that those share the few pages which each app writes. */
#define SPARSE __attribute__((section(".lbss")))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b)                 \
    do {                           \
        __auto_type swapped = (a); \
        (a) = (b);                 \
        (b) = swapped;             \
    } while (0)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define PAGE_BYTES (4 * KIB)

/* The exit status when roe itself fails or is called wrongly. */
enum { EXIT_ROE_FAILED = 125 };

/* Reports a bug in roe and aborts. Input never leads here. */
NO_RETURN COLD PRINTF_LIKE(1) void fatal(const char *format, ...);

#define CHECK(condition) (LIKELY(condition) ? (void)0 : fatal("%s:%d: failed: %s", __FILE__, __LINE__, #condition))
#ifdef ROE_ASSERTIONS
#define ASSERT(condition) CHECK(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

/* `alignment` is a power of two. */
static inline size_t align_up(size_t value, size_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline size_t align_down(size_t value, size_t alignment) {
    return value & ~(alignment - 1);
}
