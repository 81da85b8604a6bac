/* Which registers of a stopped frame hold references. Computing a map loads no class and touches no object, so it
 * can run inside a collection. The code must be verified or trusted.
 *
 * A frame is stopped before the instruction at its pc has taken effect, and that instruction's operands count as live.
 * A Java local counts for as long as it is typed as a reference; a translator's temporary only while it is live. */
#pragma once

#include "dex/dex_file.h"

/* One block of malloc memory with no pointer in it, so it may be copied. Release it with free. */
typedef struct {
    uint32_t size_bytes;
    uint32_t row_words; /* 32-bit words in a row */
    uint32_t words[];   /* for each pc, the index here of its row; then the rows */
} ReferenceMap;

/* The method has code. `temporary_count` is from its DexMemberNote. */
MUST_CHECK ReferenceMap *reference_map_new(const DexFile *dex, const DexMember *method, uint32_t temporary_count);

/* `pc_units` is the start of any reachable instruction. Register r holds a reference or null if bit r % 32 of word
 * r / 32 is set. */
static inline const uint32_t *reference_map_row(const ReferenceMap *map, uint32_t pc_units) {
    return map->words + map->words[pc_units];
}
