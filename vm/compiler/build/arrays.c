/* Making arrays, and loading and storing their elements. */
#include "compiler/build/internal.h"

/* fill-array-data stores up to this many elements one by one. */
enum { UNROLLED_FILL_LIMIT = 16 };

Memory memory_of_elements(Access access) {
    return (Memory){offsetof(Array, elements), LOCATION_ELEMENTS + access, access_size_shift(access)};
}

Node *emit_array_length(Builder *builder, Node *array) {
    return emit_load(builder, ACCESS_INT, array, NULL, (Memory){offsetof(Array, length), LOCATION_LENGTH, 0});
}

/* NULL if it is not known. */
static Class *component_of(const Node *array) {
    return array->facts.class ? array->facts.class->component : NULL;
}

Node *emit_load_element(Builder *builder, Access access, Node *array, Node *index) {
    return emit_load(builder, access, array, index, memory_of_elements(access));
}

void emit_store_element(Builder *builder, Access access, Node *array, Node *index, Node *value) {
    emit_store(builder, access, array, index, memory_of_elements(access), emit_narrow(builder, value, access));
}

/* The profile of an aput-object is of the array's class. Knowing that makes the check a cast. */
static Node *emit_store_check(Builder *builder, Node *array, Node *value) {
    if (node_is_constant(value, 0)) return value;
    Node *check = NODE_NEW(builder->graph, IR_CHECK_STORE, IR_REF, value, speculate_on_class(builder, array));
    check->failure = failure_unless_repeated(builder, FAILURE_THROWS);
    return emit(builder, check);
}

static Access element_access(const Activation *activation) {
    static const Access accesses[] = {ACCESS_INT,  ACCESS_LONG, ACCESS_REF,  ACCESS_BOOLEAN,
                                      ACCESS_BYTE, ACCESS_CHAR, ACCESS_SHORT};
    const Body *body = activation->body;
    Access access = accesses[(activation->step->instruction.opcode - OP_AGET) % COUNT_OF(accesses)];
    if (access != ACCESS_INT && access != ACCESS_LONG) return access;
    if (!body->has_floating_array[activation->step - body->code.steps]) return access;
    return access == ACCESS_INT ? ACCESS_FLOAT : ACCESS_DOUBLE;
}

void build_element_access(Builder *builder) {
    const Instruction *instruction = current_instruction(builder);
    Access access = element_access(builder->activation);
    Node *array = emit_null_check(builder, read_register(builder, instruction->b, IR_REF));
    Node *index =
        emit_bounds_check(builder, read_register(builder, instruction->c, IR_INT), emit_array_length(builder, array));
    if (instruction->opcode < OP_APUT) {
        write_register(builder, instruction->a, emit_load_element(builder, access, array, index));
        return;
    }
    Node *value = read_register(builder, instruction->a, access_type(access));
    if (access == ACCESS_REF) value = emit_store_check(builder, array, value);
    emit_store_element(builder, access, array, index, value);
}

/* Allocation */

Node *emit_new_array(Builder *builder, Class *class, Node *length) {
    Node *array = NODE_NEW(builder->graph, IR_NEW_ARRAY, IR_REF, graph_class(builder->graph, class), length);
    array->facts = (Facts){.class = class, .is_exact = true, .is_non_null = true};
    return emit(builder, array);
}

void build_new_array(Builder *builder, Class *class) {
    const Instruction *instruction = current_instruction(builder);
    Node *length = read_register(builder, instruction->b, IR_INT);
    Node *checked = emit_check(builder, length, IF_AT_LEAST, emit_int(builder, 0),
                               failure_unless_repeated(builder, FAILURE_THROWS));
    improve_registers(builder, length, checked);
    write_register(builder, instruction->a, emit_new_array(builder, class, checked));
}

void build_filled_new_array(Builder *builder, Class *class) {
    const Instruction *instruction = current_instruction(builder);
    Access access = access_of(*class->component->descriptor);
    Node *array = emit_new_array(builder, class, emit_int(builder, (int32_t)instruction->argument_count));
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        Node *value = read_register(builder, instruction_argument(instruction, i), access_type(access));
        if (access == ACCESS_REF) value = emit_store_check(builder, array, value);
        emit_store_element(builder, access, array, emit_int(builder, (int32_t)i), value);
    }
    builder->path.result = array;
}

void build_fill_array_data(Builder *builder) {
    const Activation *activation = builder->activation;
    const uint16_t *payload = code_graph_payload(&activation->body->code, activation->step);
    ArrayData data = payload_array_data(payload);
    Node *array = emit_null_check(builder, read_register(builder, current_instruction(builder)->a, IR_REF));
    emit_check(builder, emit_array_length(builder, array), IF_UNSIGNED | IF_AT_LEAST,
               emit_int(builder, (int32_t)data.count), failure_unless_repeated(builder, FAILURE_THROWS));
    if (data.count > UNROLLED_FILL_LIMIT || !component_of(array)) {
        Node *arguments[] = {array, graph_method(builder->graph, activation->method),
                             emit_int(builder, (int32_t)(payload - activation->method->instructions))};
        emit_leaf_call(builder, LEAF_FILL_ARRAY, IR_VOID, LOCATION_ANY, true, COUNT_OF(arguments), arguments);
        return;
    }
    Access access = access_of(*component_of(array)->descriptor);
    for (uint32_t i = 0; i < data.count; i++) {
        int64_t bits = 0;
        memcpy(&bits, (const uint8_t *)data.elements + (size_t)i * data.element_bytes, data.element_bytes);
        emit_store_element(builder, access, array, emit_int(builder, (int32_t)i),
                           graph_constant(builder->graph, access_type(access), bits));
    }
}
