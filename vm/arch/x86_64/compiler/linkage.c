/* The ways in and out of a method: parameters, calls of three kinds, returns and deoptimising exits.
 * bridges.h has the convention for methods. Leaf calls follow C's. */
#include "arch/x86_64/compiler/emitter.h"

enum { FLOATING_ARGUMENT_REGISTERS = 8, SLOT_BYTES = 8 };
/* From the frame pointer, past its saved value and the return address. */
enum { FIRST_STACK_PARAMETER = 2 * SLOT_BYTES };

/* A method's first is the Method itself. */
static const Register integer_arguments[] = {RDI, RSI, RDX, RCX, R8, R9};

typedef struct {
    uint32_t integer_count, floating_count, stack_bytes;
} Arguments;

/* Returns NO_REGISTER for one that takes the next slot on the stack. */
static Register next_argument(Arguments *arguments, IrType type) {
    if (type_is_floating(type)) {
        if (arguments->floating_count < FLOATING_ARGUMENT_REGISTERS) return XMM0 + arguments->floating_count++;
    } else if (arguments->integer_count < COUNT_OF(integer_arguments)) {
        return integer_arguments[arguments->integer_count++];
    }
    arguments->stack_bytes += SLOT_BYTES;
    return NO_REGISTER;
}

static Register result_register(IrType type) {
    return type_is_floating(type) ? XMM0 : RAX;
}

uint32_t call_stack_bytes(const Node *node) {
    if (node->op != IR_CALL && node->op != IR_CALL_LEAF) return 0;
    Arguments arguments = {0};
    for (uint32_t i = 0; i < node->input_count; i++) next_argument(&arguments, node_input(node, i)->type);
    return arguments.stack_bytes;
}

static void constrain_parameter(const CompileRequest *request, const Node *node, Constraints *constraints) {
    Arguments arguments = {.integer_count = 1};
    if (request->osr_pc_units == NO_OSR_PC) {
        uint32_t receivers = !method_is_static(request->method);
        const char *types = method_shorty(request->method) + 1;
        for (uint32_t i = 0; i < node->index; i++) {
            next_argument(&arguments, i < receivers ? IR_REF : ir_type_of(types[i - receivers]));
        }
    }
    int32_t stack_offset = (int32_t)(FIRST_STACK_PARAMETER + arguments.stack_bytes);
    Register number = next_argument(&arguments, node->type);
    give_fixed_output(constraints, number);
    if (number == NO_REGISTER) constraints->stack_offset = stack_offset;
}

static void use_anywhere(Constraints *constraints, uint32_t position) {
    constraints->uses[position].kind = USE_ANYWHERE;
}

static void constrain_arguments(const Node *node, Constraints *constraints) {
    Arguments arguments = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        Register number = next_argument(&arguments, node_input(node, i)->type);
        if (node->op == IR_CALL && i == 0 && is_literal(node_input(node, 0))) continue;
        if (number == NO_REGISTER) {
            use_anywhere(constraints, i);
        } else {
            use_fixed(constraints, i, number, EARLY);
        }
    }
    RegisterSet kept_by_c = register_bit(RBX) | register_bit(R12) | register_bit(R13);
    constraints->clobbered = target_get()->allocatable & ~(node->op == IR_CALL_LEAF ? kept_by_c : 0);
    if (node->type != IR_VOID) give_fixed_output(constraints, result_register(node->type));
}

void constrain_linkage(const Graph *graph, const Node *node, Constraints *constraints) {
    switch (node->op) {
    case IR_PARAMETER: constrain_parameter(&graph->compilation->request, node, constraints); break;
    case IR_CALL:
    case IR_CALL_LEAF: constrain_arguments(node, constraints); break;
    case IR_RETURN:
        if (node->input_count) use_fixed(constraints, 0, result_register(operand_type(node, 0)), EARLY);
        break;
    default:
        for (uint32_t i = 0; i < node->input_count; i++) use_anywhere(constraints, i);
        if (node->op == IR_CALL_SLOW && node->type != IR_VOID) give_output(constraints, -1);
        break;
    }
}

/* For the call that was just made. */
static void add_site(Emitter *emitter, const Node *node, SiteKind kind) {
    Assembler *code = emitter->code;
    PendingSite site = {label_new(code), node, kind};
    label_bind(code, site.label);
    VECTOR_PUSH_IN(code->arena, &emitter->sites[code->section - code->sections], site);
}

Operand slow_value(uint32_t position) {
    CHECK(position < COUNT_OF(((Thread *)NULL)->slow_values));
    return at(THREAD_REGISTER, (int32_t)(offsetof(Thread, slow_values) + position * sizeof(Value)));
}

void emitter_slow_call(Emitter *emitter, const Node *node, SlowCall call) {
    x86_call(emitter->code, at(HEAP_REGISTER, slow_call_entry(call)));
    add_site(emitter, node, call == SLOW_DEOPTIMIZE ? SITE_DEOPTIMIZE : SITE_SLOW_CALL);
    if (call == SLOW_DEOPTIMIZE || placement_of(emitter, node)->output.kind != PLACE_REGISTER) return;
    if (node->type == IR_METADATA) {
        emitter_access(emitter, ACCESS_METADATA, output_of(emitter, node), slow_value(0));
    } else {
        emitter_load(emitter, node->type, output_of(emitter, node), slow_value(0));
    }
}

void emitter_add_exit(Emitter *emitter, const Node *node, Label label) {
    VECTOR_PUSH_IN(emitter->code->arena, &emitter->exits, (PendingSite){label, node, SITE_DEOPTIMIZE});
}

/* Checks with one state share the exit of the last. Where that finds a value, it has been since before the first. */
Label exit_label(Emitter *emitter, const Node *node) {
    if (emitter->can_share_exit) {
        PendingSite *last = &emitter->exits.items[emitter->exits.count - 1];
        if (last->node->state == node->state && last->node->failure == node->failure) {
            last->node = node;
            return last->label;
        }
    }
    Label label = label_new(emitter->code);
    emitter_add_exit(emitter, node, label);
    emitter->can_share_exit = true;
    return label;
}

void emitter_exits(Emitter *emitter) {
    VECTOR_FOR_EACH (exit, &emitter->exits) {
        label_bind(emitter->code, exit->label);
        emitter_slow_call(emitter, exit->node, SLOW_DEOPTIMIZE);
    }
    emitter->exits.count = 0;
}

/* Code that does not use VEX is slow while the upper lanes are dirty. */
static void leave_vectors(Emitter *emitter) {
    if (emitter->uses_vectors && emitter->code->uses_vex) x86_zero_upper_lanes(emitter->code);
}

static void store_stack_arguments(Emitter *emitter, const Node *node) {
    Arguments arguments = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        Operand slot = at(RSP, (int32_t)arguments.stack_bytes);
        if (next_argument(&arguments, node_input(node, i)->type) == NO_REGISTER)
            emitter_store_input(emitter, node, i, slot);
    }
}

static void emit_method_call(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    const CompileRequest *request = emitter->request;
    const Node *callee = node_input(node, 0);
    /* Ahead-of-time code expects to be replaced, and code for on-stack replacement is entered in its own way. */
    if (node_is_constant(callee, metadata_id(request->method)) && !request->is_ahead_of_time &&
        request->osr_pc_units == NO_OSR_PC) {
        emitter->calls_itself = true;
        x86_call_label(code, emitter->start);
    } else {
        x86_lea(code, SIZE_64, RDI,
                is_literal(callee) ? at(HEAP_REGISTER, (int32_t)callee->bits) : metadata_field(RDI, 0));
        x86_call(code, at(RDI, offsetof(Method, entry_point)));
    }
    add_site(emitter, node, SITE_CALL);
}

static void emit_leaf_call(Emitter *emitter, const Node *node) {
    x86_call(emitter->code, at(HEAP_REGISTER, leaf_call_entry((LeafCall)node->index)));
    /* C leaves the upper half of a result undefined. */
    if (node->type == IR_METADATA) x86_sign_extend(emitter->code, SIZE_32, RAX, direct(RAX));
    if (node->type == IR_INT || node->type == IR_REF) x86_zero_extend(emitter->code, SIZE_32, RAX, direct(RAX));
}

static void emit_return(Emitter *emitter) {
    leave_vectors(emitter);
    if (emitter->frame_bytes) {
        x86_single(emitter->code, X86_LEAVE, SIZE_32);
    } else {
        x86_pop(emitter->code, direct(RBP));
    }
    x86_single(emitter->code, X86_RETURN, SIZE_32);
}

void emit_linkage(Emitter *emitter, const Node *node) {
    switch (node->op) {
    case IR_CALL:
    case IR_CALL_LEAF:
        store_stack_arguments(emitter, node);
        leave_vectors(emitter);
        (node->op == IR_CALL ? emit_method_call : emit_leaf_call)(emitter, node);
        break;
    case IR_CALL_SLOW:
    case IR_THROW:
        for (uint32_t i = 0; i < node->input_count; i++) emitter_store_input(emitter, node, i, slow_value(i));
        emitter_slow_call(emitter, node, node->op == IR_THROW ? SLOW_THROW : (SlowCall)node->index);
        break;
    case IR_DEOPTIMIZE: emitter_slow_call(emitter, node, SLOW_DEOPTIMIZE); break;
    case IR_RETURN: emit_return(emitter); break;
    default: break;
    }
}
