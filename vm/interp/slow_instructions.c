/* The general case of the instructions that name a pool entry. Most run here once, to fill their slot. */
#include "dex/instruction.h"
#include "interp/internal.h"
#include "runtime/class_loading.h"
#include "runtime/dynamic_link.h"
#include "runtime/exception.h"
#include "runtime/object.h"
#include "runtime/resolve.h"

static bool set_object(Frame *frame, uint32_t destination, const Object *object) {
    if (object) frame->registers[destination] = ref_encode(object);
    return object != NULL;
}

static bool access_field(Thread *self, Frame *frame, const Instruction *instruction) {
    bool is_static = opcode_is_static_access(instruction->opcode);
    FieldAccess access = opcode_field_access(instruction->opcode);
    const Field *field = resolve_field(self, frame->method, instruction->index, is_static, access);
    if (!field) return false;
    if (is_static && !resolve_initialize_field(self, frame->method->unit, instruction->index, field)) return false;
    Object *object = is_static ? NULL : ref_decode(frame->registers[instruction->b]);
    if (!is_static && !object) return throw_null_pointer(self);

    uint32_t *operand = &frame->registers[instruction->a];
    bool is_wide = type_word_count(field->descriptor[0]) == 2;
    if (access == FIELD_PUT) {
        field_set(field, object, (Value){.bits = operand[0] | (is_wide ? (uint64_t)operand[1] << 32 : 0)});
    } else {
        Value value = field_get(field, object);
        operand[0] = (uint32_t)value.bits;
        if (is_wide) operand[1] = (uint32_t)(value.bits >> 32);
    }
    return true;
}

static bool test_type(Thread *self, Frame *frame, const Instruction *instruction, const Class *class) {
    if (instruction->opcode == OP_INSTANCE_OF) {
        frame->registers[instruction->a] = object_is_instance(ref_decode(frame->registers[instruction->b]), class);
        return true;
    }
    const Object *object = ref_decode(frame->registers[instruction->a]);
    return object_is_instance(object, class) || throw_class_cast(self, object_class(object), class);
}

static bool new_filled_array(Thread *self, const Frame *frame, const Instruction *instruction, Class *class,
                             Value *result) {
    Object *array = array_new(self, class, (int32_t)instruction->argument_count);
    if (!array) return false;
    char type = class->component->descriptor[0];
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        Value value = {.bits = frame->registers[instruction_argument(instruction, i)]};
        if (type_is_reference(type) && value.as_ref && !check_array_store(self, array, value_as_object(value)))
            return false;
        value_store(ARRAY_ELEMENTS(uint8_t, array) + (i << class->layout.element_shift), type, value);
    }
    *result = value_object(array);
    return true;
}

static bool use_type(Thread *self, Frame *frame, const Instruction *instruction, Value *result) {
    Class *referrer = frame->method->class;
    Class *class = instruction->opcode == OP_NEW_ARRAY ? resolve_new_array_type(self, referrer, instruction->index)
                                                       : resolve_type(self, referrer, instruction->index);
    if (!class) return false;
    switch (instruction->opcode) {
    case OP_CONST_CLASS: return set_object(frame, instruction->a, class_mirror(class));
    case OP_NEW_INSTANCE: return set_object(frame, instruction->a, object_new(self, class));
    case OP_NEW_ARRAY:
        return set_object(frame, instruction->a, array_new(self, class, (int32_t)frame->registers[instruction->b]));
    case OP_CHECK_CAST:
    case OP_INSTANCE_OF: return test_type(self, frame, instruction, class);
    default: return new_filled_array(self, frame, instruction, class, result);
    }
}

static bool fill_array(Thread *self, const Frame *frame, const Instruction *instruction) {
    Array *array = (Array *)ref_decode(frame->registers[instruction->a]);
    if (!array) return throw_null_pointer(self);
    ArrayData data = payload_array_data(frame->pc + instruction->offset);
    if (data.count > (uint32_t)array->length) return throw_index_out_of_bounds(self, array->length, array->length);
    memcpy(array->elements, data.elements, (size_t)data.count * data.element_bytes);
    return true;
}

bool slow_execute(Thread *self, Frame *frame, Value *result) {
    Instruction instruction;
    instruction_decode(frame->pc, &instruction);
    Class *class = frame->method->class;
    switch ((DexPool)opcode_info[instruction.opcode].pool) {
    case DEX_FIELDS: return access_field(self, frame, &instruction);
    case DEX_TYPES: return use_type(self, frame, &instruction, result);
    case DEX_STRINGS: return set_object(frame, instruction.a, resolve_string(self, class->unit, instruction.index));
    case DEX_PROTOS: return set_object(frame, instruction.a, link_method_type(self, class, instruction.index));
    case DEX_METHOD_HANDLES:
        return set_object(frame, instruction.a, link_method_handle(self, class, instruction.index));
    default: return fill_array(self, frame, &instruction);
    }
}

bool check_array_store(Thread *self, const Object *array, const Object *value) {
    if (class_is_assignable(object_class(value), object_class(array)->component)) return true;
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_ARRAY_STORE_EXCEPTION, "%s", class_name(&arena, object_class(value)));
}

uint32_t sparse_switch_position(const uint16_t *payload, int32_t key) {
    for (uint32_t low = 0, high = switch_case_count(payload); low < high;) {
        uint32_t middle = (low + high) / 2;
        int32_t found = switch_case_key(payload, middle);
        if (found == key) return middle;
        if (found < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return switch_case_count(payload);
}

/* If the type cannot be resolved, that error takes the exception's place. ART skips such a handler. */
static bool catches(Thread *self, const Frame *frame, uint32_t type_index) {
    if (type_index == DEX_NO_INDEX) return true;
    HANDLE_SCOPE(self);
    Handle exception = handle_new(self, exception_take(self));
    const Class *class = resolve_type(self, frame->method->class, type_index);
    if (!class && !class_forgives_absence(self, frame->method->class)) return false;
    throw_object(self, handle_get(exception));
    return class && object_is_instance(handle_get(exception), class);
}

const uint16_t *slow_find_handler(Thread *self, Frame *frame) {
    const uint16_t *instructions = frame->method->instructions;
    DexHandlers handlers = dex_code_handlers(method_code(frame->method), (uint32_t)(frame->pc - instructions));
    for (DexHandler handler; dex_handlers_next(&handlers, &handler);) {
        if (catches(self, frame, handler.type_index)) return instructions + handler.pc;
    }
    return NULL;
}
