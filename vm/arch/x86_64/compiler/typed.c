/* Tests of an object's class, and the search for an interface's method.
 *
 * Reading through null gives the class 0, whose display and itable are empty: see NULL_OBJECT_BYTES. So null fails a
 * test with no test of its own. */
#include "arch/x86_64/compiler/emitter.h"

_Static_assert(offsetof(Class, display[DISPLAY_SELF]) < NULL_OBJECT_BYTES &&
                   offsetof(Class, itable_count) < offsetof(Class, display) &&
                   offsetof(Class, itable) < offsetof(Class, display),
               "the class 0 has all that a test reads");

static bool tests_object(const Node *node) {
    return node_input(node, 0)->type == IR_REF;
}

/* NULL if it is an input that varies. */
static const Class *target_of(const Node *node) {
    return tests_object(node) ? node->class : node_constant_class(node_input(node, 1));
}

static bool is_exact(const Node *node) {
    return tests_object(node) && node->flags & NODE_IS_EXACT;
}

void constrain_type_test(const Node *node, Constraints *constraints) {
    const Class *target = target_of(node);
    use_register(constraints, 0, EARLY);
    if (!target) use_register(constraints, 1, EARLY);
    if (!is_exact(node)) constraints->temporary_counts[0] = target && class_is_interface(target) ? 2 : 1;
}

void constrain_typed(const Node *node, Constraints *constraints) {
    switch (node->op) {
    case IR_CHECK_STORE:
        use_register(constraints, 0, EARLY);
        use_register(constraints, 1, EARLY);
        constraints->temporary_counts[0] = 2;
        break;
    case IR_INTERFACE_METHOD:
        use_register(constraints, 0, LATE);
        constraints->temporary_counts[0] = 1;
        give_output(constraints, -1);
        break;
    default:
        constrain_type_test(node, constraints);
        if (node->op != IR_CHECK_TYPE) give_output(constraints, -1);
        break;
    }
}

#define CLASS_FIELD(class, field) metadata_field(class, offsetof(Class, field))

static void load_class(Emitter *emitter, Register to, Register object) {
    x86_sign_extend(emitter->code, SIZE_32, to, object_field(object, offsetof(Object, layout)));
}

/* Goes on with `cursor` just past the interface's entry, or jumps. `cursor` may be `class`. */
static void find_interface(Emitter *emitter, Register class, const Class *interface, Register cursor, Register count,
                           Label absent) {
    Assembler *code = emitter->code;
    Label next = label_new(code);
    x86_move(code, SIZE_32, direct(count), CLASS_FIELD(class, itable_count));
    x86_move(code, SIZE_64, direct(cursor), CLASS_FIELD(class, itable));
    label_bind(code, next);
    x86_alu(code, ALU_SUBTRACT, SIZE_32, direct(count), immediate(1));
    x86_jump_if(code, CC_BELOW, absent);
    x86_alu(code, ALU_ADD, SIZE_64, direct(cursor), immediate(sizeof(InterfaceEntry)));
    x86_compare(code, SIZE_32, at(cursor, (int32_t)(offsetof(InterfaceEntry, interface) - sizeof(InterfaceEntry))),
                immediate(metadata_id(interface)));
    x86_jump_if(code, CC_NOT_EQUAL, next);
}

/* The general test, which keeps every register. Leaves CC_EQUAL if the class is assignable to the target. */
static void call_subtype_test(Emitter *emitter, Operand class, Operand target) {
    x86_push(emitter->code, class);
    x86_push(emitter->code, target);
    x86_call(emitter->code, at(HEAP_REGISTER, leaf_call_entry(LEAF_TEST_SUBTYPE)));
}

static bool is_object_array(const Class *class) {
    return class->component && class->component == known_class(CLASS_OBJECT);
}

static void test_known_target(Emitter *emitter, const Node *node, Register class, const Class *target, Ways ways) {
    Assembler *code = emitter->code;
    Operand id = immediate(metadata_id(target));
    if (class_is_interface(target)) {
        if (!tests_object(node)) { /* an interface is not in its own itable */
            x86_compare(code, SIZE_32, direct(class), id);
            x86_jump_if(code, CC_EQUAL, ways.yes);
        }
        find_interface(emitter, class, target, temporary_of(emitter, node, 0), temporary_of(emitter, node, 1), ways.no);
        x86_jump(code, ways.yes);
        return;
    }
    if (target->display_index != DISPLAY_SELF) {
        int32_t offset = offsetof(Class, display) + target->display_index * sizeof(MetadataId);
        x86_compare(code, SIZE_32, metadata_field(class, offset), id);
    } else if (is_object_array(target)) {
        x86_compare(code, SIZE_8, CLASS_FIELD(class, layout.kind), immediate(LAYOUT_REFERENCE_ARRAY));
    } else {
        x86_compare(code, SIZE_32, direct(class), id);
        x86_jump_if(code, CC_EQUAL, ways.yes);
        call_subtype_test(emitter, direct(class), id);
    }
    emitter_branch(emitter, CC_EQUAL, ways);
}

/* Leaves CC_EQUAL if the class's display has the target. */
static void search_display(Emitter *emitter, Register class, Register target, Register temporary) {
    Assembler *code = emitter->code;
    x86_zero_extend(code, SIZE_8, temporary, CLASS_FIELD(target, display_index));
    x86_lea(code, SIZE_64, temporary, at_index(class, temporary, 2, 0));
    x86_compare(code, SIZE_32, direct(target), CLASS_FIELD(temporary, display));
}

void emitter_type_test(Emitter *emitter, const Node *node, Ways ways) {
    const Class *target = target_of(node);
    Register tested = input_register(emitter, node, 0);
    if (is_exact(node)) {
        x86_compare(emitter->code, SIZE_32, object_field(tested, offsetof(Object, layout)),
                    immediate(metadata_id(target)));
        emitter_branch(emitter, CC_EQUAL, ways);
    } else if (tests_object(node)) {
        load_class(emitter, temporary_of(emitter, node, 0), tested);
        test_known_target(emitter, node, temporary_of(emitter, node, 0), target, ways);
    } else if (target) {
        test_known_target(emitter, node, tested, target, ways);
    } else {
        search_display(emitter, tested, input_register(emitter, node, 1), temporary_of(emitter, node, 0));
        x86_jump_if(emitter->code, CC_EQUAL, ways.yes);
        call_subtype_test(emitter, direct(tested), input_operand(emitter, node, 1));
        emitter_branch(emitter, CC_EQUAL, ways);
    }
}

static void emit_truth(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Ways ways = {label_new(code), label_new(code), false};
    Label done = label_new(code);
    emitter_type_test(emitter, node, ways);
    label_bind(code, ways.yes);
    x86_move_immediate(code, output_of(emitter, node), 1);
    x86_jump(code, done);
    label_bind(code, ways.no);
    x86_clear(code, output_of(emitter, node));
    label_bind(code, done);
}

static void pass_if_null(Emitter *emitter, const Node *node, Label passed) {
    if (node->flags & NODE_HAS_PLAIN_INPUT) return;
    x86_compare(emitter->code, SIZE_32, input_operand(emitter, node, 0), immediate(0));
    x86_jump_if(emitter->code, CC_EQUAL, passed);
}

/* Testing for null only after a failure is faster, and testing first is shorter. */
static void emit_cast(Emitter *emitter, const Node *node) {
    Ways ways = {label_new(emitter->code), exit_label(emitter, node), false};
    if (emitter->request->is_ahead_of_time || node->flags & NODE_HAS_PLAIN_INPUT) {
        pass_if_null(emitter, node, ways.yes);
    } else {
        Label failed = ways.no;
        ways.no = label_new(emitter->code);
        begin_cold(emitter, ways.no);
        pass_if_null(emitter, node, ways.yes);
        end_cold(emitter, failed);
    }
    emitter_type_test(emitter, node, ways);
    label_bind(emitter->code, ways.yes);
}

/* Ends with a jump to `ways.no`, for the caller to make. */
static void test_component(Emitter *emitter, const Node *node, Ways ways) {
    Assembler *code = emitter->code;
    Register value = input_register(emitter, node, 0);
    Register component = temporary_of(emitter, node, 0), temporary = temporary_of(emitter, node, 1);
    Operand value_class = object_field(value, offsetof(Object, layout));
    pass_if_null(emitter, node, ways.yes);
    load_class(emitter, component, input_register(emitter, node, 1));
    x86_sign_extend(code, SIZE_32, component, CLASS_FIELD(component, component));
    if (!emitter->request->is_ahead_of_time) {
        x86_zero_extend(code, SIZE_8, temporary, CLASS_FIELD(component, display_index));
        x86_shift(code, SHIFT_LEFT, SIZE_32, temporary, immediate(2));
        x86_alu(code, ALU_ADD, SIZE_32, direct(temporary), value_class);
        x86_sign_extend(code, SIZE_32, temporary, direct(temporary));
        x86_compare(code, SIZE_32, direct(component), CLASS_FIELD(temporary, display));
        x86_jump_if(code, CC_EQUAL, ways.yes);
    }
    call_subtype_test(emitter, value_class, direct(component));
    x86_jump_if(code, CC_EQUAL, ways.yes);
}

/* Lowering has set `class` to a likely class of the array that is sure to take the value, or to NULL. */
static void emit_store_check(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Ways ways = {label_new(code), exit_label(emitter, node), false};
    if (node->class) {
        Label other = label_new(code);
        x86_compare(code, SIZE_32, object_field(input_register(emitter, node, 1), offsetof(Object, layout)),
                    immediate(metadata_id(node->class)));
        x86_jump_if(code, CC_NOT_EQUAL, other);
        begin_cold(emitter, other);
    }
    test_component(emitter, node, ways);
    end_cold(emitter, ways.no);
    label_bind(code, ways.yes);
}

static void emit_interface_method(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Register class = input_register(emitter, node, 0), output = output_of(emitter, node);
    Label failed = exit_label(emitter, node);
    find_interface(emitter, class, node->method->class, output, temporary_of(emitter, node, 0), failed);
    x86_move(code, SIZE_64, direct(output),
             at(output, (int32_t)(offsetof(InterfaceEntry, vtable_indexes) - sizeof(InterfaceEntry))));
    x86_zero_extend(code, SIZE_16, output, at(output, (int32_t)(node->method->vtable_index * sizeof(uint16_t))));
    x86_lea(code, SIZE_64, output, at_index(class, output, 2, 0));
    x86_sign_extend(code, SIZE_32, output, CLASS_FIELD(output, vtable));
    x86_test(code, SIZE_32, metadata_field(output, offsetof(Method, access_flags)), immediate(ACC_PUBLIC));
    x86_jump_if(code, CC_EQUAL, failed);
}

void emit_typed(Emitter *emitter, const Node *node) {
    switch (node->op) {
    case IR_CHECK_TYPE: emit_cast(emitter, node); break;
    case IR_CHECK_STORE: emit_store_check(emitter, node); break;
    case IR_INTERFACE_METHOD: emit_interface_method(emitter, node); break;
    default: emit_truth(emitter, node); break;
    }
}
