/* Arrays, classes, threads and identity. */
#include "compiler/intrinsics/support.h"

static bool is_primitive_array(const Node *array) {
    return array->facts.class && array->facts.class->layout.kind == LAYOUT_PRIMITIVE_ARRAY;
}

static Node *in_bytes(Builder *builder, Node *count, const Class *array_class) {
    Node *wide = EMIT(builder, IR_ZERO_EXTEND, IR_LONG, count);
    return EMIT(builder, IR_SHIFT_LEFT, IR_LONG, wide, emit_int(builder, array_class->layout.element_shift));
}

static void copy_primitives(Builder *builder, Node *source, Node *source_index, Node *target, Node *target_index,
                            Node *count) {
    const Class *class = source->facts.class;
    LEAF(builder, LEAF_MOVE_PRIMITIVES, IR_VOID, location_of_elements(source), true, source,
         in_bytes(builder, source_index, class), target, in_bytes(builder, target_index, class),
         in_bytes(builder, count, class));
}

static Node *unless_null(Builder *builder, Node *object, Junction *slow) {
    junction_add_path(builder, slow, emit_branch(builder, object, IF_EQUAL, emit_null(builder), 0));
    return emit_refine(builder, object, (Facts){.is_non_null = true});
}

INTRINSIC(array_copy) {
    Node **arguments = call->arguments, *source = arguments[0], *target = arguments[2], *count = arguments[4];
    if (is_primitive_array(source) && source->facts.class == target->facts.class && may_speculate(builder)) {
        source = require_object(builder, source);
        target = require_object(builder, target);
        count = require_natural(builder, count);
        require_range(builder, arguments[1], count, emit_array_length(builder, source));
        require_range(builder, arguments[3], count, emit_array_length(builder, target));
        copy_primitives(builder, source, arguments[1], target, arguments[3], count);
        return true;
    }
    /* If it copies anything, both arrays are of the kind that either is known to be. */
    Location location =
        location_of_elements(source) == LOCATION_ANY ? location_of_elements(target) : location_of_elements(source);
    Junction slow = {0};
    source = unless_null(builder, source, &slow);
    target = unless_null(builder, target, &slow);
    Node *is_done =
        LEAF(builder, LEAF_TRY_TO_COPY, IR_INT, location, true, source, arguments[1], target, arguments[3], count);
    junction_add_path(builder, &slow, emit_branch(builder, is_done, IF_EQUAL, emit_int(builder, 0), RARE));
    return call_on_slow_paths(builder, call, &slow);
}

static Node *new_reference_array(Builder *builder, Node *class, Node *length) {
    Node *array = NODE_NEW(builder->graph, IR_NEW_ARRAY, IR_REF, class, length);
    array->facts.class = known_class(CLASS_OBJECT)->array_class;
    return emit(builder, array);
}

INTRINSIC(clone) {
    Node *array = call->arguments[0], *zero = emit_int(builder, 0);
    if (location_of_elements(array) == LOCATION_ANY) return false;
    Node *length = emit_array_length(builder, array), *copy = NULL;
    if (is_primitive_array(array)) {
        copy = emit_new_array(builder, array->facts.class, length);
        copy_primitives(builder, array, zero, copy, zero, length);
    } else {
        copy = new_reference_array(builder, emit_class_of(builder, array), length);
        facts_narrow(IR_REF, &copy->facts, array->facts);
        LEAF(builder, LEAF_TRY_TO_COPY, IR_INT, location_of_elements(array), true, array, zero, copy, zero, length);
    }
    return intrinsic_yield(builder, copy);
}

static Node *no_class(const Builder *builder) {
    return graph_constant(builder->graph, IR_METADATA, 0);
}

/* (component, length) */
INTRINSIC(new_array) {
    if (!may_speculate(builder)) return false;
    Node *component = emit_class_of_mirror(builder, require_object(builder, call->arguments[0]));
    Node *length = require_natural(builder, call->arguments[1]);
    Class *known = node_constant_class(component) ? node_constant_class(component)->array_class : NULL;
    if (known) return intrinsic_yield(builder, emit_new_array(builder, known, length));
    Junction slow = {0};
    Node *class =
        emit_load(builder, ACCESS_METADATA, component, NULL, (Memory){offsetof(Class, array_class), LOCATION_ANY, 0});
    junction_add_path(builder, &slow, emit_branch(builder, class, IF_EQUAL, no_class(builder), RARE));
    class = emit_pinned(builder, class, class->facts);
    Node *kind = emit_load_immutable(builder, ACCESS_BOOLEAN, class, offsetof(Class, layout.kind));
    junction_add_path(builder, &slow,
                      emit_branch(builder, kind, IF_NOT_EQUAL, emit_int(builder, LAYOUT_REFERENCE_ARRAY), RARE));
    builder->path.result = new_reference_array(builder, class, length);
    return call_on_slow_paths(builder, call, &slow);
}

INTRINSIC(allocate_instance) {
    if (!node_constant_object(call->arguments[1])) return false;
    Class *class = class_of_mirror(node_constant_object(call->arguments[1]));
    return class->can_allocate && intrinsic_yield(builder, emit_new(builder, class));
}

/* (base, offset, base, offset, count, log2 of an element's size). -1 means no difference. */
INTRINSIC(mismatch) {
    Node **arguments = call->arguments, *left = arguments[0], *right = arguments[2];
    if (!is_primitive_array(left) || left->facts.class != right->facts.class || !left->facts.is_non_null ||
        !right->facts.is_non_null) {
        return false;
    }
    Node *size = EMIT(builder, IR_SHIFT_LEFT, IR_LONG, EMIT(builder, IR_CONVERT, IR_LONG, arguments[4]), arguments[5]);
    Node *at = LEAF(builder, LEAF_MISMATCH, IR_LONG, location_of_elements(left), false, left, arguments[1], right,
                    arguments[3], size);
    Node *index = EMIT(builder, IR_CONVERT, IR_INT, EMIT(builder, IR_SHIFT_RIGHT, IR_LONG, at, arguments[5]));
    return intrinsic_yield(builder, emit_select(builder, at, IF_LESS, size, index, emit_int(builder, -1)));
}

/* An object that is hashed and not locked has its hash in its lock word: see runtime/monitor.h. */
INTRINSIC(identity_hash) {
    Junction slow = {0};
    Node *object = unless_null(builder, call->arguments[0], &slow);
    Node *word = emit_load(builder, ACCESS_INT, object, NULL, (Memory){offsetof(Object, lock_word), LOCATION_ANY, 0});
    junction_add_path(builder, &slow, emit_branch(builder, word, IF_AT_LEAST, emit_int(builder, 0), 0.02F));
    builder->path.result = EMIT(builder, IR_AND, IR_INT, word, emit_int(builder, INT32_MAX));
    return call_on_slow_paths(builder, call, &slow);
}

INTRINSIC(current_thread) {
    Node *peer = NODE_NEW(builder->graph, IR_LOAD, IR_REF,
                          emit(builder, node_new(builder->graph, IR_THREAD, IR_LONG, 0, NULL)), NULL);
    peer->access = ACCESS_REF;
    peer->memory.offset = offsetof(Thread, peer);
    peer->facts = (Facts){.class = known_class(CLASS_THREAD), .is_non_null = true};
    return intrinsic_yield(builder, emit(builder, peer));
}

INTRINSIC(refers_to) {
    Node *referent = emit_load(builder, ACCESS_REF, call->arguments[0], NULL,
                               (Memory){offsetof(ReferenceObject, referent), LOCATION_ANY, 0});
    return intrinsic_yield(builder, emit_truth(builder, referent, IF_EQUAL, call->arguments[1]));
}

enum { IS_ARRAY, IS_INTERFACE, IS_PRIMITIVE };

INTRINSIC(class_kind) {
    Node *class = emit_class_of_mirror(builder, call->arguments[0]);
    const Class *known = node_constant_class(class);
    if (known) {
        bool answers[] = {class_is_array(known), class_is_interface(known), class_is_primitive(known)};
        return intrinsic_yield(builder, emit_int(builder, answers[variant]));
    }
    if (variant == IS_INTERFACE) {
        Node *flags = emit_load_immutable(builder, ACCESS_INT, class, offsetof(Class, access_flags));
        Node *bit = EMIT(builder, IR_AND, IR_INT, flags, emit_int(builder, ACC_INTERFACE));
        return intrinsic_yield(builder, emit_truth(builder, bit, IF_NOT_EQUAL, emit_int(builder, 0)));
    }
    if (variant == IS_ARRAY) {
        Node *component = emit_load_immutable(builder, ACCESS_METADATA, class, offsetof(Class, component));
        return intrinsic_yield(builder, emit_truth(builder, component, IF_NOT_EQUAL, no_class(builder)));
    }
    /* Only Object and the primitives have no superclass. */
    Node *super = emit_load_immutable(builder, ACCESS_METADATA, class, offsetof(Class, super));
    Node *is_other = emit_truth(builder, class, IF_NOT_EQUAL, graph_class(builder->graph, known_class(CLASS_OBJECT)));
    return intrinsic_yield(builder,
                           emit_select(builder, super, IF_EQUAL, no_class(builder), is_other, emit_int(builder, 0)));
}

INTRINSIC(is_assignable_from) {
    if (!may_speculate(builder)) return false;
    Node *other = emit_class_of_mirror(builder, require_object(builder, call->arguments[1]));
    return intrinsic_yield(
        builder, EMIT(builder, IR_IS_SUBTYPE, IR_INT, other, emit_class_of_mirror(builder, call->arguments[0])));
}

#define CLASS "java/lang/Class"

const Intrinsic object_intrinsics[] = {
    {"java/lang/System", "arraycopy", NULL, array_copy, 0},
    {"java/lang/System", "identityHashCode", NULL, identity_hash, 0},
    {"java/lang/Object", "hashCode", NULL, identity_hash, 0},
    {"java/lang/Object", "clone", NULL, clone, 0},
    {"java/lang/reflect/Array", "newArray", NULL, new_array, 0},
    {"jdk/internal/misc/Unsafe", "allocateInstance", NULL, allocate_instance, 0},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", NULL, mismatch, 0},
    {"java/lang/Thread", "currentThread", NULL, current_thread, 0},
    {"java/lang/ref/Reference", "refersTo0", NULL, refers_to, 0},
    {CLASS, "isArray", NULL, class_kind, IS_ARRAY},
    {CLASS, "isInterface", NULL, class_kind, IS_INTERFACE},
    {CLASS, "isPrimitive", NULL, class_kind, IS_PRIMITIVE},
    {CLASS, "isAssignableFrom", NULL, is_assignable_from, 0},
    {0},
};
