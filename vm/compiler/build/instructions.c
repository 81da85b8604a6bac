/* Hands each instruction to the file that builds it, and builds those that need only a few lines. */
#include "compiler/build/internal.h"
#include "runtime/dex_unit.h"
#include "runtime/resolve.h"

/* Android's DEX may copy a register that holds nothing usable, such as what is left of a pair. */
static void build_move(const Builder *builder, const Instruction *move) {
    Node *value = node_resolve(&builder->path.registers[move->b]);
    bool is_wide = value && (value->type == IR_LONG || value->type == IR_DOUBLE);
    if (value && is_wide == role_is_wide(opcode_info[move->opcode].roles[0])) {
        write_register(builder, move->a, value);
    } else {
        builder->path.registers[move->a] = NULL;
    }
}

static void build_return(Builder *builder, const Instruction *instruction) {
    Activation *activation = builder->activation;
    Node *result = NULL;
    if (instruction->opcode != OP_RETURN_VOID) {
        result = read_register(builder, instruction->a, ir_type_of(*method_shorty(activation->method)));
    }
    if (!activation->caller) {
        emit_end(builder, node_new(builder->graph, IR_RETURN, IR_VOID, result ? 1 : 0, result ? &result : NULL));
        return;
    }
    Path path = builder->path;
    path.registers = NULL;
    path.result = result;
    junction_add_path(builder, &activation->returns, path);
    builder->path.block = NULL;
}

static Node *emit_unresolved_string(Builder *builder, uint32_t string_index) {
    DexUnit *unit = builder->activation->method->unit;
    Node *slot = graph_constant(builder->graph, IR_METADATA, metadata_id(&unit->strings[string_index]));
    builder->path.result = emit_load(builder, ACCESS_REF, slot, NULL, (Memory){.location = LOCATION_ANY});
    Junction found = {0};
    junction_add_path(builder, &found,
                      emit_branch(builder, builder->path.result, IF_NOT_EQUAL, emit_null(builder), 1 - RARE_SHARE));
    Node *arguments[] = {graph_method(builder->graph, builder->activation->method),
                         emit_int(builder, (int32_t)string_index)};
    builder->path.result = emit_slow_call(builder, SLOW_STRING, IR_REF, COUNT_OF(arguments), arguments);
    Facts facts = {.class = known_class(CLASS_STRING), .is_exact = true, .is_non_null = true};
    return emit_refine(builder, junction_enter(builder, &found), facts);
}

/* An empty slot in a process that has run the method for long means that it never comes here. */
static void build_constant_object(Builder *builder, const Instruction *instruction, const Ref *slots) {
    const Activation *activation = builder->activation;
    bool is_string = slots == activation->method->unit->strings;
    if (__atomic_load_n(&slots[instruction->index], __ATOMIC_ACQUIRE)) {
        write_register(builder, instruction->a, emit_root(builder, &slots[instruction->index]));
    } else if (is_string && (is_ahead_of_time(builder) || !activation->is_mature)) {
        write_register(builder, instruction->a, emit_unresolved_string(builder, instruction->index));
    } else {
        emit_deoptimize(builder, unresolved_failure(builder));
    }
}

static void build_with_type(Builder *builder, const Instruction *instruction) {
    Class *class = resolve_type_quietly(current_class(builder), instruction->index);
    if (instruction->opcode == OP_CHECK_CAST) {
        build_check_cast(builder, class);
    } else if (instruction->opcode == OP_INSTANCE_OF) {
        build_instance_of(builder, class);
    } else if (!class) {
        emit_deoptimize(builder, unresolved_failure(builder));
    } else if (instruction->opcode == OP_CONST_CLASS) {
        write_register(builder, instruction->a, emit_mirror(builder, graph_class(builder->graph, class)));
    } else if (instruction->opcode == OP_NEW_INSTANCE) {
        build_new_instance(builder, class);
    } else if (instruction->opcode == OP_NEW_ARRAY) {
        build_new_array(builder, class);
    } else {
        build_filled_new_array(builder, class);
    }
}

static Node *read_object(Builder *builder, uint32_t number) {
    return emit_null_check(builder, read_register(builder, number, IR_REF));
}

static void build_monitor(Builder *builder, IrOp op, Node *object) {
    Node *node = NODE_NEW(builder->graph, op, IR_VOID, object);
    node->state = state_after(builder);
    emit(builder, node);
}

void build_instruction(Builder *builder) {
    const Instruction *instruction = current_instruction(builder);
    const Activation *activation = builder->activation;
    const DexUnit *unit = activation->method->unit;
    const CodeGraph *code = &activation->body->code;
    uint32_t a = instruction->a;
    switch (instruction->opcode) {
    case OP_NOP: break;
    case OP_MOVE ... OP_MOVE_OBJECT_16: build_move(builder, instruction); break;
    case OP_MOVE_RESULT ... OP_MOVE_RESULT_OBJECT: write_register(builder, a, builder->path.result); break;
    case OP_RETURN_VOID ... OP_RETURN_OBJECT: build_return(builder, instruction); break;
    case OP_CONST_4 ... OP_CONST_HIGH16:
        write_register(builder, a, emit_int(builder, (int32_t)instruction->literal));
        break;
    case OP_CONST_WIDE_16 ... OP_CONST_WIDE_HIGH16:
        write_register(builder, a, emit_long(builder, instruction->literal));
        break;
    case OP_CONST_STRING:
    case OP_CONST_STRING_JUMBO: build_constant_object(builder, instruction, unit->strings); break;
    case OP_CONST_METHOD_HANDLE: build_constant_object(builder, instruction, unit->method_handles); break;
    case OP_CONST_METHOD_TYPE: build_constant_object(builder, instruction, unit->method_types); break;
    case OP_MONITOR_ENTER: build_monitor(builder, IR_MONITOR_ENTER, read_object(builder, a)); break;
    case OP_MONITOR_EXIT: build_monitor(builder, IR_MONITOR_EXIT, read_object(builder, a)); break;
    case OP_CONST_CLASS:
    case OP_CHECK_CAST:
    case OP_INSTANCE_OF:
    case OP_NEW_INSTANCE ... OP_FILLED_NEW_ARRAY_RANGE: build_with_type(builder, instruction); break;
    case OP_ARRAY_LENGTH:
        write_register(builder, a, emit_array_length(builder, read_object(builder, instruction->b)));
        break;
    case OP_FILL_ARRAY_DATA: build_fill_array_data(builder); break;
    case OP_THROW: emit_throw(builder, read_object(builder, a)); break;
    case OP_GOTO ... OP_GOTO_32:
        jump_to_block(builder, code_graph_block_at(code, code_graph_target_pc(code, activation->step, 0)));
        break;
    case OP_PACKED_SWITCH:
    case OP_SPARSE_SWITCH: build_switch(builder); break;
    case OP_IF_EQ ... OP_IF_LEZ: build_if(builder); break;
    case OP_AGET ... OP_APUT_SHORT: build_element_access(builder); break;
    case OP_IGET ... OP_SPUT_SHORT: build_field_access(builder); break;
    case OP_INVOKE_VIRTUAL ... OP_INVOKE_INTERFACE_RANGE: build_invoke(builder); break;
    case OP_INVOKE_POLYMORPHIC ... OP_INVOKE_CUSTOM_RANGE: build_dynamic_invoke(builder); break;
    case OP_CMPL_FLOAT ... OP_CMP_LONG:
    case OP_NEG_INT ... OP_USHR_INT_LIT8: build_arithmetic(builder); break;
    case OP_MOVE_EXCEPTION: fatal("move-exception is not at the start of a handler");
    }
}
