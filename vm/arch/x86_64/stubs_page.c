/* Metadata and compiled code may not point to a C function, so each process writes this page. It starts with the entry
 * point of every method that is not compiled, and ends with the table of runtime/compiled_calls.h. */
#include "runtime/compiled_calls.h"
#include "runtime/upcalls.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/platform/x86.h>

enum { TABLE_ENTRIES = 1 + SLOW_CALL_COUNT + LEAF_CALL_COUNT };

/* In bridges_entry.S. The table is in the reverse of the page's order. */
void bridge_from_compiled(void);
extern const void *const bridge_call_table[TABLE_ENTRIES];
extern bool bridge_saves_avx;

_Static_assert(TABLE_ENTRIES * sizeof(void *) <= PAGE_BYTES - 64, "the table leaves room for the entry point");

bool bridges_map_stubs(void) {
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    void (*target)(void) = bridge_from_compiled;
    uint8_t *page = mmap((void *)STUBS_BASE, PAGE_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (page == MAP_FAILED) return false;
    memcpy(page, jump_through_next_word, sizeof jump_through_next_word);
    memcpy(page + sizeof jump_through_next_word, &target, sizeof target);
    const void **entry = (const void **)(page + PAGE_BYTES);
    for (size_t i = 0; i < TABLE_ENTRIES; i++) *--entry = bridge_call_table[i];
    bridge_saves_avx = CPU_FEATURE_ACTIVE(AVX);
    return mprotect(page, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0;
}
