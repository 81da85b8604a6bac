/* The record of one piece of compiled code. It is never written once the code is installed, and holds no address. */
#pragma once

#include "runtime/code/control.h"

struct Code {
    MetadataId method;
    uint32_t entry_offset; /* from CODE_BASE */
    uint32_t size_bytes;
    uint32_t osr_pc_units;
    uint32_t site_count;
    uint16_t frame_bytes;
    bool has_wide_index;
    bool is_ahead_of_time;
    uint8_t sites[]; /* see sites.h */
};

static inline const uint8_t *code_entry(const Code *code) {
    return (const uint8_t *)(CODE_BASE + code->entry_offset);
}

/* The word before an entry points to its record. */
static inline const Code *code_of_entry(const void *entry) {
    return ((const Code *const *)entry)[-1];
}

/* Drops all code and what is known of it, for vm_discard. */
void code_discard(void);
