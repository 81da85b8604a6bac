#include "compiler/compilation.h"

#include "runtime/loader.h"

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

bool compilation_assume(Compilation *compilation, Assumption assumption) {
    if (!assumption_holds(assumption)) return false;
    VECTOR_FOR_EACH (made, &compilation->assumptions) {
        if (made->kind == assumption.kind && made->class == assumption.class) return true;
    }
    bool is_of_method = assumption.kind == ASSUME_NOT_OVERRIDDEN;
    compilation_use_class(compilation, is_of_method ? assumption.method->class : assumption.class);
    VECTOR_PUSH_IN(&compilation->arena, &compilation->assumptions, assumption);
    return true;
}

bool compilation_refuse(Compilation *compilation, const char *reason) {
    compilation->refusal = reason;
    return false;
}
