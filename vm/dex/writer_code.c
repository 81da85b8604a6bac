/* Encodes one method's code item and debug info. */
#include "dex/descriptor.h"
#include "dex/instruction.h"
#include "dex/writer_state.h"

/* Debug info. */

typedef struct {
    uint32_t pc;
    bool is_start;
    const DexLocalSpec *local;
} LocalEvent;

/* At one pc, a register's old local must end before its new one starts. */
static int compare_events(const void *left_event, const void *right_event) {
    const LocalEvent *left = left_event;
    const LocalEvent *right = right_event;
    if (left->pc != right->pc) return left->pc < right->pc ? -1 : 1;
    if (left->is_start != right->is_start) return left->is_start - right->is_start;
    return (left->local > right->local) - (left->local < right->local);
}

typedef struct {
    Section *section;
    uint32_t pc, line;
} DebugProgram;

static void advance_pc(DebugProgram *program, uint32_t pc) {
    if (pc == program->pc) return;
    buffer_append_u8(&program->section->bytes, DEX_DEBUG_ADVANCE_PC);
    buffer_append_leb128(&program->section->bytes, pc - program->pc);
    program->pc = pc;
}

static void append_line(DebugProgram *program, DexLineSpec entry) {
    enum { LONGEST_PC_STEP = (UINT8_MAX + 1 - DEX_DEBUG_FIRST_SPECIAL) / DEX_DEBUG_LINE_RANGE - 1 };
    Buffer *bytes = &program->section->bytes;
    int32_t line_step = (int32_t)(entry.line - program->line);
    if (line_step < DEX_DEBUG_LINE_BASE || line_step >= DEX_DEBUG_LINE_BASE + DEX_DEBUG_LINE_RANGE) {
        buffer_append_u8(bytes, DEX_DEBUG_ADVANCE_LINE);
        buffer_append_signed_leb128(bytes, line_step);
        line_step = 0;
    }
    if (entry.pc - program->pc > LONGEST_PC_STEP) advance_pc(program, entry.pc);
    uint32_t steps = (entry.pc - program->pc) * DEX_DEBUG_LINE_RANGE + (uint32_t)(line_step - DEX_DEBUG_LINE_BASE);
    buffer_append_u8(bytes, (uint8_t)(DEX_DEBUG_FIRST_SPECIAL + steps));
    program->pc = entry.pc;
    program->line = entry.line;
}

static void append_local_event(DebugProgram *program, const LocalEvent *event) {
    Section *section = program->section;
    advance_pc(program, event->pc);
    buffer_append_u8(&section->bytes, event->is_start ? DEX_DEBUG_START_LOCAL : DEX_DEBUG_END_LOCAL);
    buffer_append_leb128(&section->bytes, event->local->register_number);
    if (!event->is_start) return;
    section_append_fixup(section, FIXUP_INDEX_LEB128_PLUS_ONE, DEX_STRINGS, event->local->name_id);
    section_append_fixup(section, FIXUP_INDEX_LEB128_PLUS_ONE, DEX_TYPES, event->local->type_id);
}

/* Whether the local is an argument, in the register that it arrives in, for the whole method. */
static bool is_plain_argument(const DexCodeSpec *code, const DexLocalSpec *local) {
    return local->start_pc == 0 && local->end_pc >= code->insns_size &&
           local->register_number >= (uint32_t)code->registers_size - code->ins_size;
}

/* A plain argument needs only its name, and the receiver not even that. */
static void append_parameter_names(const DexWriter *writer, Section *section, const DexCodeSpec *code,
                                   TypeIds parameters) {
    buffer_append_leb128(&section->bytes, parameters.count);
    if (!code->local_count) {
        memset(buffer_extend(&section->bytes, parameters.count), 0, parameters.count);
        return;
    }
    /* Counted back from the last register. */
    const DexLocalSpec *arguments[2 * INSTRUCTION_MAX_ARGUMENTS + 1];
    uint32_t words = 0;
    for (uint32_t i = 0; i < parameters.count; i++)
        words += 1 + descriptor_is_wide(*writer_type_text(writer, parameters.ids[i]));
    CHECK(words < COUNT_OF(arguments));
    memset(arguments, 0, (words + 1) * sizeof *arguments);
    for (const DexLocalSpec *local = code->locals; local < code->locals + code->local_count; local++) {
        uint32_t distance = code->registers_size - local->register_number;
        if (is_plain_argument(code, local) && distance <= words) arguments[distance] = local;
    }
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (arguments[words]) {
            section_append_fixup(section, FIXUP_INDEX_LEB128_PLUS_ONE, DEX_STRINGS, arguments[words]->name_id);
        } else {
            buffer_append_u8(&section->bytes, 0);
        }
        words -= 1 + descriptor_is_wide(*writer_type_text(writer, parameters.ids[i]));
    }
}

static uint32_t add_debug_info(DexWriter *writer, const DexCodeSpec *code, TypeIds parameters) {
    if (!code->line_count && !code->local_count) return DEX_NO_INDEX;
    VECTOR(LocalEvent) events = {0};
    for (uint32_t i = 0; i < code->local_count; i++) {
        const DexLocalSpec *local = &code->locals[i];
        if (local->start_pc >= local->end_pc || is_plain_argument(code, local)) continue;
        VECTOR_PUSH(&events, (LocalEvent){local->start_pc, true, local});
        if (local->end_pc < code->insns_size) VECTOR_PUSH(&events, (LocalEvent){local->end_pc, false, local});
    }
    if (events.count) qsort(events.items, events.count, sizeof *events.items, compare_events);

    uint32_t offset = writer_start_item(writer, SECTION_DEBUG_INFO);
    DebugProgram program = {&writer->sections[SECTION_DEBUG_INFO], 0, code->line_count ? code->lines[0].line : 0};
    Buffer *bytes = &program.section->bytes;
    buffer_append_leb128(bytes, program.line);
    append_parameter_names(writer, program.section, code, parameters);
    uint32_t line = 0;
    VECTOR_FOR_EACH (event, &events) {
        while (line < code->line_count && code->lines[line].pc <= event->pc) append_line(&program, code->lines[line++]);
        append_local_event(&program, event);
    }
    while (line < code->line_count) append_line(&program, code->lines[line++]);
    buffer_append_u8(bytes, DEX_DEBUG_END);
    VECTOR_FREE(&events);
    return offset;
}

/* Instructions. */

static void append_instructions(DexWriter *writer, const DexCodeSpec *code) {
    Section *section = &writer->sections[SECTION_CODE];
    size_t start = section->bytes.count;
    buffer_append(&section->bytes, code->insns, code->insns_size * sizeof *code->insns);
    for (uint32_t pc = 0, size_units; pc < code->insns_size; pc += size_units) {
        const uint16_t *units = code->insns + pc;
        const OpcodeInfo *info = &opcode_info[instruction_opcode(units)];
        size_units = instruction_size_units(units);
        CHECK(size_units);
        if (info->pool == DEX_NO_POOL) continue;
        size_t position = start + (pc + 1) * sizeof *units;
        if (info->format == FORMAT_F31C) {
            section_add_fixup(section, position, FIXUP_INDEX_32, info->pool, units_read_u32(units + 1));
            continue;
        }
        section_add_fixup(section, position, FIXUP_INDEX_16, info->pool, units[1]);
        if (info->pool == DEX_STRINGS) writer->has_narrow_strings = true;
        if (instruction_opcode(units) >= OP_CONST_METHOD_HANDLE) writer->needed_version = 39;
        if (opcode_has_proto(instruction_opcode(units))) {
            writer->needed_version = MAX(writer->needed_version, 38);
            section_add_fixup(section, position + 2 * sizeof *units, FIXUP_INDEX_16, DEX_PROTOS, units[3]);
        }
    }
}

/* Tries. */

typedef struct {
    const DexHandler *handlers;
    uint32_t count;
    size_t offset; /* from the end of the tries */
} HandlerList;

static bool is_same_list(const void *entry, const void *key) {
    const HandlerList *left = entry;
    const HandlerList *right = key;
    return left->count == right->count &&
           memcmp(left->handlers, right->handlers, left->count * sizeof(DexHandler)) == 0;
}

/* Gives each try its list, and the same one to tries whose handlers are equal. Returns how many lists there are. */
static uint32_t share_handler_lists(const DexCodeSpec *code, Arena *arena, HandlerList **lists) {
    HashTable table = {0};
    for (uint32_t i = 0; i < code->try_count; i++) {
        HandlerList list = {.handlers = code->tries[i].handlers, .count = 1};
        while (list.count < code->tries[i].handler_count && list.handlers[list.count - 1].type_index != DEX_NO_INDEX) {
            list.count++;
        }
        uint32_t hash = hash_bytes(list.handlers, list.count * sizeof *list.handlers);
        lists[i] = hash_table_find(&table, hash, is_same_list, &list);
        if (lists[i]) continue;
        lists[i] = arena_copy(arena, &list, sizeof list);
        hash_table_add(&table, arena, hash, lists[i]);
    }
    return table.count;
}

static void append_handler_list(Section *section, const HandlerList *list) {
    bool has_catch_all = list->handlers[list->count - 1].type_index == DEX_NO_INDEX;
    buffer_append_signed_leb128(&section->bytes, has_catch_all ? 1 - (int32_t)list->count : (int32_t)list->count);
    for (const DexHandler *handler = list->handlers; handler < list->handlers + list->count; handler++) {
        if (handler->type_index != DEX_NO_INDEX) {
            section_append_fixup(section, FIXUP_INDEX_LEB128, DEX_TYPES, handler->type_index);
        }
        buffer_append_leb128(&section->bytes, handler->pc);
    }
}

/* The end of the longest run of whole instructions from `start_pc` that one try item can cover. */
static uint32_t try_item_end(const DexCodeSpec *code, uint32_t start_pc, uint32_t end_pc) {
    if (end_pc - start_pc <= UINT16_MAX) return end_pc;
    uint32_t pc = start_pc;
    while (pc + instruction_size_units(code->insns + pc) - start_pc <= UINT16_MAX) {
        pc += instruction_size_units(code->insns + pc);
    }
    return pc == start_pc ? start_pc + UINT16_MAX : pc;
}

static bool append_tries(Section *section, const DexCodeSpec *code, size_t code_offset) {
    SCOPED_ARENA(arena);
    HandlerList **lists = ARENA_ARRAY(&arena, HandlerList *, code->try_count);
    uint32_t list_count = share_handler_lists(code, &arena, lists);
    VECTOR(DexTry) items = {0};
    VECTOR(HandlerList *) item_lists = {0};
    for (uint32_t i = 0; i < code->try_count; i++) {
        for (uint32_t pc = code->tries[i].start_pc, end_pc; pc < code->tries[i].end_pc; pc = end_pc) {
            end_pc = try_item_end(code, pc, code->tries[i].end_pc);
            VECTOR_PUSH_IN(&arena, &items, (DexTry){.start_pc = pc, .size_units = (uint16_t)(end_pc - pc)});
            VECTOR_PUSH_IN(&arena, &item_lists, lists[i]);
        }
    }
    if (!items.count) return true;
    if (items.count > UINT16_MAX) return false;

    buffer_align(&section->bytes, 4);
    size_t items_offset = section->bytes.count;
    buffer_extend(&section->bytes, items.count * sizeof(DexTry));
    size_t lists_offset = section->bytes.count;
    buffer_append_leb128(&section->bytes, list_count);
    for (uint32_t i = 0; i < code->try_count; i++) {
        if (lists[i]->offset) continue;
        lists[i]->offset = section->bytes.count - lists_offset;
        if (lists[i]->offset > UINT16_MAX) return false;
        append_handler_list(section, lists[i]);
    }
    for (size_t i = 0; i < items.count; i++) items.items[i].handlers_offset = (uint16_t)item_lists.items[i]->offset;
    memcpy(section->bytes.items + items_offset, items.items, items.count * sizeof(DexTry));
    ((DexCode *)(section->bytes.items + code_offset))->tries_size = (uint16_t)items.count;
    return true;
}

bool writer_add_code(DexWriter *writer, const DexMemberSpec *method, uint32_t *offset) {
    const DexCodeSpec *code = method->code;
    uint32_t proto_id = writer_entry(writer, DEX_METHODS, method->id)->member.type_or_proto_id;
    TypeIds parameters = writer_type_ids(writer, writer_entry(writer, DEX_PROTOS, proto_id)->proto.parameters_id);
    Section *section = &writer->sections[SECTION_CODE];
    *offset = writer_start_item(writer, SECTION_CODE);
    buffer_append_u16(&section->bytes, code->registers_size);
    buffer_append_u16(&section->bytes, code->ins_size);
    buffer_append_u16(&section->bytes, code->outs_size);
    buffer_append_u16(&section->bytes, 0); /* append_tries counts them */
    section_append_offset(section, SECTION_DEBUG_INFO, add_debug_info(writer, code, parameters));
    buffer_append_u32(&section->bytes, code->insns_size);
    append_instructions(writer, code);
    return !code->try_count || append_tries(section, code, *offset);
}
