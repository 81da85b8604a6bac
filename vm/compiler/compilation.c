#include "compiler/compilation.h"

#include "runtime/loader.h"
#include "runtime/module.h"

KnownObject *compilation_know_object(Compilation *compilation, const Object *object) {
    Ref ref = ref_encode(object);
    bool is_fixed = heap_is_in_image(ref);
    if (!is_fixed && compilation->request.is_ahead_of_time) return NULL;
    VECTOR_FOR_EACH (known, &compilation->objects) {
        if (handle_get((*known)->handle) == object) return *known;
    }
    KnownObject *known = ARENA_NEW(&compilation->arena, KnownObject);
    *known = (KnownObject){
        .handle = handle_new(compilation->self, object), .class = object_class(object), .fixed = is_fixed ? ref : 0};
    VECTOR_PUSH_IN(&compilation->arena, &compilation->objects, known);
    return known;
}

void compilation_use_class(Compilation *compilation, const Class *class) {
    if (!class->group->is_unloadable) return;
    VECTOR_FOR_EACH (used, &compilation->unloadable_classes) {
        if ((*used)->group == class->group) return;
    }
    VECTOR_PUSH_IN(&compilation->arena, &compilation->unloadable_classes, class);
    handle_new(compilation->self, class_mirror(class));
}

static bool apps_can_extend(const Class *class) {
    if (!(class->access_flags & ACC_PUBLIC) || !class->package->is_exported_to_all) return false;
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->access_flags & ACC_CONSTRUCTOR && method->access_flags & (ACC_PUBLIC | ACC_PROTECTED)) return true;
    }
    return class_is_interface(class);
}

static bool apps_can_break(Assumption assumption) {
    if (assumption.kind == ASSUME_SAME_TARGET) return true;
    if (assumption.kind == ASSUME_SAME_VALUE) return false; /* not in Java's own ways */
    if (assumption.kind != ASSUME_NOT_OVERRIDDEN) return apps_can_extend(assumption.class);
    return assumption.method->access_flags & (ACC_PUBLIC | ACC_PROTECTED) && apps_can_extend(assumption.method->class);
}

bool compilation_assume(Compilation *compilation, Assumption assumption) {
    if (!assumption_holds(assumption)) return false;
    if (compilation->request.is_for_all_apps && apps_can_break(assumption)) return false;
    VECTOR_FOR_EACH (made, &compilation->assumptions) {
        if (made->kind == assumption.kind && made->class == assumption.class) return true;
    }
    compilation_use_class(compilation, assumption_class(assumption));
    VECTOR_PUSH_IN(&compilation->arena, &compilation->assumptions, assumption);
    return true;
}

bool compilation_refuse(Compilation *compilation, const char *reason) {
    compilation->refusal = reason;
    return false;
}
