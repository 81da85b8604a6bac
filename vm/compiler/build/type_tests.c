/* check-cast and instance-of. Comparing an object's class with one other is the cheapest test, and tells the most, so
 * the profile and the class hierarchy are both asked for that one class. */
#include "compiler/build/internal.h"

TypeProfile find_type_profile(const Builder *builder, const Node *object) {
    const Activation *activation = builder->activation;
    if (!activation->is_mature) return (TypeProfile){0};
    TypeProfile profile = profile_types(activation->method, activation->step->pc);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < profile.class_count; i++) {
        const Class *class = profile.classes[i]; /* a stored profile may name any */
        bool has_instances = class_is_array(class) || !(class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE));
        if (!has_instances || facts_decide_type(&object->facts, class, true) == NEVER) continue;
        /* The core library's code is not to favour a tool such as javac. */
        if (is_for_all_apps(builder) && class->loader != VM->boot_loader &&
            class->loader != activation->method->class->loader) {
            profile.other_count += profile.counts[i];
            continue;
        }
        profile.classes[kept] = profile.classes[i];
        profile.counts[kept++] = profile.counts[i];
    }
    profile.class_count = kept;
    if (is_for_all_apps(builder)) profile.other_count = MAX(profile.other_count, 1);
    return profile;
}

static Class *find_sole_class(const Builder *builder, const Node *object, bool *has_seen_null) {
    if (object->facts.is_exact || builder_has_failed(builder, FAILURE_TYPE)) return NULL;
    TypeProfile profile = find_type_profile(builder, object);
    *has_seen_null = profile.has_seen_null;
    return profile.class_count == 1 && !profile.other_count ? profile.classes[0] : NULL;
}

Node *speculate_on_class(Builder *builder, Node *object) {
    bool has_seen_null;
    Class *class = find_sole_class(builder, object, &has_seen_null);
    return class ? improve_registers(builder, object, emit_check_type(builder, object, class, true, FAILURE_TYPE))
                 : object;
}

/* Whether every instance of the class is of that very class. Code for all apps cannot know that of the JDK's. */
static bool is_leaf(const Builder *builder, Class *class) {
    if (facts_of_class(class).is_exact) return true;
    if (class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE) || (is_ahead_of_time(builder) && class->is_from_jdk)) {
        return false;
    }
    return compilation_assume(builder->compilation, (Assumption){ASSUME_NO_SUBCLASS, .class = class});
}

static bool is_decided(const Node *object, const Class *class) {
    return node_is_constant(object, 0) || facts_decide_type(&object->facts, class, false) != UNDECIDED;
}

/* A test for an interface searches a table. Where the profile has a few classes, which all pass or all fail, this
 * checks for null or one of those, and returns their verdict. */
static Verdict speculate_on_classes(Builder *builder, Node *object, const Class *interface) {
    if (!class_is_interface(interface) || is_decided(object, interface) || builder_has_failed(builder, FAILURE_TYPE)) {
        return UNDECIDED;
    }
    TypeProfile profile = find_type_profile(builder, object);
    uint32_t passing = 0;
    for (uint32_t i = 0; i < profile.class_count; i++) passing += class_is_assignable(profile.classes[i], interface);
    if (profile.class_count < 2 || profile.other_count || passing % profile.class_count) return UNDECIDED;
    Junction matched = {0};
    builder->path.result = NULL;
    for (uint32_t i = 0; i + 1 < profile.class_count; i++) {
        Node *is_match = emit_instance_of(builder, object, profile.classes[i], true);
        junction_add_path(builder, &matched, emit_branch(builder, is_match, IF_NOT_EQUAL, emit_int(builder, 0), 0.5F));
    }
    emit_check_type(builder, object, profile.classes[profile.class_count - 1], true, FAILURE_TYPE);
    junction_enter(builder, &matched);
    return passing ? ALWAYS : NEVER;
}

/* For an object that is known to be null or of the class. */
static Node *emit_known_cast(Builder *builder, Node *object, Class *class) {
    return improve_registers(builder, object, emit_pinned(builder, object, (Facts){.class = class}));
}

/* The interpreter resolves the class only for an object that is not null. */
static void check_null_for_unresolved(Builder *builder, Node *object) {
    emit_check(builder, object, IF_EQUAL, emit_null(builder), unresolved_failure(builder));
}

void build_check_cast(Builder *builder, Class *class) {
    uint32_t number = current_instruction(builder)->a;
    Node *object = read_register(builder, number, IR_REF);
    if (!class) {
        check_null_for_unresolved(builder, object);
        write_register(builder, number, emit_null(builder));
        return;
    }
    if (!is_decided(object, class) && !facts_of_class(class).is_exact && !builder_has_failed(builder, FAILURE_THROWS)) {
        object = speculate_on_class(builder, object);
        if (speculate_on_classes(builder, object, class) == ALWAYS) {
            emit_known_cast(builder, object, class);
            return;
        }
    }
    bool is_exact = !is_decided(object, class) && is_leaf(builder, class);
    write_register(builder, number, emit_cast_check(builder, object, class, is_exact));
}

Node *emit_instance_of(Builder *builder, Node *object, Class *class, bool is_exact) {
    compilation_use_class(builder->compilation, class);
    Node *test = NODE_NEW(builder->graph, IR_INSTANCE_OF, IR_INT, object);
    test->class = class;
    test->flags = is_exact ? NODE_IS_EXACT : 0;
    return emit(builder, test);
}

void build_instance_of(Builder *builder, Class *class) {
    const Instruction *instruction = current_instruction(builder);
    Node *object = read_register(builder, instruction->b, IR_REF);
    if (!class) {
        check_null_for_unresolved(builder, object);
        write_register(builder, instruction->a, emit_int(builder, 0));
        return;
    }
    bool is_exact = !is_decided(object, class) && is_leaf(builder, class), has_seen_null;
    if (!is_exact && !is_decided(object, class) && find_sole_class(builder, object, &has_seen_null)) {
        if (!has_seen_null) {
            object = improve_registers(builder, object,
                                       emit_check(builder, object, IF_NOT_EQUAL, emit_null(builder), FAILURE_TYPE));
        }
        object = speculate_on_class(builder, object);
    }
    Verdict verdict = speculate_on_classes(builder, object, class);
    Node *result = emit_int(builder, 0);
    if (verdict == ALWAYS) {
        object = emit_known_cast(builder, object, class);
        result = emit_select(builder, object, IF_NOT_EQUAL, emit_null(builder), emit_int(builder, 1), result);
    }
    write_register(builder, instruction->a,
                   verdict == UNDECIDED ? emit_instance_of(builder, object, class, is_exact) : result);
}
