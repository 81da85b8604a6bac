/* Writes operations as DEX code: the shortest form of each, moves through scratch for registers that it cannot name,
 * branches as long as they need to be, and the payloads, tries and lines that go with them. */
#include "classfile/operations.h"

#include "dex/access_flags.h"

/* After this many rounds of lengthening branches, all are made as long as can be. */
enum { LAYOUT_ROUNDS = 16 };
/* A switch gets a table if at least one in this many of its entries would be a case. */
enum { SPARSEST_PACKED_SWITCH = 4 };

typedef struct {
    Instruction instruction;
    const Operation *origin;
    uint32_t pc;
    bool is_far; /* an if-* that has become its opposite around a goto/32 */
} Item;

typedef struct {
    const Operations *operations;
    const Assignment *assignment;
    Arena *arena; /* for the result */
    VECTOR(Item) items;
    uint32_t *first_items; /* by operation */
    const Operation *at;
    DexCodeSpec *code;
} Encoder;

static void add(Encoder *encoder, Instruction instruction) {
    VECTOR_PUSH_IN(encoder->operations->body->arena, &encoder->items,
                   (Item){.instruction = instruction, .origin = encoder->at});
}

/* Forms. */

static void add_move(Encoder *encoder, Shape shape, uint32_t to, uint32_t from) {
    if (to == from) return;
    Instruction move = {.opcode = move_opcode(shape), .a = to, .b = from};
    while (!instruction_fits(&move) && move.opcode < move_opcode(shape) + OP_MOVE_16 - OP_MOVE) move.opcode++;
    add(encoder, move);
}

static void shorten_constant(Instruction *constant) {
    static const Opcode narrow[] = {OP_CONST_4, OP_CONST_16, OP_CONST_HIGH16, OP_CONST};
    static const Opcode wide[] = {OP_CONST_WIDE_16, OP_CONST_WIDE_HIGH16, OP_CONST_WIDE_32, OP_CONST_WIDE};
    const Opcode *forms = constant->opcode == OP_CONST ? narrow : wide;
    for (size_t i = 0; i < COUNT_OF(narrow); i++) {
        constant->opcode = forms[i];
        if (instruction_fits(constant)) return;
    }
}

static void shorten_arithmetic(Instruction *instruction) {
    Instruction shorter = {
        .opcode = instruction->opcode - OP_ADD_INT + OP_ADD_INT_2ADDR, .a = instruction->a, .b = instruction->c};
    if (instruction->a == instruction->b && instruction_fits(&shorter)) *instruction = shorter;
}

static bool is_dense(const Bytecode *selection) {
    int64_t span = (int64_t)selection->cases[selection->value - 1].key - selection->cases[0].key + 1;
    return span <= MIN((int64_t)selection->value * SPARSEST_PACKED_SWITCH, UINT16_MAX);
}

/* The register to read the operand from, after a move to the next scratch register if it is out of reach. */
static uint32_t reach(Encoder *encoder, Operand operand, uint32_t *next_scratch) {
    uint32_t home = encoder->assignment->registers[operand.slot];
    if (operation_can_name(encoder->at, operand, encoder->assignment)) return home;
    add_move(encoder, operand.shape, *next_scratch, home);
    *next_scratch += operand_width(operand);
    return *next_scratch - operand_width(operand);
}

static void add_call(Encoder *encoder, const Operation *operation) {
    Instruction call = {.opcode = operation->opcode, .index = operation->index, .proto_index = operation->proto_id};
    uint32_t words = operation_words(operation);
    encoder->code->outs_size = MAX(encoder->code->outs_size, words);
    bool fits_list = words <= INSTRUCTION_MAX_LISTED_ARGUMENTS;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        fits_list &= operation_can_name(operation, operation->operands[i], encoder->assignment);
    }
    if (!fits_list && operation_has_range(operation, encoder->assignment)) {
        bool is_method = call.opcode >= OP_INVOKE_VIRTUAL && call.opcode <= OP_INVOKE_INTERFACE;
        call.opcode += is_method ? OP_INVOKE_VIRTUAL_RANGE - OP_INVOKE_VIRTUAL : 1;
        call.argument_count = words;
        call.arguments[0] = (uint16_t)encoder->assignment->registers[operation->operands[0].slot];
    } else {
        CHECK(words <= INSTRUCTION_MAX_LISTED_ARGUMENTS);
        uint32_t next_scratch = 0;
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            uint32_t first = reach(encoder, operation->operands[i], &next_scratch);
            for (uint32_t half = 0; half < operand_width(operation->operands[i]); half++) {
                call.arguments[call.argument_count++] = (uint16_t)(first + half);
            }
        }
    }
    add(encoder, call);
}

static void add_operation(Encoder *encoder, const Operation *operation) {
    const uint32_t *registers = encoder->assignment->registers;
    const Operand *operands = operation->operands;
    Opcode opcode = operation->opcode;
    if (opcode <= OP_MOVE_OBJECT) {
        add_move(encoder, operands[0].shape, registers[operands[0].slot], registers[operands[1].slot]);
        return;
    }
    Instruction instruction = {.opcode = opcode, .index = operation->index};
    if (opcode_info[opcode].roles[1] != ROLE_PAYLOAD) instruction.literal = operation->literal;
    uint32_t next_scratch = 0;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        if (operation_reads(operation, i)) {
            instruction.registers[i] = reach(encoder, operands[i], &next_scratch);
        } else if (operation_can_name(operation, operands[i], encoder->assignment)) {
            instruction.registers[i] = registers[operands[i].slot];
        }
    }
    if (opcode == OP_CONST || opcode == OP_CONST_WIDE) shorten_constant(&instruction);
    if (opcode >= OP_ADD_INT && opcode <= OP_REM_DOUBLE) shorten_arithmetic(&instruction);
    if (opcode == OP_SPARSE_SWITCH && is_dense(operation->selection)) instruction.opcode = OP_PACKED_SWITCH;
    add(encoder, instruction);
    if (operation->operand_count && (!operation_reads(operation, 0) || opcode == OP_CHECK_CAST)) {
        add_move(encoder, operands[0].shape, registers[operands[0].slot], instruction.a);
    }
}

static void add_argument_moves(Encoder *encoder) {
    const MethodBody *body = encoder->operations->body;
    const uint32_t *registers = encoder->assignment->registers;
    uint32_t first_argument = encoder->assignment->register_count - body->argument_words;
    uint32_t slot = !(body->method->access_flags & ACC_STATIC);
    if (slot) add_move(encoder, SHAPE_OBJECT, registers[0], first_argument);
    for (const char *type = body->method->descriptor + 1; *type != ')'; type = signature_skip_type(type)) {
        add_move(encoder, shape_of_letter(*type), registers[slot], first_argument + slot);
        slot += type_letter_slots(*type);
    }
}

/* Layout. */

static uint32_t pc_of(const Encoder *encoder, uint32_t label) {
    return encoder->items.items[encoder->first_items[encoder->operations->labels.items[label]]].pc;
}

static uint32_t size_units(const Item *item) {
    return opcode_info[item->instruction.opcode].size_units + (item->is_far ? opcode_info[OP_GOTO_32].size_units : 0);
}

/* Sets a branch's offset. Returns whether it had to grow. Only goto/32 may branch to itself. */
static bool aim(const Encoder *encoder, Item *item, bool is_last_round) {
    Instruction *branch = &item->instruction;
    branch->offset = (int32_t)(pc_of(encoder, item->origin->index) - item->pc);
    if (item->is_far || branch->opcode == OP_GOTO_32) return false;
    if (branch->offset && instruction_fits(branch) && !is_last_round) return false;
    if (item->origin->opcode != OP_GOTO) {
        item->is_far = true;
    } else {
        bool is_near = branch->offset && branch->offset == (int16_t)branch->offset && !is_last_round;
        branch->opcode = is_near ? OP_GOTO_16 : OP_GOTO_32;
    }
    return true;
}

/* Returns the size of the instructions. */
static uint32_t lay_out(Encoder *encoder) {
    for (int round = 1;; round++) {
        uint32_t pc = 0;
        VECTOR_FOR_EACH (item, &encoder->items) {
            item->pc = pc;
            pc += size_units(item);
        }
        bool has_grown = false;
        VECTOR_FOR_EACH (item, &encoder->items) {
            if (opcode_info[item->instruction.opcode].flow & FLOW_BRANCHES)
                has_grown |= aim(encoder, item, round >= LAYOUT_ROUNDS);
        }
        if (!has_grown) return pc;
    }
}

static void append_payload(const Encoder *encoder, const Item *item, Buffer *payloads) {
    if (item->instruction.opcode == OP_FILL_ARRAY_DATA) {
        const ArrayData *data = item->origin->array_data;
        buffer_append_u16(payloads, PAYLOAD_ARRAY_DATA);
        buffer_append_u16(payloads, (uint16_t)data->element_bytes);
        buffer_append_u32(payloads, data->count);
        buffer_append(payloads, data->elements, (size_t)data->count * data->element_bytes);
        buffer_align(payloads, sizeof(uint32_t));
        return;
    }
    const SwitchCase *cases = item->origin->selection->cases;
    uint32_t count = bytecode_case_count(item->origin->selection);
    bool is_packed = item->instruction.opcode == OP_PACKED_SWITCH;
    buffer_append_u16(payloads, is_packed ? PAYLOAD_PACKED_SWITCH : PAYLOAD_SPARSE_SWITCH);
    buffer_append_u16(payloads, (uint16_t)(is_packed ? cases[count - 1].key - cases[0].key + 1 : (int32_t)count));
    for (uint32_t i = 0; i < (is_packed ? 1 : count); i++) buffer_append_u32(payloads, (uint32_t)cases[i].key);
    for (uint32_t i = 0; i < count; i++) {
        int32_t gap = is_packed && i > 0 ? cases[i].key - cases[i - 1].key - 1 : 0;
        for (; gap > 0; gap--) buffer_append_u32(payloads, size_units(item));
        buffer_append_u32(payloads, pc_of(encoder, cases[i].target) - item->pc);
    }
}

static void write_units(Encoder *encoder) {
    uint32_t size = lay_out(encoder);
    uint32_t first_payload = (uint32_t)align_up(size, 2);
    SCOPED_BUFFER(payloads);
    VECTOR_FOR_EACH (item, &encoder->items) {
        if (opcode_info[item->instruction.opcode].roles[1] != ROLE_PAYLOAD) continue;
        item->instruction.offset = (int32_t)(first_payload + payloads.count / 2 - item->pc);
        append_payload(encoder, item, &payloads);
    }
    if (payloads.count) size = first_payload + (uint32_t)payloads.count / 2;
    uint16_t *units = ARENA_ARRAY(encoder->arena, uint16_t, size);
    if (payloads.count) memcpy(units + first_payload, payloads.items, payloads.count);
    VECTOR_FOR_EACH (item, &encoder->items) {
        Instruction *instruction = &item->instruction;
        if (item->is_far) {
            int32_t test_units = opcode_info[instruction->opcode].size_units;
            instruction_encode(&(Instruction){.opcode = OP_GOTO_32, .offset = instruction->offset - test_units},
                               units + item->pc + test_units);
            instruction->opcode = opposite_condition(instruction->opcode);
            instruction->offset = (int32_t)size_units(item);
        }
        ASSERT(instruction_fits(instruction));
        instruction_encode(instruction, units + item->pc);
    }
    encoder->code->insns = units;
    encoder->code->insns_size = size;
}

/* Tables. */

static bool are_same(const Catches *left, const Catches *right) {
    return left == right || (left && right && left->count == right->count &&
                             memcmp(left->items, right->items, left->count * sizeof(DexHandler)) == 0);
}

static bool may_go_back(const Encoder *encoder, const Item *item) {
    const Operation *origin = item->origin;
    uint32_t flow = opcode_info[item->instruction.opcode].flow;
    if (flow & FLOW_BRANCHES) return pc_of(encoder, origin->index) <= item->pc;
    for (uint32_t i = 0; flow & FLOW_SWITCHES && i < bytecode_case_count(origin->selection); i++) {
        if (pc_of(encoder, origin->selection->cases[i].target) <= item->pc) return true;
    }
    return false;
}

/* A try runs from one throwing instruction to the last that follows with the same handlers. A branch that goes back
 * has one of its own, so that Thread.stop can reach the handlers from a loop in which nothing else throws. */
static void write_tries(Encoder *encoder) {
    VECTOR(DexTrySpec) tries = {0};
    const Catches *open = NULL;
    VECTOR_FOR_EACH (item, &encoder->items) {
        bool goes_back = may_go_back(encoder, item);
        if (!goes_back && !(opcode_info[item->instruction.opcode].flow & FLOW_THROWS)) continue;
        const Catches *catches = item->origin->catches;
        if (catches && (goes_back || !are_same(catches, open))) {
            uint32_t pc = item->pc + (item->is_far ? opcode_info[item->instruction.opcode].size_units : 0);
            DexHandler *handlers = arena_copy(encoder->arena, catches->items, catches->count * sizeof(DexHandler));
            for (size_t i = 0; i < catches->count; i++) handlers[i].pc = pc_of(encoder, handlers[i].pc);
            VECTOR_PUSH_IN(encoder->arena, &tries, (DexTrySpec){pc, 0, (uint32_t)catches->count, handlers});
        }
        open = goes_back ? NULL : catches;
        if (catches) tries.items[tries.count - 1].end_pc = item->pc + size_units(item);
    }
    encoder->code->tries = tries.items;
    encoder->code->try_count = (uint32_t)tries.count;
}

static void write_lines(Encoder *encoder) {
    if (!encoder->operations->body->method->code->line_tables.count) return;
    VECTOR(DexLineSpec) lines = {0};
    VECTOR_FOR_EACH (item, &encoder->items) {
        if (lines.count && lines.items[lines.count - 1].line == item->origin->line) continue;
        VECTOR_PUSH_IN(encoder->arena, &lines, (DexLineSpec){item->pc, item->origin->line});
    }
    encoder->code->lines = lines.items;
    encoder->code->line_count = (uint32_t)lines.count;
}

/* Where the code for the first bytecode at or after `bytecode_pc` starts. */
static uint32_t pc_of_bytecode(const Encoder *encoder, uint32_t bytecode_pc) {
    const Operations *operations = encoder->operations;
    size_t low = 0;
    for (size_t high = operations->body->code.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (operations->body->code.items[middle].pc < bytecode_pc) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    uint32_t label = operations->first_bytecode_label + (uint32_t)low;
    return operations->labels.items[label] < operations->list.count ? pc_of(encoder, label) : encoder->code->insns_size;
}

static void write_locals(Encoder *encoder, DexWriter *writer) {
    const MethodBody *body = encoder->operations->body;
    const Assignment *assignment = encoder->assignment;
    if (!encoder->operations->first_bytecode_label) return;
    DexLocalSpec *specs = ARENA_ARRAY(encoder->arena, DexLocalSpec, body->method->code->locals.count);
    VECTOR_FOR_EACH (local, &body->method->code->locals) {
        uint32_t width = type_letter_slots(local->descriptor[0]);
        if (local->slot + width > body->local_count) continue;
        uint32_t home = assignment->registers[local->slot];
        if (home < assignment->temporary_count) continue; /* the code never uses it */
        specs[encoder->code->local_count++] =
            (DexLocalSpec){pc_of_bytecode(encoder, local->start_pc), pc_of_bytecode(encoder, local->end_pc), home,
                           dex_writer_string(writer, local->name), dex_writer_type(writer, local->descriptor)};
        /* An argument has its name from the very start. */
        if (!local->start_pc) specs[encoder->code->local_count - 1].start_pc = 0;
    }
    encoder->code->locals = specs;
}

const DexCodeSpec *operations_encode(const Operations *operations, const Assignment *assignment, Pools *pools) {
    Arena *arena = pools->arena;
    const MethodBody *body = operations->body;
    Encoder encoder = {.operations = operations,
                       .assignment = assignment,
                       .arena = arena,
                       .first_items = ARENA_ARRAY(body->arena, uint32_t, operations->list.count),
                       .at = operations->list.items,
                       .code = ARENA_NEW(arena, DexCodeSpec)};
    *encoder.code = (DexCodeSpec){.registers_size = (uint16_t)assignment->register_count,
                                  .ins_size = (uint16_t)body->argument_words,
                                  .temporary_count = (uint16_t)assignment->temporary_count};
    VECTOR_RESERVE_IN(body->arena, &encoder.items, operations->list.count);
    add_argument_moves(&encoder);
    for (size_t i = 0; i < operations->list.count; i++) {
        encoder.first_items[i] = (uint32_t)encoder.items.count;
        encoder.at = &operations->list.items[i];
        (operation_is_call(encoder.at) ? add_call : add_operation)(&encoder, encoder.at);
    }
    write_units(&encoder);
    write_tries(&encoder);
    write_lines(&encoder);
    write_locals(&encoder, pools->writer);
    return encoder.code;
}
