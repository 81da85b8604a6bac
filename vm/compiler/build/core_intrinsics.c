/* The intrinsics that are more than a matter of speed, and those that method handles need in order to fold away. */
#include "compiler/build/internal.h"
#include "runtime/loader.h"

INTRINSIC(get_class) {
    return intrinsic_yield(builder, emit_mirror(builder, emit_class_of(builder, call->arguments[0])));
}

INTRINSIC(keep_alive) {
    if (call->arguments[0]->op != IR_CONSTANT) EMIT(builder, IR_KEEP_ALIVE, IR_VOID, call->arguments[0]);
    return true;
}

/* The caller of an inlined method is known. */
INTRINSIC(get_caller_class) {
    const Activation *caller = builder->activation->caller;
    while (caller && method_only_forwards_calls(caller->method)) caller = caller->caller;
    if (!caller || !builder->activation->method->is_caller_sensitive) return false;
    return intrinsic_yield(builder, emit_mirror(builder, graph_class(builder->graph, caller->method->class)));
}

INTRINSIC(cast) {
    Class *class = node_constant_class(emit_class_of_mirror(builder, call->arguments[0]));
    if (!class || class_is_primitive(class) || builder_has_failed(builder, FAILURE_INTRINSIC)) return false;
    return intrinsic_yield(builder, emit_check_type(builder, call->arguments[1], class, false, FAILURE_INTRINSIC));
}

INTRINSIC(is_instance) {
    Node *wanted = emit_class_of_mirror(builder, call->arguments[0]), *object = call->arguments[1];
    Class *class = node_constant_class(wanted);
    if (class) {
        return intrinsic_yield(builder, class_is_primitive(class) ? emit_int(builder, 0)
                                                                  : emit_instance_of(builder, object, class, false));
    }
    Junction done = {0};
    builder->path.result = emit_int(builder, 0);
    junction_add_path(builder, &done, emit_branch(builder, object, IF_EQUAL, emit_null(builder), 0.1F));
    object = emit_refine(builder, object, (Facts){.is_non_null = true});
    builder->path.result = EMIT(builder, IR_IS_SUBTYPE, IR_INT, emit_class_of(builder, object), wanted);
    return intrinsic_yield(builder, junction_enter(builder, &done));
}

INTRINSIC(is_compile_constant) {
    return intrinsic_yield(builder, emit_int(builder, node_constant_object(call->arguments[0]) != NULL));
}

/* Its counters serve only a compiler, and this one has the profile. */
INTRINSIC(profile_boolean) {
    return intrinsic_yield(builder, call->arguments[0]);
}

/* It stays one node until escape analysis has seen it, which could do nothing with a phi of a cached and a new object.
 */
INTRINSIC(value_of) {
    Class *class = call->method->class;
    const char *name = strrchr(class_name(builder->arena, class), '.') + 1;
    Class *holder =
        loader_find_class(VM->boot_loader, arena_format(builder->arena, "Ljava/lang/%s$%sCache;", name, name));
    if (!holder || !class_is_initialized(holder) || !class_is_initialized(class)) return false;
    Node *cache =
        emit_load_field(builder, emit_initialized(builder, holder), class_find_declared_field(holder, "cache", NULL));
    Node *box = NODE_NEW(builder->graph, IR_BOX, IR_REF, cache, call->arguments[0]);
    box->class = class;
    return intrinsic_yield(builder, emit(builder, box));
}

const Intrinsic core_intrinsics[] = {
    {"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", value_of, 0},
    {"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", value_of, 0},
    {"java/lang/Short", "valueOf", "(S)Ljava/lang/Short;", value_of, 0},
    {"java/lang/Character", "valueOf", "(C)Ljava/lang/Character;", value_of, 0},
    {"java/lang/Object", "getClass", NULL, get_class, 0},
    {"java/lang/ref/Reference", "reachabilityFence", NULL, keep_alive, 0},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", NULL, keep_alive, 0},
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, get_caller_class, 0},
    {"java/lang/Class", "cast", NULL, cast, 0},
    {"java/lang/Class", "isInstance", NULL, is_instance, 0},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL, is_compile_constant, 0},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", NULL, profile_boolean, 0},
    {0},
};
