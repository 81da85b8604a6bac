/* Throwing and catching. Until the profile has seen it happen, a failed check deoptimises, and so does an exception
 * that reaches a handler. After that, the check is a branch that throws, and the handler is compiled. */
#include "compiler/build/internal.h"
#include "runtime/resolve.h"

/* The share of a way that the profile has seen throw. */
static const float THROWING_SHARE = 0.02F;

/* Handlers */

static DexHandlers handlers_of(const Activation *activation) {
    return code_graph_handlers(&activation->body->code, activation->step);
}

static bool compiles_handlers(const Activation *activation) {
    DexHandlers handlers = handlers_of(activation);
    return (handlers.typed_remaining || handlers.has_catch_all) && step_may_have_compiled_handlers(activation->step) &&
           (compiler_options.compiles_handlers ||
            profile_has_failed(activation->method, activation->step->pc, FAILURE_HANDLER));
}

/* The outermost frame whose handlers for its current instruction are compiled, or NULL. */
static const Activation *last_catching_frame(const Builder *builder) {
    const Activation *last = NULL;
    for (const Activation *activation = builder->activation; activation; activation = activation->caller) {
        if (compiles_handlers(activation)) last = activation;
    }
    return last;
}

static void leave_to_runtime(Builder *builder, Node *exception) {
    if (path_has_ended(builder)) return;
    Node *node = NODE_NEW(builder->graph, IR_THROW, IR_VOID, exception);
    node->state = state_after(builder);
    emit_end(builder, node);
}

/* Ends the current path at a handler of any frame. `class` is NULL if it catches everything. */
static void enter_handler(Builder *builder, Activation *activation, uint32_t pc_units, Node *exception, Class *class) {
    if (path_has_ended(builder) || !compiles_handlers(activation)) {
        leave_to_runtime(builder, exception);
        return;
    }
    Path path = builder->path;
    if (activation != builder->activation) {
        path.registers = copy_registers(builder, activation, activation->suspended_registers);
    }
    const Step *first = activation->body->code.step_at[pc_units];
    if (first->instruction.opcode == OP_MOVE_EXCEPTION) {
        path.registers[first->instruction.a] =
            class ? emit_at_least(builder, exception, facts_of_class(class)) : exception;
    }
    jump(builder, activation, path, first->block);
    builder->path.block = NULL;
}

static void try_handlers(Builder *builder, Activation *activation, Node *exception) {
    DexHandler handler;
    for (DexHandlers handlers = handlers_of(activation);
         !path_has_ended(builder) && dex_handlers_next(&handlers, &handler);) {
        if (handler.type_index == DEX_NO_INDEX) {
            enter_handler(builder, activation, handler.pc, exception, NULL);
            return;
        }
        Class *class = resolve_type_quietly(activation->method->class, handler.type_index);
        if (!class) {
            leave_to_runtime(builder, exception);
            return;
        }
        Node *is_caught = emit_instance_of(builder, exception, class, false);
        Path uncaught = emit_branch(builder, is_caught, IF_EQUAL, emit_int(builder, 0), 0.5F);
        enter_handler(builder, activation, handler.pc, exception, class);
        builder->path = uncaught;
    }
}

void emit_throw(Builder *builder, Node *exception) {
    const Activation *last = last_catching_frame(builder);
    for (Activation *activation = builder->activation; last && activation != last->caller;
         activation = activation->caller) {
        try_handlers(builder, activation, exception);
    }
    leave_to_runtime(builder, exception);
}

static Facts thrown_facts(void) {
    return (Facts){.class = known_class(CLASS_THROWABLE), .is_non_null = true};
}

Node *emit_catching(Builder *builder, Node *call) {
    if (path_has_ended(builder) || !last_catching_frame(builder)) return emit(builder, call);
    Facts facts = call->facts;
    call->facts = facts_of_type(call->type);
    call->flags |= NODE_CATCHES;
    emit(builder, call);
    Node *thread = emit(builder, node_new(builder->graph, IR_THREAD, IR_LONG, 0, NULL));
    Memory pending = {offsetof(Thread, exception), LOCATION_ANY, 0};
    Node *exception = emit_load(builder, ACCESS_REF, thread, NULL, pending);
    Path returned = emit_branch(builder, exception, IF_EQUAL, emit_null(builder), 1 - THROWING_SHARE);
    emit_store(builder, ACCESS_INT, thread, NULL, pending, emit_int(builder, 0));
    emit_throw(builder, emit_refine(builder, exception, thrown_facts()));
    builder->path = returned;
    /* The result means nothing while an exception is pending, so its uses must stay on this side. */
    return call->type == IR_REF ? emit_pinned(builder, call, facts) : call;
}

/* Checks */

typedef struct {
    KnownClass class;
    SlowCall call;
    uint32_t count;
    Node *arguments[2];
} ExceptionMaker;

static bool reads_exception(const Body *body, uint32_t handler_pc_units) {
    const Step *first = body->code.step_at[handler_pc_units];
    return first->instruction.opcode == OP_MOVE_EXCEPTION &&
           register_set_has(body_live_before(body, first + 1), first->instruction.a);
}

/* An exception that its handler never looks at need not be made. Returns whether it has ended the path at such a one.
 */
static bool enter_heedless_handler(Builder *builder, const Class *thrown) {
    for (Activation *activation = builder->activation; activation; activation = activation->caller) {
        DexHandler handler;
        for (DexHandlers handlers = handlers_of(activation); dex_handlers_next(&handlers, &handler);) {
            const Class *caught = handler.type_index == DEX_NO_INDEX
                                      ? thrown
                                      : resolve_type_quietly(activation->method->class, handler.type_index);
            if (caught && !class_is_subclass(thrown, caught)) continue;
            if (!caught || !compiles_handlers(activation) || reads_exception(activation->body, handler.pc))
                return false;
            enter_handler(builder, activation, handler.pc, emit_null(builder), NULL);
            return true;
        }
    }
    return false;
}

/* Goes on where the condition holds. */
static void throw_unless(Builder *builder, Node *a, Condition condition, Node *b, ExceptionMaker maker) {
    Path passed = emit_branch(builder, a, condition, b, 1 - THROWING_SHARE);
    if (!enter_heedless_handler(builder, known_class(maker.class))) {
        Node *exception = emit_slow_call(builder, maker.call, IR_REF, maker.count, maker.arguments);
        exception->facts = thrown_facts();
        emit_throw(builder, exception);
    }
    builder->path = passed;
}

/* `facts` are what passing the check says of `a`. */
static Node *emit_throwing_check(Builder *builder, Node *a, Condition condition, Node *b, Facts facts,
                                 ExceptionMaker maker) {
    if (path_has_ended(builder) || facts_decide(a, condition, b) == ALWAYS) return a;
    if (!builder_has_failed(builder, FAILURE_THROWS)) {
        return improve_registers(builder, a, emit_check(builder, a, condition, b, FAILURE_THROWS));
    }
    throw_unless(builder, a, condition, b, maker);
    return improve_registers(builder, a, emit_pinned(builder, a, facts));
}

Node *emit_null_check(Builder *builder, Node *object) {
    return emit_throwing_check(builder, object, IF_NOT_EQUAL, emit_null(builder), (Facts){.is_non_null = true},
                               (ExceptionMaker){.class = CLASS_NULL_POINTER_EXCEPTION, .call = SLOW_NULL_POINTER});
}

Node *emit_bounds_check(Builder *builder, Node *index, Node *length) {
    return emit_throwing_check(
        builder, index, IF_BELOW, length, (Facts){.minimum = 0, .maximum = INT32_MAX - 1},
        (ExceptionMaker){CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, SLOW_OUT_OF_BOUNDS, 2, {index, length}});
}

Node *emit_divisor_check(Builder *builder, Node *divisor) {
    return emit_throwing_check(builder, divisor, IF_NOT_EQUAL, graph_constant(builder->graph, divisor->type, 0),
                               divisor->facts,
                               (ExceptionMaker){.class = CLASS_ARITHMETIC_EXCEPTION, .call = SLOW_DIVIDE_BY_ZERO});
}

Node *emit_cast_check(Builder *builder, Node *object, Class *class, bool is_exact) {
    if (node_is_constant(object, 0) || facts_decide_type(&object->facts, class, is_exact) == ALWAYS) return object;
    if (!builder_has_failed(builder, FAILURE_THROWS)) {
        Node *checked = emit_check_type(builder, object, class, is_exact, FAILURE_THROWS);
        return checked->op == IR_CONSTANT ? checked : improve_registers(builder, object, checked);
    }
    Junction passed = {0};
    builder->path.result = NULL;
    junction_add_path(builder, &passed, emit_branch(builder, object, IF_EQUAL, emit_null(builder), THROWING_SHARE));
    throw_unless(
        builder, emit_instance_of(builder, object, class, is_exact), IF_NOT_EQUAL, emit_int(builder, 0),
        (ExceptionMaker){CLASS_CLASS_CAST_EXCEPTION, SLOW_CLASS_CAST, 2, {object, graph_class(builder->graph, class)}});
    junction_enter(builder, &passed);
    Facts facts = {.class = class, .is_exact = is_exact};
    return improve_registers(builder, object, emit_pinned(builder, object, facts));
}
