/* Vectors, with AVX2. One that has fewer than 32 bytes lies in a register's low end, and the rest means nothing. */
#include "arch/x86_64/compiler/emitter.h"

enum {
    INTEGER = PREFIX_66 | MAP_0F,
    INTEGER_38 = PREFIX_66 | MAP_0F38,
    INTEGER_3A = PREFIX_66 | MAP_0F3A,
    FLOATS = MAP_0F,
    DOUBLES = PREFIX_66 | MAP_0F,
    SHUFFLE_BYTES = INTEGER_38 | 0x00,
    SHUFFLE_INTS = INTEGER | 0x70,
    PERMUTE_LONGS = INTEGER_3A | WIDE | VEX_256 | 0x00,
    EXTRACT_HALF = INTEGER_3A | VEX_256 | 0x39,
    INTERLEAVE_LOW_INTS = INTEGER | 0x62,
    EXCLUSIVE_OR = INTEGER | 0xef,
    HALF_BYTES = 16,
};

typedef enum { OF_BYTES, OF_SHORTS, OF_INTS, OF_LONGS, OF_FLOATS, OF_DOUBLES, LANE_KIND_COUNT } LaneKind;

#define INTEGER_ROW(opcode) \
    { INTEGER | (opcode), INTEGER | (opcode), INTEGER | (opcode), INTEGER | (opcode) }
#define FLOATING_COLUMNS(opcode) [OF_FLOATS] = FLOATS | (opcode), [OF_DOUBLES] = DOUBLES | (opcode)
#define SUBTRACTIONS INTEGER | 0xf8, INTEGER | 0xf9, INTEGER | 0xfa, INTEGER | 0xfb

/* 0 where there is no instruction. A float is negated, or made positive, by its sign bit. */
static const Opcode86 opcodes[IR_OP_COUNT][LANE_KIND_COUNT] = {
    [IR_ADD] = {INTEGER | 0xfc, INTEGER | 0xfd, INTEGER | 0xfe, INTEGER | 0xd4, FLOATING_COLUMNS(0x58)},
    [IR_SUBTRACT] = {SUBTRACTIONS, FLOATING_COLUMNS(0x5c)},
    [IR_NEGATE] = {SUBTRACTIONS, FLOATING_COLUMNS(0x57)},
    [IR_MULTIPLY] = {[OF_SHORTS] = INTEGER | 0xd5, INTEGER_38 | 0x40, FLOATING_COLUMNS(0x59)},
    [IR_DIVIDE] = {FLOATING_COLUMNS(0x5e)},
    [IR_AND] = INTEGER_ROW(0xdb),
    [IR_OR] = INTEGER_ROW(0xeb),
    [IR_XOR] = INTEGER_ROW(0xef),
    [IR_SHIFT_LEFT] = {[OF_INTS] = INTEGER | 0x72, INTEGER | 0x73},
    [IR_SHIFT_RIGHT] = {[OF_INTS] = INTEGER | 0x72},
    [IR_SHIFT_RIGHT_UNSIGNED] = {[OF_INTS] = INTEGER | 0x72, INTEGER | 0x73},
    [IR_MINIMUM] = {[OF_INTS] = INTEGER_38 | 0x39},
    [IR_MAXIMUM] = {[OF_INTS] = INTEGER_38 | 0x3d},
    [IR_ABSOLUTE] = {[OF_INTS] = INTEGER_38 | 0x1e, FLOATING_COLUMNS(0x54)},
    [IR_SQUARE_ROOT] = {FLOATING_COLUMNS(0x51)},
    [IR_MULTIPLY_ADD] = {[OF_FLOATS] = INTEGER_38 | 0xb8, INTEGER_38 | WIDE | 0xb8},
};

static LaneKind kind_of(Access lane) {
    return lane == ACCESS_FLOAT ? OF_FLOATS : lane == ACCESS_DOUBLE ? OF_DOUBLES : (LaneKind)access_size_shift(lane);
}

bool target_has_lanewise(IrOp op, Access lane) {
    return opcodes[op][kind_of(lane)] != 0;
}

/* From floating point to an integer, the CPU does not saturate as Java does. */
bool target_converts_lanes(Access from, Access to) {
    return from == ACCESS_INT || (from == ACCESS_LONG ? to == ACCESS_INT : to >= ACCESS_FLOAT);
}

static uint32_t size_bytes_of(const Node *node, Access lane) {
    return (uint32_t)node->lane_count << access_size_shift(lane);
}

static Opcode86 length_of(const Node *node, Access lane) {
    return size_bytes_of(node, lane) > HALF_BYTES ? VEX_256 : 0;
}

static void encode_with_immediate(Emitter *emitter, Opcode86 opcode, int field, Register source, Operand operand,
                                  int value) {
    x86_encode_vex(emitter->code, opcode, field, source, operand);
    x86_immediate(emitter->code, value, SIZE_8);
}

/* Lane i holds `first + i * step`. */
static Operand pooled_lanes(Emitter *emitter, Access lane, int64_t first, int64_t step) {
    uint8_t bytes[2 * HALF_BYTES];
    size_t lane_bytes = (size_t)1 << access_size_shift(lane);
    for (size_t at = 0; at < sizeof bytes; at += lane_bytes, first += step) memcpy(bytes + at, &first, lane_bytes);
    return pooled_operand(emitter, bytes, sizeof bytes);
}

void constrain_vector(const Node *node, Constraints *constraints) {
    if (node->op == IR_LOAD || node->op == IR_STORE) {
        use_address(node, constraints, EARLY);
        if (node->op == IR_STORE) use_register(constraints, 2, EARLY);
    } else {
        bool is_fused = node->op == IR_LANEWISE && node->index == IR_MULTIPLY_ADD;
        for (uint32_t i = 0; i < node->input_count; i++) {
            if (node->op == IR_LANEWISE && node_input(node, i)->type != IR_VECTOR) continue; /* a shift's count */
            use_register(constraints, i, is_fused && i < 2 ? LATE : EARLY);
        }
    }
    if (node->op == IR_REDUCE_LANES) constraints->temporary_counts[1] = 1;
    if (node->op != IR_STORE)
        give_output(constraints, node->op == IR_LANEWISE ? (int8_t)(node->input_count == 3 ? 2 : 0) : -1);
}

static void emit_access(Emitter *emitter, const Node *node) {
    static const Opcode86 loads[] = {INTEGER | 0x6e, PREFIX_F3 | MAP_0F | 0x7e, FLOATS | 0x10, FLOATS | VEX_256 | 0x10};
    static const Opcode86 stores[] = {INTEGER | 0x7e, INTEGER | 0xd6, FLOATS | 0x11, FLOATS | VEX_256 | 0x11};
    int size = __builtin_ctz(size_bytes_of(node, node->access) / sizeof(int32_t));
    bool is_load = node->op == IR_LOAD;
    Register vector = is_load ? output_of(emitter, node) : input_register(emitter, node, 2);
    x86_encode_vex(emitter->code, (is_load ? loads : stores)[size], vector, NO_REGISTER,
                   address_operand(emitter, node));
}

static void emit_broadcast(Emitter *emitter, const Node *node) {
    static const uint8_t by_size[] = {0x78, 0x79, 0x58, 0x59};
    Register output = output_of(emitter, node), from = input_register(emitter, node, 0);
    if (from < XMM0) {
        emitter_transfer(emitter, SIZE_64, output, from);
        from = output;
    }
    x86_encode_vex(emitter->code, INTEGER_38 | VEX_256 | by_size[access_size_shift(node->access)], output, NO_REGISTER,
                   direct(from));
}

static void emit_lanewise(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    IrOp op = (IrOp)node->index;
    Opcode86 opcode = opcodes[op][kind_of(node->access)] | length_of(node, node->access);
    Register output = output_of(emitter, node), first = input_register(emitter, node, 0);
    int top_bit = (8 << access_size_shift(node->access)) - 1;
    if (op >= IR_SHIFT_LEFT && op <= IR_SHIFT_RIGHT_UNSIGNED) {
        int digit = op == IR_SHIFT_LEFT ? 6 : op == IR_SHIFT_RIGHT ? 4 : 2;
        encode_with_immediate(emitter, opcode, digit, output, direct(first), (int)node_input(node, 1)->bits & top_bit);
    } else if (op == IR_MULTIPLY_ADD) {
        emitter_load(emitter, IR_VECTOR, output, direct(input_register(emitter, node, 2)));
        x86_encode_vex(code, opcode, output, first, direct(input_register(emitter, node, 1)));
    } else if (node->input_count == 2) {
        x86_encode_vex(code, opcode, output, first, direct(input_register(emitter, node, 1)));
    } else if (node->access >= ACCESS_FLOAT && op != IR_SQUARE_ROOT) {
        int64_t sign = (int64_t)(1ULL << top_bit);
        x86_encode_vex(code, opcode, output, first,
                       pooled_lanes(emitter, node->access, op == IR_NEGATE ? sign : ~sign, 0));
    } else if (op == IR_NEGATE) {
        x86_encode_vex(code, EXCLUSIVE_OR, SCRATCH_REGISTER, SCRATCH_REGISTER, direct(SCRATCH_REGISTER));
        x86_encode_vex(code, opcode, output, SCRATCH_REGISTER, direct(first));
    } else {
        x86_encode_vex(code, opcode, output, NO_REGISTER, direct(first));
    }
}

/* Packs the low bytes of each lane at the start of its half, and then puts the halves together. */
static void emit_truncation(Emitter *emitter, const Node *node, Access from) {
    uint8_t order[2 * HALF_BYTES] = {0};
    uint32_t from_shift = access_size_shift(from), to_shift = access_size_shift(node->access);
    uint32_t kept_bytes = HALF_BYTES >> (from_shift - to_shift);
    for (uint32_t i = 0; i < kept_bytes; i++) {
        order[i] = order[HALF_BYTES + i] = (uint8_t)((i >> to_shift << from_shift) + (i & ((1U << to_shift) - 1)));
    }
    Register output = output_of(emitter, node);
    x86_encode_vex(emitter->code, SHUFFLE_BYTES | length_of(node, from), output, input_register(emitter, node, 0),
                   pooled_operand(emitter, order, sizeof order));
    if (!length_of(node, from)) return;
    if (kept_bytes == sizeof(int64_t)) {
        encode_with_immediate(emitter, PERMUTE_LONGS, output, NO_REGISTER, direct(output), 0x08);
    } else {
        encode_with_immediate(emitter, EXTRACT_HALF, output, NO_REGISTER, direct(SCRATCH_REGISTER), 1);
        x86_encode_vex(emitter->code, INTERLEAVE_LOW_INTS, output, output, direct(SCRATCH_REGISTER));
    }
}

static Opcode86 conversion_opcode(Access from, Access to) {
    if (from >= ACCESS_FLOAT) return (from == ACCESS_FLOAT ? FLOATS : DOUBLES) | 0x5a;
    if (to >= ACCESS_FLOAT) return to == ACCESS_FLOAT ? FLOATS | 0x5b : PREFIX_F3 | MAP_0F | 0xe6;
    static const uint8_t first_by_size[] = {0x20, 0x23, 0x25};
    uint8_t from_shift = access_size_shift(from);
    bool is_unsigned = from == ACCESS_BOOLEAN || from == ACCESS_CHAR;
    return INTEGER_38 |
           (first_by_size[from_shift] + (access_size_shift(to) - from_shift - 1U) + (is_unsigned ? 0x10 : 0));
}

static void emit_conversion(Emitter *emitter, const Node *node) {
    Access from = (Access)node->index, to = node->access;
    if (to <= ACCESS_LONG && access_size_shift(to) < access_size_shift(from)) {
        emit_truncation(emitter, node, from);
        return;
    }
    x86_encode_vex(emitter->code, conversion_opcode(from, to) | length_of(node, from) | length_of(node, to),
                   output_of(emitter, node), NO_REGISTER, direct(input_register(emitter, node, 0)));
}

/* Combines the upper half of what is left with the lower, until one lane is. */
static void emit_reduction(Emitter *emitter, const Node *node) {
    Register left = input_register(emitter, node, 0), total = temporary_of(emitter, node, 0);
    for (uint32_t bytes = size_bytes_of(node, node->access) / 2; bytes >> access_size_shift(node->access); bytes /= 2) {
        if (bytes == HALF_BYTES) {
            encode_with_immediate(emitter, EXTRACT_HALF, left, NO_REGISTER, direct(SCRATCH_REGISTER), 1);
        } else {
            encode_with_immediate(emitter, SHUFFLE_INTS, SCRATCH_REGISTER, NO_REGISTER, direct(left),
                                  bytes == 8 ? 0x0e : 0x01);
        }
        x86_encode_vex(emitter->code, opcodes[node->index][kind_of(node->access)], total, left,
                       direct(SCRATCH_REGISTER));
        left = total;
    }
    emitter_transfer(emitter, size_of(node->type), output_of(emitter, node), total);
}

void emit_vector(Emitter *emitter, const Node *node) {
    switch (node->op) {
    case IR_BROADCAST: emit_broadcast(emitter, node); break;
    case IR_LANE_NUMBERS:
        emitter_load(emitter, IR_VECTOR, output_of(emitter, node), pooled_lanes(emitter, node->access, 0, node->bits));
        break;
    case IR_LANEWISE: emit_lanewise(emitter, node); break;
    case IR_CONVERT_LANES: emit_conversion(emitter, node); break;
    case IR_REDUCE_LANES: emit_reduction(emitter, node); break;
    default: emit_access(emitter, node);
    }
}
