#include "dex/disassemble.h"

#include "dex/attributes.h"
#include "dex/instruction.h"
#include "dex/mutf8.h"

static void append_quoted(const char *string, Buffer *text) {
    buffer_append_u8(text, '"');
    for (const uint8_t *at = (const uint8_t *)string; *at; at++) {
        if (*at < ' ' || *at == MUTF8_NUL_LEAD) {
            buffer_format(text, "\\u%04x", *at == MUTF8_NUL_LEAD ? *++at & 0x3f : *at);
            continue;
        }
        if (*at == '"' || *at == '\\') buffer_append_u8(text, '\\');
        buffer_append_u8(text, *at);
    }
    buffer_append_u8(text, '"');
}

static void append_call_site(const DexFile *file, uint32_t index, Buffer *text) {
    DexCallSite site = dex_call_site(file, index);
    buffer_format(text, "%s@%u %s", site.is_constant ? "constant" : "site", index, dex_string(file, site.name_index));
    disassemble_reference(file, DEX_PROTOS, site.proto_index, text);
}

static void append_method_handle(const DexFile *file, const DexMethodHandle *handle, Buffer *text) {
    static const char *const kinds[] = {
        [DEX_HANDLE_STATIC_PUT] = "static-put",
        [DEX_HANDLE_STATIC_GET] = "static-get",
        [DEX_HANDLE_INSTANCE_PUT] = "instance-put",
        [DEX_HANDLE_INSTANCE_GET] = "instance-get",
        [DEX_HANDLE_INVOKE_STATIC] = "invoke-static",
        [DEX_HANDLE_INVOKE_INSTANCE] = "invoke-instance",
        [DEX_HANDLE_INVOKE_CONSTRUCTOR] = "invoke-constructor",
        [DEX_HANDLE_INVOKE_DIRECT] = "invoke-direct",
        [DEX_HANDLE_INVOKE_INTERFACE] = "invoke-interface",
    };
    buffer_format(text, "%s@", kinds[handle->kind]);
    disassemble_reference(file, dex_method_handle_is_field(handle->kind) ? DEX_FIELDS : DEX_METHODS,
                          handle->member_index, text);
}

void disassemble_reference(const DexFile *file, DexPool pool, uint32_t index, Buffer *text) {
    if (index >= dex_pool_size(file, pool)) {
        buffer_format(text, "(no %s %u)", dex_pool_name(pool), index);
        return;
    }
    SCOPED_ARENA(arena);
    switch (pool) {
    case DEX_STRINGS: append_quoted(dex_string(file, index), text); break;
    case DEX_TYPES: buffer_append_text(text, dex_type_descriptor(file, index)); break;
    case DEX_PROTOS: buffer_append_text(text, dex_proto_descriptor(file, index, &arena)); break;
    case DEX_FIELDS:
        buffer_format(text, "%s->%s:%s", dex_field_class_descriptor(file, index), dex_field_name(file, index),
                      dex_field_descriptor(file, index));
        break;
    case DEX_METHODS:
        buffer_format(text, "%s->%s%s", dex_method_class_descriptor(file, index), dex_method_name(file, index),
                      dex_proto_descriptor(file, file->methods[index].proto_index, &arena));
        break;
    case DEX_CALL_SITES: append_call_site(file, index, text); break;
    default: append_method_handle(file, &file->method_handles[index], text);
    }
}

static void append_arguments(const Instruction *instruction, Buffer *text) {
    uint32_t count = instruction->argument_count;
    if (count && opcode_is_range(instruction->opcode)) {
        buffer_format(text, "{v%u .. v%u}", instruction->arguments[0], instruction_argument(instruction, count - 1));
        return;
    }
    buffer_append_text(text, "{");
    for (uint32_t i = 0; i < MIN(count, INSTRUCTION_MAX_LISTED_ARGUMENTS); i++) {
        buffer_format(text, "%sv%u", i ? ", " : "", instruction->arguments[i]);
    }
    buffer_append_text(text, "}");
}

static void append_payload(const uint16_t *payload, Buffer *text) {
    if (payload[0] == PAYLOAD_ARRAY_DATA) {
        ArrayData data = payload_array_data(payload);
        buffer_format(text, ".array-data %u of %u bytes", data.count, data.element_bytes);
        for (size_t i = 0; data.element_bytes <= sizeof(uint64_t) && data.element_bytes && i < data.count; i++) {
            uint64_t element = 0;
            memcpy(&element, (const uint8_t *)data.elements + i * data.element_bytes, data.element_bytes);
            buffer_format(text, "%s 0x%lx", i ? "," : ":", le64toh(element));
        }
        return;
    }
    buffer_append_text(text, payload[0] == PAYLOAD_PACKED_SWITCH ? ".packed-switch" : ".sparse-switch");
    for (uint32_t i = 0; i < switch_case_count(payload); i++) {
        buffer_format(text, "%s %d -> %+d", i ? "," : "", switch_case_key(payload, i), switch_case_target(payload, i));
    }
}

static void append_instruction(const DexFile *file, const uint16_t *units, uint32_t pc, Buffer *text) {
    Instruction instruction;
    instruction_decode(units, &instruction);
    const OpcodeInfo *info = &opcode_info[instruction.opcode];
    buffer_append_text(text, info->text);
    for (size_t i = 0; i < COUNT_OF(info->roles) && info->roles[i] != ROLE_UNUSED; i++) {
        buffer_append_text(text, i ? ", " : " ");
        switch (info->roles[i]) {
        case ROLE_LITERAL: buffer_format(text, "%ld", instruction.literal); break;
        case ROLE_INDEX: disassemble_reference(file, info->pool, instruction.index, text); break;
        case ROLE_TARGET:
        case ROLE_PAYLOAD: buffer_format(text, ":%04x", pc + (uint32_t)instruction.offset); break;
        case ROLE_ARGUMENTS: append_arguments(&instruction, text); break;
        default: buffer_format(text, "v%u", instruction.registers[i]);
        }
    }
    if (!opcode_has_proto(instruction.opcode)) return;
    buffer_append_text(text, ", ");
    disassemble_reference(file, DEX_PROTOS, instruction.proto_index, text);
}

uint32_t disassemble_instruction(const DexFile *file, const DexCode *code, uint32_t pc, Buffer *text) {
    const uint16_t *units = code->insns + pc;
    uint32_t size_units = instruction_checked_size(units, code->insns_size - pc);
    if (!size_units) {
        buffer_format(text, "(no instruction: 0x%04x)", units[0]);
    } else if (instruction_is_payload(units)) {
        append_payload(units, text);
    } else {
        append_instruction(file, units, pc, text);
    }
    return size_units;
}
