/* Instructions and payloads, to and from 16-bit code units. A pc or an offset counts units.
 * Only instruction_checked_size may be given code that has not been checked. */
#pragma once

#include "dex/opcodes.h"

enum { INSTRUCTION_MAX_UNITS = 5, INSTRUCTION_MAX_LISTED_ARGUMENTS = 5, INSTRUCTION_MAX_ARGUMENTS = 255 };

/* Operands that the opcode lacks are 0. */
typedef struct {
    Opcode opcode;
    union { /* the operands whose role is a register's */
        struct {
            uint32_t a, b, c;
        };
        uint32_t registers[3];
    };
    uint32_t index;          /* into the opcode's pool */
    uint32_t proto_index;    /* of invoke-polymorphic */
    int32_t offset;          /* from this instruction to its target or payload */
    int64_t literal;         /* sign-extended, and shifted into place for the high16 forms */
    uint32_t argument_count; /* in registers, so a long counts twice */
    uint16_t arguments[INSTRUCTION_MAX_LISTED_ARGUMENTS]; /* a range keeps only its first register, in [0] */
} Instruction;

static inline Opcode instruction_opcode(const uint16_t *units) {
    return (Opcode)(units[0] & 0xff);
}

static inline bool opcode_is_range(Opcode opcode) {
    return opcode_info[opcode].format == FORMAT_F3RC || opcode_info[opcode].format == FORMAT_F4RCC;
}

/* invoke-polymorphic, which names a proto as well as a method. */
static inline bool opcode_has_proto(Opcode opcode) {
    return opcode == OP_INVOKE_POLYMORPHIC || opcode == OP_INVOKE_POLYMORPHIC_RANGE;
}

/* The register of argument word `position`, for both the list and the range forms. */
static inline uint32_t instruction_argument(const Instruction *instruction, uint32_t position) {
    return opcode_is_range(instruction->opcode) ? instruction->arguments[0] + position
                                                : instruction->arguments[position];
}

/* A payload decodes as a nop. A listed argument_count may be up to 15: the verifier refuses more than 5. */
void instruction_decode(const uint16_t *units, Instruction *instruction);
/* Whether registers, literal, offset and argument count fit the opcode's format. The index is not looked at. */
bool instruction_fits(const Instruction *instruction);
/* Returns the number of units written. Operands that do not fit are cut short. */
uint32_t instruction_encode(const Instruction *instruction, uint16_t *units);

/* Payloads start at an even pc, with one of these units.
 *   packed switch: ident, count, first key (2 units), count targets (2 units each)
 *   sparse switch: ident, count, count ascending keys (2 units each), count targets (2 units each)
 *   array data:    ident, bytes per element, count (2 units), the bytes, padded to a whole unit */
enum { PAYLOAD_PACKED_SWITCH = 0x0100, PAYLOAD_SPARSE_SWITCH = 0x0200, PAYLOAD_ARRAY_DATA = 0x0300 };

static inline bool instruction_is_payload(const uint16_t *units) {
    return units[0] == PAYLOAD_PACKED_SWITCH || units[0] == PAYLOAD_SPARSE_SWITCH || units[0] == PAYLOAD_ARRAY_DATA;
}

static inline uint32_t units_read_u32(const uint16_t *units) {
    return units[0] | (uint32_t)units[1] << 16;
}

static inline void units_write_u32(uint16_t *units, uint32_t value) {
    units[0] = (uint16_t)value;
    units[1] = (uint16_t)(value >> 16);
}

uint64_t payload_size_units(const uint16_t *payload);

/* The size of an instruction or a payload. */
static inline uint32_t instruction_size_units(const uint16_t *units) {
    if (UNLIKELY(instruction_is_payload(units))) return (uint32_t)payload_size_units(units);
    return opcode_info[instruction_opcode(units)].size_units;
}

/* The same, or 0 if the opcode is unused or it needs more than `available_units`. */
uint32_t instruction_checked_size(const uint16_t *units, uint32_t available_units);

/* These three serve both kinds of switch payload. A target is an offset from the switch instruction. */
static inline uint32_t switch_case_count(const uint16_t *payload) {
    return payload[1];
}

static inline int32_t switch_case_key(const uint16_t *payload, size_t position) {
    if (payload[0] == PAYLOAD_PACKED_SWITCH) return (int32_t)(units_read_u32(payload + 2) + position);
    return (int32_t)units_read_u32(payload + 2 + 2 * position);
}

static inline int32_t switch_case_target(const uint16_t *payload, size_t position) {
    size_t key_count = payload[0] == PAYLOAD_PACKED_SWITCH ? 1 : payload[1];
    return (int32_t)units_read_u32(payload + 2 + 2 * (key_count + position));
}

typedef struct {
    uint32_t element_bytes, count;
    const void *elements;
} ArrayData;

static inline ArrayData payload_array_data(const uint16_t *payload) {
    return (ArrayData){payload[1], units_read_u32(payload + 2), payload + 4};
}
