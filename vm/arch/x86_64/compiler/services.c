/* The runtime's services that have a fast path in line and a slow call out of line: allocating, locking, initialising
 * classes and polling. */
#include "arch/x86_64/compiler/emitter.h"
#include "runtime/monitor.h"

typedef struct {
    Label slow, done;
} Paths;

void constrain_service(const Node *node, Constraints *constraints) {
    switch (node->op) {
    case IR_NEW_ARRAY:
        use_register_or_immediate(node, constraints, 0, LATE);
        use_register_or_immediate(node, constraints, 1, LATE);
        /* fallthrough */
    case IR_NEW:
        constraints->temporary_counts[0] = 1;
        give_output(constraints, -1);
        break;
    case IR_CHECK_INITIALIZED: constraints->temporary_counts[0] = 1; break;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
        use_register(constraints, 0, LATE);
        constraints->temporary_counts[0] = 1;
        constraints->clobbered = register_bit(RAX);
        break;
    default: break;
    }
}

static Paths paths_new(Emitter *emitter) {
    return (Paths){label_new(emitter->code), label_new(emitter->code)};
}

/* Ends the fast path and starts the slow one. */
static void begin_slow_path(Emitter *emitter, Paths paths) {
    label_bind(emitter->code, paths.done);
    begin_cold(emitter, paths.slow);
}

static void end_slow_path(Emitter *emitter, const Node *node, SlowCall call, Paths paths) {
    emitter_slow_call(emitter, node, call);
    end_cold(emitter, paths.done);
}

static void find_array_end(Emitter *emitter, Register end, Register array, Operand length, uint8_t shift) {
    Assembler *code = emitter->code;
    if (length.kind == OPERAND_IMMEDIATE) {
        size_t size_bytes = align_up(sizeof(Array) + ((size_t)(uint32_t)length.value << shift), OBJECT_ALIGNMENT);
        /* No buffer is as large as the bound, so a larger array fails the same way. */
        x86_lea(code, SIZE_64, end, at(array, (int32_t)MIN(size_bytes, INT32_MAX)));
    } else if (1 << shift == OBJECT_ALIGNMENT) {
        x86_lea(code, SIZE_64, end, at_index(array, length.base, shift, sizeof(Array)));
    } else {
        x86_lea(code, SIZE_64, end, at_index(array, length.base, shift, sizeof(Array) + OBJECT_ALIGNMENT - 1));
        x86_alu(code, ALU_AND, SIZE_64, direct(end), immediate(-OBJECT_ALIGNMENT));
    }
}

static void allocate_in_line(Emitter *emitter, const Node *node, Operand class, Label slow) {
    Assembler *code = emitter->code;
    Register object = output_of(emitter, node), end = temporary_of(emitter, node, 0);
    const ObjectLayout *layout = class.kind == OPERAND_IMMEDIATE ? metadata_at(class.value) : NULL;
    x86_move(code, SIZE_64, direct(object), THREAD_FIELD(allocation.next));
    if (node->op == IR_NEW) {
        x86_lea(code, SIZE_64, end, at(object, (int32_t)node->class->layout.instance_bytes));
    } else {
        find_array_end(emitter, end, object, input_operand(emitter, node, 1),
                       layout ? layout->element_shift : access_size_shift(ACCESS_REF));
    }
    x86_compare(code, SIZE_64, direct(end), THREAD_FIELD(allocation.end));
    x86_jump_if(code, CC_ABOVE, slow);
    x86_move(code, SIZE_64, THREAD_FIELD(allocation.next), direct(end));
    x86_move(code, SIZE_32, at(object, offsetof(Object, layout)), class);
    if (node->op == IR_NEW_ARRAY) {
        x86_move(code, SIZE_32, at(object, offsetof(Array, length)), input_operand(emitter, node, 1));
    }
    x86_alu(code, ALU_SUBTRACT, SIZE_64, direct(object), direct(HEAP_REGISTER));
    x86_shift(code, SHIFT_RIGHT_UNSIGNED, SIZE_64, object, immediate(REF_SHIFT));
}

static void allocate_by_call(Emitter *emitter, const Node *node, Operand class) {
    x86_move(emitter->code, SIZE_32, slow_value(0), class);
    if (node->op == IR_NEW_ARRAY) x86_move(emitter->code, SIZE_32, slow_value(1), input_operand(emitter, node, 1));
    emitter_slow_call(emitter, node, node->op == IR_NEW ? SLOW_NEW : SLOW_NEW_ARRAY);
}

/* The call's stub has a fast path too. It takes a few cycles more, and the code is a quarter of the size. */
static void emit_allocation(Emitter *emitter, const Node *node) {
    Operand class = node->op == IR_NEW ? immediate(metadata_id(node->class)) : input_operand(emitter, node, 0);
    if (node->block->frequency < (emitter->request->is_ahead_of_time ? LOOPING_FREQUENCY : RARE_FREQUENCY)) {
        allocate_by_call(emitter, node, class);
        return;
    }
    Paths paths = paths_new(emitter);
    allocate_in_line(emitter, node, class, paths.slow);
    begin_slow_path(emitter, paths);
    allocate_by_call(emitter, node, class);
    end_cold(emitter, paths.done);
}

/* With the lock word in RAX: counts a thin lock of our own up or down. Otherwise it goes on. */
static void count_recursion(Emitter *emitter, Operand word, Register temporary, int32_t change, Label done) {
    _Static_assert(LOCK_ONE_RECURSION == 1 << 16, "the owner is the word's low half");
    Assembler *code = emitter->code;
    Label other = label_new(code);
    x86_compare(code, SIZE_16, direct(RAX), THREAD_FIELD(lock_id));
    x86_jump_if(code, CC_NOT_EQUAL, other);
    x86_compare(code, SIZE_32, direct(RAX), immediate(LOCK_WORD_FAT - LOCK_ONE_RECURSION));
    x86_jump_if(code, CC_NOT_BELOW, other);
    x86_lea(code, SIZE_32, temporary, at(RAX, change));
    x86_compare_exchange(code, SIZE_32, word, temporary);
    x86_jump_if(code, CC_EQUAL, done);
    label_bind(code, other);
}

static void emit_monitor(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    bool enters = node->op == IR_MONITOR_ENTER;
    Register object = input_register(emitter, node, 0), desired = temporary_of(emitter, node, 0);
    Operand word = object_field(object, offsetof(Object, lock_word));
    Paths paths = paths_new(emitter);
    x86_move(code, SIZE_32, direct(RAX), word); /* as lock_word_swap does */
    x86_compare(code, SIZE_32, direct(RAX), enters ? immediate(0) : THREAD_FIELD(lock_id));
    x86_jump_if(code, CC_NOT_EQUAL, paths.slow);
    emitter_load(emitter, IR_INT, desired, enters ? THREAD_FIELD(lock_id) : immediate(0));
    x86_compare_exchange(code, SIZE_32, word, desired);
    x86_jump_if(code, CC_NOT_EQUAL, paths.slow);

    begin_slow_path(emitter, paths);
    if (!emitter->request->is_ahead_of_time) {
        count_recursion(emitter, word, desired, enters ? LOCK_ONE_RECURSION : -LOCK_ONE_RECURSION, paths.done);
    }
    x86_move(code, SIZE_32, slow_value(0), direct(object));
    end_slow_path(emitter, node, enters ? SLOW_MONITOR_ENTER : SLOW_MONITOR_EXIT, paths);
}

static void jump_unless_initialized(Emitter *emitter, const Class *class, Label target) {
    x86_compare(emitter->code, SIZE_8, at(HEAP_REGISTER, metadata_id(&class->state)),
                immediate(CLASS_STATE_INITIALIZED));
    x86_jump_if(emitter->code, CC_NOT_EQUAL, target);
}

/* The thread that runs a class's initialiser may use the class. */
static void emit_initialization_check(Emitter *emitter, const Node *node) {
    Register owner = temporary_of(emitter, node, 0);
    Label failed = exit_label(emitter, node);
    Paths paths = paths_new(emitter);
    jump_unless_initialized(emitter, node->class, paths.slow);
    begin_slow_path(emitter, paths);
    x86_move(emitter->code, SIZE_32, direct(owner), at(HEAP_REGISTER, metadata_id(&node->class->initializing_thread)));
    x86_compare(emitter->code, SIZE_32, direct(owner), THREAD_FIELD(lock_id));
    x86_jump_if(emitter->code, CC_NOT_EQUAL, failed);
    end_cold(emitter, paths.done);
}

static void emit_initialize(Emitter *emitter, const Node *node) {
    Paths paths = paths_new(emitter);
    jump_unless_initialized(emitter, node->class, paths.slow);
    begin_slow_path(emitter, paths);
    x86_move(emitter->code, SIZE_32, slow_value(0), immediate(metadata_id(node->class)));
    end_slow_path(emitter, node, SLOW_INITIALIZE, paths);
}

static void emit_poll(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Paths paths = paths_new(emitter);
    if (emitter->request->is_ahead_of_time) {
        x86_alu_without_carry(code, ALU_SUBTRACT, SIZE_32, THREAD_FIELD(ticks), immediate(1));
        x86_jump_if(code, CC_SIGN, paths.slow);
    } else {
        x86_test(code, SIZE_32, THREAD_FIELD(status), immediate(THREAD_MUST_STOP | THREAD_MUST_THROW));
        x86_jump_if(code, CC_NOT_EQUAL, paths.slow);
    }
    begin_slow_path(emitter, paths);
    end_slow_path(emitter, node, SLOW_POLL, paths);
}

void emit_service(Emitter *emitter, const Node *node) {
    switch (node->op) {
    case IR_NEW:
    case IR_NEW_ARRAY: emit_allocation(emitter, node); break;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT: emit_monitor(emitter, node); break;
    case IR_CHECK_INITIALIZED: emit_initialization_check(emitter, node); break;
    case IR_INITIALIZE: emit_initialize(emitter, node); break;
    default: emit_poll(emitter, node); break;
    }
}
