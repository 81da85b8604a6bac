/* The intrinsics that are more than a matter of speed, and those that method handles need in order to fold away. */
#include "compiler/build/builder.h"

INTRINSIC(get_class) {
    return intrinsic_yield(builder, emit_mirror(builder, emit_class_of(builder, call->arguments[0])));
}

INTRINSIC(keep_alive) {
    EMIT(builder, IR_KEEP_ALIVE, IR_VOID, call->arguments[0]);
    return true;
}

/* The class that a mirror is known to stand for, or NULL. */
static Class *constant_class(const Node *class) {
    return class->op == IR_CONSTANT ? metadata_at((MetadataId) class->bits) : NULL;
}

INTRINSIC(cast) {
    Class *class = constant_class(emit_class_of_mirror(builder, call->arguments[0]));
    if (!class || class_is_primitive(class) || builder_has_failed(builder, FAILURE_INTRINSIC)) return false;
    return intrinsic_yield(builder, emit_check_type(builder, call->arguments[1], class, false, FAILURE_INTRINSIC));
}

INTRINSIC(is_instance) {
    Node *wanted = emit_class_of_mirror(builder, call->arguments[0]), *object = call->arguments[1];
    Class *class = constant_class(wanted);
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

const Intrinsic core_intrinsics[] = {
    {"java/lang/Object", "getClass", NULL, get_class, 0},
    {"java/lang/ref/Reference", "reachabilityFence", NULL, keep_alive, 0},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", NULL, keep_alive, 0},
    {"java/lang/Class", "cast", NULL, cast, 0},
    {"java/lang/Class", "isInstance", NULL, is_instance, 0},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL, is_compile_constant, 0},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", NULL, profile_boolean, 0},
    {0},
};
