/* DEX does not say which bytecode an instruction came from, and nothing is stored for the sake of these messages. So
 * the method is translated again, with each bytecode's offset for its line. */
#include "classfile/null_message.h"

#include "base/texts.h"
#include "classfile/operations.h"
#include "classfile/stack_sources.h"
#include "dex/access_flags.h"
#include "dex/debug_info.h"
#include "dex/descriptor.h"

/* How many fields and arrays an expression goes back through. Indexes do not count, and have a limit of their own. */
enum { MOST_DETAIL = 5, INDEX_NESTING_LIMIT = 100 };

/* Names */

static const char *short_name(const char *name) {
    return text_equals(name, "java.lang.Object") || text_equals(name, "java.lang.String") ? strrchr(name, '.') + 1
                                                                                          : name;
}

static const char *owner_name(Arena *arena, const ClassFile *file, const Constant *member) {
    return short_name(
        descriptor_to_class_name(arena, descriptor_from_class_name(arena, file->constants[member->first].text)));
}

/* HotSpot shortens a parameter's type by how it starts, and so StringBuilder too. */
static void append_method(Buffer *message, Arena *arena, const char *owner, const char *name, const char *descriptor) {
    buffer_format(message, "%s.%s(", owner, name);
    for (const char *type = descriptor + 1; *type != ')'; type = signature_skip_type(type)) {
        const char *text = descriptor_to_type_name(arena, type);
        if (text_after(text, "java.lang.Object") || text_after(text, "java.lang.String")) text += strlen("java.lang.");
        buffer_format(message, "%s%s", type == descriptor + 1 ? "" : ", ", text);
    }
    buffer_append_u8(message, ')');
}

/* What could not be done */

/* `element` is the letter of the array's elements, or 0 if only the opcode is known. */
static void append_array_action(Buffer *message, Opcode opcode, char element) {
    static const char *const kinds[] = {"int/float",    "long/double", "object", "byte/boolean",
                                        "byte/boolean", "char",        "short"};
    bool is_store = opcode >= OP_APUT;
    size_t form = opcode - (is_store ? OP_APUT : OP_AGET);
    const char *kind = element && form <= OP_AGET_WIDE - OP_AGET ? descriptor_primitive_name(element) : kinds[form];
    buffer_format(message, "Cannot %s %s array", is_store ? "store to" : "load from", kind);
}

static bool is_array_access(Opcode opcode) {
    return opcode >= OP_AGET && opcode <= OP_APUT_SHORT;
}

static bool is_field_access(Opcode opcode) {
    return opcode >= OP_IGET && opcode <= OP_IPUT_SHORT;
}

static const char *plain_action(Opcode opcode) {
    switch (opcode) {
    case OP_ARRAY_LENGTH: return "Cannot read the array length";
    case OP_THROW: return "Cannot throw exception";
    case OP_MONITOR_ENTER: return "Cannot enter synchronized block";
    case OP_MONITOR_EXIT: return "Cannot exit synchronized block";
    case OP_FILL_ARRAY_DATA: return "Cannot store to array";
    default: return NULL;
    }
}

static Instruction decode(const NullSite *site) {
    Instruction instruction;
    instruction_decode(site->code->insns + site->pc_units, &instruction);
    return instruction;
}

bool null_site_has_message(const NullSite *site) {
    Instruction instruction = decode(site);
    Opcode opcode = instruction.opcode;
    if (opcode_info[opcode].pool != DEX_METHODS) {
        return is_array_access(opcode) || is_field_access(opcode) || plain_action(opcode);
    }
    return opcode != OP_INVOKE_STATIC && opcode != OP_INVOKE_STATIC_RANGE &&
           !text_equals(dex_method_name(site->dex, instruction.index), "<init>");
}

/* Returns the register that was null. */
static uint32_t append_action(Buffer *message, Arena *arena, const NullSite *site, char element) {
    Instruction instruction = decode(site);
    Opcode opcode = instruction.opcode;
    const DexFile *dex = site->dex;
    if (plain_action(opcode)) {
        buffer_append_text(message, plain_action(opcode));
        return opcode == OP_ARRAY_LENGTH ? instruction.b : instruction.a;
    }
    if (is_array_access(opcode)) {
        append_array_action(message, opcode, element);
    } else if (is_field_access(opcode)) {
        buffer_format(message, "Cannot %s field \"%s\"", opcode >= OP_IPUT ? "assign" : "read",
                      dex_field_name(dex, instruction.index));
    } else {
        const char *owner = descriptor_to_class_name(arena, dex_method_class_descriptor(dex, instruction.index));
        uint32_t proto =
            opcode_has_proto(opcode) ? instruction.proto_index : dex->methods[instruction.index].proto_index;
        buffer_append_text(message, "Cannot invoke \"");
        append_method(message, arena, short_name(owner), dex_method_name(dex, instruction.index),
                      dex_proto_descriptor(dex, proto, arena));
        buffer_append_u8(message, '"');
        return instruction_argument(&instruction, 0);
    }
    return instruction.b;
}

/* What was null */

typedef struct {
    const MethodBody *body;
    const StackSources *states;
    Buffer *message;
    uint32_t index_nesting;
} Blame;

/* Counted from 1, or 0 if the slot is no parameter's. */
static uint32_t parameter_number(const ClassFileMethod *method, uint32_t slot) {
    uint32_t end = !(method->access_flags & ACC_STATIC), number = 1;
    if (slot < end) return 0;
    for (const char *type = method->descriptor + 1; *type != ')'; type = signature_skip_type(type), number++) {
        end += type_letter_slots(*type);
        if (slot < end) return number;
    }
    return 0;
}

static void append_local(const Blame *blame, const Bytecode *load, uint64_t written_locals) {
    const ClassFileMethod *method = blame->body->method;
    uint32_t slot = load->index;
    VECTOR_FOR_EACH (local, &method->code->locals) {
        if (local->slot != slot || load->pc < local->start_pc || load->pc > local->end_pc) continue;
        buffer_append_text(blame->message, local->name);
        return;
    }
    bool is_as_passed = slot < 64 && !(written_locals >> slot & 1);
    if (is_as_passed && slot == 0 && !(method->access_flags & ACC_STATIC)) {
        buffer_append_text(blame->message, "this");
    } else if (is_as_passed && parameter_number(method, slot)) {
        buffer_format(blame->message, "<parameter%u>", parameter_number(method, slot));
    } else {
        buffer_format(blame->message, "<local%u>", slot);
    }
}

/* What pushed the slot that lies `below` others before the instruction at `index`, or NULL. */
static const Bytecode *source_of(const Blame *blame, uint32_t index, uint32_t below) {
    const StackSources *state = &blame->states[index];
    uint32_t source = below < state->depth ? state->sources[state->depth - 1 - below] : NO_SOURCE;
    return source == NO_SOURCE ? NULL : &blame->body->code.items[source];
}

static bool is_method_call(const Bytecode *bytecode) {
    return bytecode->action == DO_INVOKE && bytecode->opcode != JVM_INVOKEDYNAMIC;
}

static bool append_value(Blame *blame, uint32_t index, uint32_t below, uint32_t detail);

static void append_element(Blame *blame, uint32_t load, uint32_t detail) {
    if (!append_value(blame, load, 1, detail - 1)) buffer_append_text(blame->message, "<array>");
    buffer_append_u8(blame->message, '[');
    if (++blame->index_nesting > INDEX_NESTING_LIMIT || !append_value(blame, load, 0, detail)) {
        buffer_append_text(blame->message, "...");
    }
    blame->index_nesting--;
    buffer_append_u8(blame->message, ']');
}

static void append_member(Blame *blame, const Bytecode *source, uint32_t detail) {
    const MethodBody *body = blame->body;
    const Constant *member = &body->file->constants[source->index];
    const char *owner = owner_name(body->arena, body->file, member);
    if (source->action == DO_INVOKE) {
        append_method(blame->message, body->arena, owner, member->text, member->descriptor);
    } else if (source->opcode == JVM_GETSTATIC) {
        buffer_format(blame->message, "%s.%s", owner, member->text);
    } else {
        bool has_holder = append_value(blame, (uint32_t)(source - body->code.items), 0, detail - 1);
        buffer_format(blame->message, "%s%s", has_holder ? "." : "", member->text);
    }
}

/* Appends an expression for a slot of the stack, if there is a simple one. */
static bool append_value(Blame *blame, uint32_t index, uint32_t below, uint32_t detail) {
    const Bytecode *source = detail ? source_of(blame, index, below) : NULL;
    if (!source) return false;
    if (source->action == DO_LOAD) {
        append_local(blame, source, blame->states[index].written_locals);
    } else if (source->opcode == JVM_ACONST_NULL) {
        buffer_append_text(blame->message, "null");
    } else if (source->action == DO_PUSH) {
        buffer_format(blame->message, "%d", source->opcode == JVM_SIPUSH ? (uint16_t)source->value : source->value);
    } else if (source->opcode == JVM_AALOAD || source->opcode == JVM_IALOAD) {
        append_element(blame, (uint32_t)(source - blame->body->code.items), detail);
    } else if (source->action == DO_GET_FIELD || is_method_call(source)) {
        append_member(blame, source, detail);
    } else {
        return false;
    }
    return true;
}

static void append_cause(Buffer *message, const MethodBody *body, const Bytecode *failed) {
    uint32_t index = (uint32_t)(failed - body->code.items), below = stack_sources_taken(body->file, failed) - 1;
    Blame blame = {.body = body, .states = stack_sources_find(body, index), .message = message};
    const Bytecode *source = source_of(&blame, index, below);
    if (!source) return;
    buffer_append_text(message, is_method_call(source) ? " because the return value of \"" : " because \"");
    if (append_value(&blame, index, below, MOST_DETAIL)) buffer_append_text(message, "\" is null");
}

/* The way back to the bytecode */

/* The first instruction from `pc` on that may throw. Others, and strings, take different forms in different files. */
static uint32_t next_landmark(const uint16_t *units, uint32_t size_units, uint32_t pc) {
    for (; pc < size_units; pc += instruction_size_units(units + pc)) {
        const OpcodeInfo *info = &opcode_info[instruction_opcode(units + pc)];
        if (info->flow & FLOW_THROWS && info->pool != DEX_STRINGS) break;
    }
    return pc;
}

/* The line in `twin` of the site's instruction, or -1 if that is the translation of other code. */
static int32_t line_in_twin(const NullSite *site, const DexCodeSpec *twin) {
    const DexCode *code = site->code;
    int32_t line = -1;
    for (uint32_t pc = 0, twin_pc = 0;;) {
        pc = next_landmark(code->insns, code->insns_size, pc);
        twin_pc = next_landmark(twin->insns, twin->insns_size, twin_pc);
        if (pc >= code->insns_size || twin_pc >= twin->insns_size) {
            return pc >= code->insns_size && twin_pc >= twin->insns_size ? line : -1;
        }
        /* The first unit has the opcode and some of the registers. */
        if (code->insns[pc] != twin->insns[twin_pc]) return -1;
        for (uint32_t i = 0; pc == site->pc_units && i < twin->line_count && twin->lines[i].pc <= twin_pc; i++) {
            line = (int32_t)twin->lines[i].line;
        }
        pc += instruction_size_units(code->insns + pc);
        twin_pc += instruction_size_units(twin->insns + twin_pc);
    }
}

static void number_lines_by_offset(CodeAttribute *code, Arena *arena) {
    uint16_t *pairs = ARENA_ARRAY(arena, uint16_t, 2 * code->bytecode.size);
    for (size_t i = 0; i < 2 * code->bytecode.size; i++) pairs[i] = htobe16((uint16_t)(i / 2));
    code->line_tables.count = 0;
    VECTOR_PUSH_IN(arena, &code->line_tables, (IndexTable){(const uint8_t *)pairs, 2 * (uint32_t)code->bytecode.size});
}

/* `body` is not decoded yet, and is afterwards. */
static const Bytecode *find_bytecode(const NullSite *site, MethodBody *body) {
    number_lines_by_offset(body->method->code, body->arena);
    MethodBody translated = *body; /* which changes its instructions */
    DexWriter *writer = dex_writer_new();
    Pools pools = pools_new(body->file, writer, body->arena);
    const DexCodeSpec *twin = translate_code(&translated, &pools, &(TranslateOptions){0});
    dex_writer_free(writer);
    int32_t offset = twin ? line_in_twin(site, twin) : -1;
    if (offset < 0 || !bytecode_decode(body)) return NULL;
    VECTOR_FOR_EACH (bytecode, &body->code) {
        if (bytecode->pc == offset) return stack_sources_taken(body->file, bytecode) ? bytecode : NULL;
    }
    return NULL;
}

static const ClassFileMethod *find_method(const NullSite *site, const ClassFile *file, Arena *arena) {
    const char *name = dex_method_name(site->dex, site->method_index);
    const char *descriptor = dex_proto_descriptor(site->dex, site->dex->methods[site->method_index].proto_index, arena);
    for (const ClassFileMethod *method = file->methods; method < file->methods + file->method_count; method++) {
        if (method->code && text_equals(method->name, name) && text_equals(method->descriptor, descriptor))
            return method;
    }
    return NULL;
}

static bool is_written(const DexCode *code, uint32_t number) {
    for (uint32_t pc = 0; pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        Instruction instruction;
        instruction_decode(code->insns + pc, &instruction);
        if (opcode_info[instruction.opcode].roles[0] & ROLE_WRITES && instruction.a == number) return true;
    }
    return false;
}

/* Debug info names parameters in its header. Android's tools may reuse their registers without saying so. */
static const char *name_of_register(const NullSite *site, uint32_t number) {
    const DexFile *dex = site->dex;
    const char *name = dex_code_local_name(dex, site->code, site->pc_units, number);
    DexDebugInfo info = dex_debug_info(dex, site->code);
    const char *types = dex_method_shorty(dex, site->method_index);
    if (name || info.parameter_count != strlen(types) - 1) return name;
    uint32_t parameter = site->code->registers_size - descriptor_shorty_words(types);
    while (*++types) {
        uint32_t name_index = leb128_read(&info.parameter_names) - 1;
        if (parameter == number && name_index != DEX_NO_INDEX && !is_written(site->code, number)) {
            return dex_string(dex, name_index);
        }
        parameter += type_letter_slots(*types);
    }
    return NULL;
}

void null_site_describe(const NullSite *site, Bytes class_file, Buffer *message) {
    SCOPED_ARENA(arena);
    ClassFile file;
    Error error;
    int64_t steps_left = BASE_STEPS + (int64_t)class_file.size * STEPS_PER_CLASS_FILE_BYTE;
    MethodBody body = {.file = &file, .arena = &arena, .error = &error, .steps_left = &steps_left};
    TranslateOptions options = {.enable_preview = true, .keeps_locals = true};
    if (class_file.size && class_file_read(&file, class_file, &options, &arena, &error)) {
        body.method = find_method(site, &file, &arena);
    }
    const Bytecode *failed = body.method ? find_bytecode(site, &body) : NULL;
    bool is_on_array = failed && (failed->action == DO_ARRAY_LOAD || failed->action == DO_ARRAY_STORE);
    uint32_t null_register = append_action(message, &arena, site, is_on_array ? (char)failed->value : '\0');
    if (failed) {
        append_cause(message, &body, failed);
        return;
    }
    const char *name = name_of_register(site, null_register);
    if (name) buffer_format(message, " because \"%s\" is null", name);
}
