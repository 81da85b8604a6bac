#include "runtime/code/assumptions.h"

#include "runtime/code/dependents.h"
#include "runtime/loader.h"

Class *class_sole_implementor(const Class *class) {
    MetadataId id = __atomic_load_n(&class->implementor, __ATOMIC_ACQUIRE);
    if (id == 0 || id == SEVERAL_IMPLEMENTORS) return NULL;
    Class *implementor = metadata_at(id);
    return implementor->layout.mirror ? implementor : NULL; /* otherwise its definition is not over */
}

bool assumption_holds(Assumption assumption) {
    switch (assumption.kind) {
    case ASSUME_NOT_OVERRIDDEN:
        return !class_is_interface(assumption.method->class) && !assumption.method->is_overridden;
    case ASSUME_NO_SUBCLASS:
        return !class_is_interface(assumption.class) && !class_is_array(assumption.class) &&
               !assumption.class->has_subclass;
    case ASSUME_SOLE_IMPLEMENTOR: return class_sole_implementor(assumption.class) != NULL;
    case ASSUME_SAME_VALUE: return !assumption.field->is_rewritten;
    default: return !assumption.class->has_new_targets;
    }
}

/* What an event breaks */

typedef struct {
    Arena arena;
    VECTOR(Assumption) broken;
    VECTOR(Class *) first_implemented;
} Changes;

static void add_broken(Changes *changes, Assumption assumption) {
    VECTOR_PUSH_IN(&changes->arena, &changes->broken, assumption);
}

static void find_implemented(Changes *changes, const Class *class, Class *supertype) {
    MetadataId known = supertype->implementor;
    if (known == SEVERAL_IMPLEMENTORS || (known && class_is_subclass(class, metadata_at(known)))) return;
    /* The mark must not outlive the class that it names. */
    if (!known && (!class->group->is_unloadable || class->group == supertype->group)) {
        VECTOR_PUSH_IN(&changes->arena, &changes->first_implemented, supertype);
    } else {
        add_broken(changes, (Assumption){ASSUME_SOLE_IMPLEMENTOR, .class = supertype});
    }
}

static void find_changes_of_class(Changes *changes, void *subject) {
    Class *class = subject, *super = class->super;
    if (!super->has_subclass) add_broken(changes, (Assumption){ASSUME_NO_SUBCLASS, .class = super});
    for (uint32_t slot = 0; slot < super->vtable_count; slot++) {
        if (class->vtable[slot] == super->vtable[slot]) continue;
        Assumption assumption = {ASSUME_NOT_OVERRIDDEN, .method = class_vtable_method(super, slot)};
        if (assumption_holds(assumption)) add_broken(changes, assumption);
    }
    if (class->access_flags & ACC_ABSTRACT) return;
    for (; super; super = super->super) {
        if (super->access_flags & ACC_ABSTRACT) find_implemented(changes, class, super);
    }
    for (uint32_t i = 0; i < class->itable_count; i++) find_implemented(changes, class, class->itable[i].interface);
}

static void find_one_change(Changes *changes, void *subject) {
    const Assumption *assumption = subject;
    if (assumption_holds(*assumption)) add_broken(changes, *assumption);
}

/* Breaking it */

static void mark_broken(Assumption assumption) {
    switch (assumption.kind) {
    case ASSUME_NOT_OVERRIDDEN: assumption.method->is_overridden = true; break;
    case ASSUME_NO_SUBCLASS: assumption.class->has_subclass = true; break;
    case ASSUME_SOLE_IMPLEMENTOR: assumption.class->implementor = SEVERAL_IMPLEMENTORS; break;
    case ASSUME_SAME_VALUE: assumption.field->is_rewritten = true; break;
    default: assumption.class->has_new_targets = true;
    }
    if (!assumption_class(assumption)->group->is_unloadable) layers_note_broken(assumption_key(assumption));
}

typedef void ChangeFinder(Changes *changes, void *subject);

/* Where code depends on a mark, the mark changes only while the world is stopped. Otherwise a second thread could find
 * it changed, and go on to make an instance before that code is gone. */
static bool try_to_apply(ChangeFinder *find_changes, void *subject, bool is_world_stopped) {
    RUNTIME_LOCK_SCOPE();
    Changes changes = {0};
    Codes dependents = {0};
    find_changes(&changes, subject);
    VECTOR_FOR_EACH (assumption, &changes.broken) {
        layers_find_dependents(assumption_key(*assumption), &dependents);
        jit_code_find_dependents(assumption_key(*assumption), &dependents);
    }
    bool applies = is_world_stopped || !dependents.count;
    if (applies) {
        VECTOR_FOR_EACH (assumption, &changes.broken) mark_broken(*assumption);
        VECTOR_FOR_EACH (supertype, &changes.first_implemented) {
            __atomic_store_n(&(*supertype)->implementor, metadata_id(subject), __ATOMIC_RELEASE);
        }
        codes_invalidate(&dependents);
    }
    VECTOR_FREE(&dependents);
    arena_free(&changes.arena);
    return applies;
}

static void apply(Thread *self, ChangeFinder *find_changes, void *subject) {
    if (try_to_apply(find_changes, subject, false)) return;
    world_stop(self);
    try_to_apply(find_changes, subject, true);
    world_resume(self);
}

void assumptions_note_class(Thread *self, const Class *class) {
    if (class->super && !class_is_interface(class)) apply(self, find_changes_of_class, (Class *)class);
}

void assumptions_note_new_target(Thread *self, Class *class) {
    if (!class->has_new_targets) apply(self, find_one_change, &(Assumption){ASSUME_SAME_TARGET, .class = class});
}

void assumptions_note_final_store(Thread *self, Field *field) {
    if (!field->is_rewritten) apply(self, find_one_change, &(Assumption){ASSUME_SAME_VALUE, .field = field});
}
