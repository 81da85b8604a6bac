#include "runtime/code/sites.h"

static uint32_t index_at(const Code *code, size_t position) {
    return code->has_wide_index ? ((const uint32_t *)code->sites)[position] : ((const uint16_t *)code->sites)[position];
}

Site site_find(const Code *code, uint32_t return_offset) {
    size_t first = 0;
    for (size_t count = code->site_count; count > 1; count -= count / 2) {
        first = index_at(code, first + count / 2) <= return_offset ? first + count / 2 : first;
    }
    if (UNLIKELY(!code->site_count || index_at(code, first) != return_offset)) {
        SCOPED_ARENA(arena);
        fatal("the code of %s has no site at 0x%x", method_full_name(&arena, code_method(code)), return_offset);
    }
    size_t index_bytes = 2 * (size_t)code->site_count * (code->has_wide_index ? sizeof(uint32_t) : sizeof(uint16_t));
    const uint8_t *pieces = code->sites + index_bytes, *at = pieces + index_at(code, code->site_count + first);
    Site site = {.flags = at[0], .failure = at[1], .pieces = pieces};
    at += 2;
    site.scope = leb128_read(&at);
    site.roots = leb128_read(&at);
    site.objects = leb128_read(&at);
    return site;
}

Scope site_scope(const Site *site, uint32_t place) {
    const uint8_t *at = site->pieces + place;
    Scope scope = {.method = site_metadata_read(&at)};
    scope.pc_units = leb128_read(&at);
    scope.caller = leb128_read(&at);
    scope.registers = leb128_read(&at);
    return scope;
}

SiteValue site_value_read(const uint8_t **at) {
    uint8_t tag = *(*at)++;
    SiteValue value = {.kind = tag & 7, .type = tag >> VALUE_TYPE_SHIFT & 3};
    if (value.kind == SITE_VALUE_DEAD) return value;
    value.number = leb128_read_signed(at);
    if (value.kind == SITE_VALUE_STACK) value.number *= SITE_SLOT_BYTES;
    if (value.kind == SITE_VALUE_CONSTANT && value.type == SITE_WIDE) {
        value.number = (int64_t)((uint64_t)leb128_read_signed(at) << 32 | (uint32_t)value.number);
    }
    return value;
}
