/*   legacy prefixes, REX | VEX | EVEX, escape, opcode, ModRM, SIB, displacement, immediate
 *
 * Every such instruction has a ModRM byte that names memory, but for the string instructions. */
#include "arch/x86_64/access_length.h"

#include <stdbool.h>
#include <string.h>

typedef enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

enum { OPERAND_SIZE_PREFIX = 0x66, ESCAPE = 0x0f, VEX_SHORT = 0xc5, VEX_LONG = 0xc4, EVEX = 0x62 };

static bool is_among(uint8_t byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

/* Moves `*at` on to the opcode. */
static OpcodeMap read_map(const uint8_t **at) {
    const uint8_t *start = *at;
    switch (*start) {
    case VEX_SHORT: *at += 2; return MAP_0F;
    case VEX_LONG: *at += 3; return (OpcodeMap)(start[1] & 3);
    case EVEX: *at += 4; return (OpcodeMap)(start[1] & 3);
    case ESCAPE: break;
    default: return MAP_PLAIN;
    }
    OpcodeMap map = start[1] == 0x38 ? MAP_0F38 : start[1] == 0x3a ? MAP_0F3A : MAP_0F;
    *at += map == MAP_0F ? 1 : 2;
    return map;
}

static size_t address_bytes(const uint8_t *modrm) {
    unsigned mode = *modrm >> 6;
    bool has_sib = (*modrm & 7) == 4, has_no_base = mode == 0 && (modrm[has_sib] & 7) == 5;
    return 1U + has_sib + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

static size_t immediate_bytes(OpcodeMap map, uint8_t opcode, uint8_t modrm, size_t full_bytes) {
    if (map != MAP_PLAIN) {
        return map == MAP_0F3A || (map == MAP_0F && is_among(opcode, "\x70\x71\x72\x73\xa4\xac\xba\xc2\xc4\xc6"));
    }
    bool is_test = (modrm & 0x30) == 0;
    if (is_among(opcode, "\x69\x81\xc7") || (opcode == 0xf7 && is_test)) return full_bytes;
    return is_among(opcode, "\x6b\x80\x83\xc0\xc1\xc6") || (opcode == 0xf6 && is_test);
}

size_t access_length_bytes(const uint8_t *instruction) {
    const uint8_t *at = instruction;
    size_t full_bytes = 4;
    for (; is_among(*at, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); at++) {
        if (*at == OPERAND_SIZE_PREFIX) full_bytes = 2;
    }
    if ((*at & 0xf0) == 0x40) at++;
    OpcodeMap map = read_map(&at);
    uint8_t opcode = *at++;
    bool is_on_strings = map == MAP_PLAIN && opcode >= 0xa4 && opcode <= 0xaf;
    if (!is_on_strings) at += address_bytes(at) + immediate_bytes(map, opcode, *at, full_bytes);
    return (size_t)(at - instruction);
}
