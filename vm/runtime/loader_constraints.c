/* A constraint on a name that neither loader has loaded is kept by the user's loader, which depends on the other one
 * anyway, so constraints never hold a loader that could otherwise be unloaded. */
#include "runtime/loader_constraints.h"

#include "dex/descriptor.h"
#include "runtime/exception.h"
#include "runtime/loader.h"

typedef struct {
    const char *descriptor;
    Class *class;           /* what the loader must give, once that is known */
    VECTOR(Loader *) peers; /* the loaders that must then give the same */
} Constraint;

static bool has_descriptor(const void *constraint, const void *descriptor) {
    return strcmp(((const Constraint *)constraint)->descriptor, descriptor) == 0;
}

static Constraint *find(const Loader *loader, const char *descriptor) {
    if (!loader->constraints.count) return NULL;
    return hash_table_find(&loader->constraints, hash_text(descriptor), has_descriptor, descriptor);
}

static Constraint *find_or_add(Loader *loader, const char *descriptor) {
    Constraint *constraint = find(loader, descriptor);
    if (constraint) return constraint;
    Arena *arena = &loader->group->slots;
    constraint = ARENA_NEW(arena, Constraint);
    constraint->descriptor = arena_copy_text(arena, descriptor, strlen(descriptor));
    hash_table_add(&loader->constraints, arena, hash_text(descriptor), constraint);
    return constraint;
}

static Class *meaning(const Loader *loader, const char *descriptor) {
    Class *class = loader_find_meant_class_locked(loader, descriptor);
    const Constraint *constraint = class ? NULL : find(loader, descriptor);
    return constraint ? constraint->class : class;
}

static bool bind(Loader *loader, Class *class) {
    const Class *meant = meaning(loader, class->descriptor);
    if (meant) return meant == class;
    Constraint *constraint = find_or_add(loader, class->descriptor);
    constraint->class = class;
    VECTOR_FOR_EACH (peer, &constraint->peers) {
        if (bind(*peer, class)) continue;
        constraint->class = NULL;
        return false;
    }
    group_depend_on(loader->group, class);
    return true;
}

static bool constrain(Loader *user, Loader *owner, const char *descriptor) {
    descriptor += strspn(descriptor, "[");
    /* Only the JDK's loaders may define a class under java. */
    if (*descriptor != 'L' || strncmp(descriptor, "Ljava/", strlen("Ljava/")) == 0) return true;
    RUNTIME_LOCK_SCOPE();
    Class *class = meaning(owner, descriptor);
    if (class) return bind(user, class);
    class = meaning(user, descriptor);
    if (class) return bind(owner, class);
    Constraint *constraint = find_or_add(user, descriptor);
    VECTOR_FOR_EACH (peer, &constraint->peers) {
        if (*peer == owner) return true;
    }
    VECTOR_PUSH_IN(&user->group->slots, &constraint->peers, owner);
    return true;
}

/* The built-in loaders delegate by package, and so always agree. */
bool loaders_can_disagree(const Class *user, const Class *owner) {
    return user->loader != owner->loader && !(user->loader->is_built_in && owner->loader->is_built_in) &&
           !user->skips_access_checks;
}

static bool constrain_type(Thread *self, const Class *user, const Class *owner, const char *member, const char *type) {
    if (constrain(user->loader, owner->loader, type)) return true;
    SCOPED_ARENA(arena);
    return throw_new(
        self, CLASS_LINKAGE_ERROR,
        "loader constraint violation: when linking %s.%s, the class loader %s of %s and the class loader %s "
        "of %s have different Class objects for the type %s",
        class_name(&arena, owner), member, loader_name(&arena, user->loader), class_name(&arena, user),
        loader_name(&arena, owner->loader), class_name(&arena, owner), type_source_name(&arena, type));
}

bool loader_constrain_field(Thread *self, const Class *user, const Field *field) {
    return !loaders_can_disagree(user, field->class) ||
           constrain_type(self, user, field->class, field->name, field->descriptor);
}

bool loader_constrain_method(Thread *self, const Class *user, const Method *method) {
    if (!loaders_can_disagree(user, method->class)) return true;
    const DexFile *dex = class_dex(method->class);
    DexTypeList parameters = dex_proto_parameters(dex, method_proto_index(method));
    for (uint32_t i = 0; i < parameters.count; i++) {
        const char *type = dex_type_descriptor(dex, parameters.type_indexes[i]);
        if (!constrain_type(self, user, method->class, method->name, type)) return false;
    }
    const char *result = dex_proto_return_descriptor(dex, method_proto_index(method));
    return constrain_type(self, user, method->class, method->name, result);
}

static bool allows(Loader *loader, Class *class) {
    RUNTIME_LOCK_SCOPE();
    return !find(loader, class->descriptor) || loader_find_class_locked(loader, class->descriptor) ||
           bind(loader, class);
}

Class *loader_record_checked(Thread *self, Loader *loader, Class *class) {
    if (allows(loader, class)) return loader_record_class(loader, class);
    SCOPED_ARENA(arena);
    throw_new(self, CLASS_LINKAGE_ERROR,
              "loader constraint violation: loader %s wants to load class %s. A different class with the same name was "
              "previously loaded by another loader",
              loader_name(&arena, loader), class_name(&arena, class));
    return NULL;
}
