/* Decodes bytecode and checks the static constraints of JVMS 4.9.1. */
#include "classfile/bytecode.h"

#include "dex/access_flags.h"
#include "dex/descriptor.h"
#include "dex/opcodes.h"

typedef enum {
    FORM_NONE,
    FORM_BYTE,
    FORM_SHORT,
    FORM_LOCAL,
    FORM_INCREMENT,
    FORM_SMALL_POOL,
    FORM_POOL,
    FORM_POOL_AND_ONE,
    FORM_POOL_AND_TWO,
    FORM_BRANCH,
    FORM_FAR_BRANCH,
    FORM_TABLE,
    FORM_LOOKUP,
} OperandForm;

const BytecodeInfo bytecode_info[JVM_OPCODE_COUNT] = {
#define BYTECODE(value, name, action, form, implied, takes, gives, dex) \
    [value] = {DO_##action, FORM_##form, implied, OP_##dex, takes, gives},
#include "classfile/bytecodes.def"
#undef BYTECODE
};

bool bytecode_reject(const MethodBody *body, const Bytecode *at, const char *cause) {
    const char *place = at ? arena_format(body->arena, " at offset %u", at->pc) : "";
    return error_set_kind(body->error, ERROR_VERIFY, "%s in method %s.%s%s%s", cause, body->file->name,
                          body->method->name, body->method->descriptor, place);
}

const char *bytecode_constant_type(const Constant *constant) {
    switch (constant->tag) {
    case CONSTANT_INTEGER: return "I";
    case CONSTANT_FLOAT: return "F";
    case CONSTANT_LONG: return "J";
    case CONSTANT_DOUBLE: return "D";
    case CONSTANT_DYNAMIC: return constant->descriptor;
    default: return "L;";
    }
}

static int32_t read_s32(Reader *reader) {
    return (int32_t)reader_big_u32(reader);
}

static bool read_switch(MethodBody *body, Reader *reader, Bytecode *bytecode, bool is_table) {
    reader_seek(reader, align_up(reader->position, 4));
    bytecode->target = bytecode->pc + reader_big_u32(reader);
    int32_t low = is_table ? read_s32(reader) : 1;
    int64_t count = (int64_t)read_s32(reader) - low + 1;
    if (count < is_table || (uint64_t)count > reader_remaining(reader) / 4) {
        return bytecode_reject(body, bytecode, "Invalid number of keys in switch");
    }
    bytecode->value = (int32_t)count;
    SwitchCase *cases = bytecode->cases = ARENA_ARRAY(body->arena, SwitchCase, count);
    for (int32_t i = 0; i < count; i++) {
        cases[i].key = is_table ? low + i : read_s32(reader);
        cases[i].target = bytecode->pc + reader_big_u32(reader);
        if (i > 0 && cases[i].key <= cases[i - 1].key)
            return bytecode_reject(body, bytecode, "Bad lookupswitch instruction");
    }
    return true;
}

/* Leaves targets as byte offsets. */
static bool read_instruction(MethodBody *body, Reader *reader, Bytecode *bytecode) {
    *bytecode = (Bytecode){.pc = (uint16_t)reader->position};
    bytecode->opcode = reader_u8(reader);
    bool is_wide = bytecode->opcode == JVM_WIDE;
    if (is_wide) bytecode->opcode = reader_u8(reader);
    if (bytecode->opcode >= JVM_OPCODE_COUNT) return bytecode_reject(body, bytecode, "Bad instruction");
    const BytecodeInfo *info = &bytecode_info[bytecode->opcode];
    if (is_wide && info->operand_form != FORM_LOCAL && info->operand_form != FORM_INCREMENT) {
        return bytecode_reject(body, bytecode, "Bad wide instruction");
    }
    bytecode->action = info->action;
    bytecode->value = (int32_t)info->implied;
    switch ((OperandForm)info->operand_form) {
    case FORM_NONE: bytecode->index = (uint8_t)info->implied; break;
    case FORM_BYTE: bytecode->value = (int32_t)(int8_t)reader_u8(reader); break;
    case FORM_SHORT: bytecode->value = (int16_t)reader_big_u16(reader); break;
    case FORM_LOCAL:
    case FORM_SMALL_POOL: bytecode->index = is_wide ? reader_big_u16(reader) : reader_u8(reader); break;
    case FORM_INCREMENT:
        bytecode->index = is_wide ? reader_big_u16(reader) : reader_u8(reader);
        bytecode->value = is_wide ? (int16_t)reader_big_u16(reader) : (int8_t)reader_u8(reader);
        break;
    case FORM_POOL: bytecode->index = reader_big_u16(reader); break;
    case FORM_POOL_AND_ONE:
    case FORM_POOL_AND_TWO:
        bytecode->index = reader_big_u16(reader);
        bytecode->value = info->operand_form == FORM_POOL_AND_ONE ? reader_u8(reader) : reader_big_u16(reader);
        break;
    case FORM_BRANCH: bytecode->target = (uint32_t)(bytecode->pc + (int16_t)reader_big_u16(reader)); break;
    case FORM_FAR_BRANCH: bytecode->target = bytecode->pc + reader_big_u32(reader); break;
    case FORM_TABLE:
    case FORM_LOOKUP:
        if (!read_switch(body, reader, bytecode, info->operand_form == FORM_TABLE)) return false;
        break;
    }
    return !reader->failed || bytecode_reject(body, bytecode, "Bad instruction");
}

static bool check_local(MethodBody *body, const Bytecode *bytecode) {
    const BytecodeInfo *info = &bytecode_info[bytecode->opcode];
    uint32_t end = bytecode->index + MAX(1, type_letter_slots(info->takes[0]) + type_letter_slots(info->gives[0]));
    body->local_count = MAX(body->local_count, end);
    return end <= body->method->code->max_locals || bytecode_reject(body, bytecode, "Illegal local variable number");
}

static bool has_right_constant(const ClassFile *file, const Bytecode *bytecode) {
    ConstantTag tag = class_file_tag(file, bytecode->index);
    switch (bytecode->opcode) {
    case JVM_LDC:
    case JVM_LDC_W:
    case JVM_LDC2_W:
        return constant_tag_is_loadable(tag) && (tag != CONSTANT_CLASS || file->major_version >= JAVA_5) &&
               type_letter_slots(*bytecode_constant_type(&file->constants[bytecode->index])) ==
                   (uint32_t)bytecode->value;
    case JVM_GETSTATIC:
    case JVM_PUTSTATIC:
    case JVM_GETFIELD:
    case JVM_PUTFIELD: return tag == CONSTANT_FIELD;
    case JVM_INVOKEVIRTUAL: return tag == CONSTANT_METHOD;
    case JVM_INVOKESPECIAL:
    case JVM_INVOKESTATIC:
        return tag == CONSTANT_METHOD || (tag == CONSTANT_INTERFACE_METHOD && file->major_version >= JAVA_8);
    case JVM_INVOKEINTERFACE: return tag == CONSTANT_INTERFACE_METHOD;
    case JVM_INVOKEDYNAMIC: return tag == CONSTANT_INVOKE_DYNAMIC;
    default: return tag == CONSTANT_CLASS;
    }
}

static const char *find_invoke_fault(const Bytecode *bytecode, const Constant *method) {
    if (method->text[0] == '<' && (bytecode->opcode != JVM_INVOKESPECIAL || method->text[1] != 'i')) {
        return "Illegal call to internal method";
    }
    uint32_t words = signature_argument_words(method->descriptor) + (bytecode_info[bytecode->opcode].takes[0] != 0);
    if (words > MAX_ARGUMENT_WORDS) return "Too many arguments in call";
    if (bytecode->opcode == JVM_INVOKEINTERFACE && (uint32_t)bytecode->value != words << 8) {
        return "Inconsistent args count operand in invokeinterface";
    }
    if (bytecode->opcode == JVM_INVOKEDYNAMIC && bytecode->value) {
        return "Third and fourth operand bytes of invokedynamic must be zero";
    }
    return NULL;
}

static const char *find_constant_fault(const ClassFile *file, const Bytecode *bytecode) {
    if (!has_right_constant(file, bytecode)) return "Illegal type at constant pool entry";
    const Constant *constant = &file->constants[bytecode->index];
    switch (bytecode->action) {
    case DO_INVOKE: return find_invoke_fault(bytecode, constant);
    case DO_GET_FIELD:
    case DO_PUT_FIELD: return file->constants[constant->first].text[0] == '[' ? "Expecting reference to class" : NULL;
    case DO_NEW: return constant->text[0] == '[' ? "Illegal new instruction" : NULL;
    case DO_NEW_ARRAY:
        return strspn(constant->text, "[") == DESCRIPTOR_MAX_DIMENSIONS ? "Array with too many dimensions" : NULL;
    case DO_NEW_MULTI_ARRAY:
        if (bytecode->value > 0 && (size_t)bytecode->value <= strspn(constant->text, "[")) return NULL;
        return "Illegal dimension in multianewarray instruction";
    default: return NULL;
    }
}

static bool check_operands(MethodBody *body, Bytecode *bytecode) {
    static const char element_letters[] = "ZCFDBSIJ";
    enum { FIRST_ELEMENT_CODE = 4 };
    if (bytecode->opcode == JVM_NEWARRAY) {
        uint32_t code = (uint32_t)bytecode->value - FIRST_ELEMENT_CODE;
        if (code >= strlen(element_letters)) return bytecode_reject(body, bytecode, "Illegal primitive array type");
        bytecode->value = (uint8_t)element_letters[code];
        return true;
    }
    if (bytecode->action == DO_JSR || bytecode->action == DO_RET) {
        if (body->file->major_version >= JAVA_7) return bytecode_reject(body, bytecode, "Bad instruction");
        body->has_subroutines = true;
    }
    if (bytecode->action == DO_RET || (bytecode->action >= DO_LOAD && bytecode->action <= DO_INCREMENT)) {
        return check_local(body, bytecode);
    }
    OperandForm form = bytecode_info[bytecode->opcode].operand_form;
    const char *fault =
        form >= FORM_SMALL_POOL && form <= FORM_POOL_AND_TWO ? find_constant_fault(body->file, bytecode) : NULL;
    return !fault || bytecode_reject(body, bytecode, fault);
}

/* For each byte offset, and the one past the end: one more than the index of the instruction there, or 0. */
typedef struct {
    uint32_t *places;
    size_t code_bytes;
} OffsetMap;

/* Turns a byte offset into the index of an instruction. */
static bool resolve_offset(OffsetMap map, uint32_t *offset) {
    if (*offset >= map.code_bytes || !map.places[*offset]) return false;
    *offset = map.places[*offset] - 1;
    return true;
}

static bool resolve_targets(MethodBody *body, OffsetMap map) {
    VECTOR_FOR_EACH (bytecode, &body->code) {
        bool is_sound = !bytecode_has_target(bytecode) || resolve_offset(map, &bytecode->target);
        for (uint32_t i = 0; i < bytecode_case_count(bytecode); i++) {
            is_sound &= resolve_offset(map, &bytecode->cases[i].target);
        }
        if (!is_sound) return bytecode_reject(body, bytecode, "Illegal target of jump or branch");
    }
    const CodeAttribute *code = body->method->code;
    for (uint32_t i = 0; i < code->exception_count; i++) {
        ExceptionEntry entry = code->exceptions[i];
        ExceptionRange range = {entry.start_pc, map.places[entry.end_pc] - 1, entry.handler_pc, entry.catch_type};
        if (!resolve_offset(map, &range.start) || !map.places[entry.end_pc] || !resolve_offset(map, &range.handler)) {
            return bytecode_reject(body, NULL, "Illegal exception table range or handler");
        }
        VECTOR_PUSH_IN(body->arena, &body->ranges, range);
    }
    return true;
}

/* As in HotSpot, an instruction takes the first entry for its own offset, or else the last one for the nearest before.
 */
static void assign_lines(MethodBody *body) {
    const CodeAttribute *code = body->method->code;
    if (!code->line_tables.count) return;
    struct {
        bool is_set;
        uint16_t first, last;
    } *lines = arena_allocate(body->arena, code->bytecode.size, sizeof *lines);
    VECTOR_FOR_EACH (table, &code->line_tables) {
        for (uint32_t i = 0; i < table->count; i += 2) {
            uint16_t pc = index_table_get(*table, i);
            lines[pc].last = index_table_get(*table, i + 1);
            if (!lines[pc].is_set) lines[pc].first = lines[pc].last;
            lines[pc].is_set = true;
        }
    }
    uint16_t line = 0;
    uint32_t pc = 0;
    VECTOR_FOR_EACH (bytecode, &body->code) {
        for (; pc < bytecode->pc; pc++) line = lines[pc].is_set ? lines[pc].last : line;
        bytecode->line = lines[pc].is_set ? lines[pc].first : line;
    }
}

bool bytecode_decode(MethodBody *body) {
    const ClassFileMethod *method = body->method;
    body->argument_words = signature_argument_words(method->descriptor) + !(method->access_flags & ACC_STATIC);
    body->local_count = body->argument_words;
    Reader reader = reader_over(method->code->bytecode);
    OffsetMap map = {ARENA_ARRAY(body->arena, uint32_t, reader.size + 1), reader.size};
    VECTOR_RESERVE_IN(body->arena, &body->code, reader.size * 2 / 3 + 1);
    while (reader_remaining(&reader)) {
        Bytecode bytecode;
        if (!read_instruction(body, &reader, &bytecode) || !check_operands(body, &bytecode)) return false;
        VECTOR_PUSH_IN(body->arena, &body->code, bytecode);
        map.places[bytecode.pc] = (uint32_t)body->code.count;
    }
    map.places[reader.size] = (uint32_t)body->code.count + 1;
    assign_lines(body);
    return resolve_targets(body, map);
}
