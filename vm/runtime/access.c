/* Access control between classes (JVMS 5.4.4). */
#include "dex/attributes.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/module.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"

bool class_can_access(const Class *referrer, const Class *class) {
    class = class_element(class);
    if (class->package == referrer->package || referrer->skips_access_checks) return true;
    if (!(class->access_flags & ACC_PUBLIC)) return false;
    const Module *from = referrer->package->module;
    return class_is_primitive(class) ||
           (module_can_read(from, class->package->module) && package_is_exported_to(class->package, from));
}

static char *module_label(Thread *self, Arena *arena, const Module *module) {
    if (module->name) return arena_format(arena, "module %s", module->name);
    return arena_format(arena, "unnamed module @0x%x",
                        module->object ? (unsigned)object_identity_hash(self, ref_decode(module->object)) : 0);
}

/* The class is public. */
static char *describe_module_barrier(Thread *self, Arena *arena, const Class *referrer, const Class *class) {
    const char *name = class_name(arena, class);
    const char *from = module_label(self, arena, referrer->package->module);
    const char *to = module_label(self, arena, class->package->module);
    const char *cause =
        module_can_read(referrer->package->module, class->package->module)
            ? arena_format(arena, "%s does not export %.*s to %s", to, (int)strlen(class->package->name), name, from)
            : arena_format(arena, "%s does not read %s", from, to);
    return arena_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s",
                        class_name(arena, referrer), from, name, to, cause);
}

bool class_check_access(Thread *self, const Class *referrer, const Class *class) {
    if (class_can_access(referrer, class)) return true;
    SCOPED_ARENA(arena);
    class = class_element(class);
    if (class->access_flags & ACC_PUBLIC) {
        return throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "%s",
                         describe_module_barrier(self, &arena, referrer, class));
    }
    return throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "failed to access class %s from class %s (%s)",
                     class_name(&arena, class), class_name(&arena, referrer),
                     classes_whereabouts(&arena, class, referrer));
}

bool class_check_supertype_access(Thread *self, const Class *class, const Class *supertype) {
    if (class_can_access(class, supertype)) return true;
    SCOPED_ARENA(arena);
    const char *role = class_is_interface(supertype) ? "superinterface" : "superclass";
    if (supertype->access_flags & ACC_PUBLIC) {
        return throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "%s %s: %s", role,
                         class_is_interface(supertype) ? "check failed" : "access check failed",
                         describe_module_barrier(self, &arena, class, supertype));
    }
    bool is_abstract = !class_is_interface(supertype) && supertype->access_flags & ACC_ABSTRACT;
    return throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "class %s cannot access its %s%s %s (%s)",
                     class_name(&arena, class), is_abstract ? "abstract " : "", role, class_name(&arena, supertype),
                     classes_whereabouts(&arena, class, supertype));
}

static bool lists_member(const Class *host, const Class *member) {
    if (!host->unit || host->package != member->package) return false;
    SCOPED_ARENA(arena);
    DexClassList members = dex_class_attributes(class_dex(host), host->definition, &arena).nest_members;
    for (uint32_t i = 0; i < members.count; i++) {
        if (strcmp(members.descriptors[i], member->descriptor) == 0) return true;
    }
    return false;
}

static const char *claimed_nest_host(const Class *class) {
    SCOPED_ARENA(arena);
    return class->is_hidden ? NULL : dex_class_attributes(class_dex(class), class->definition, &arena).nest_host;
}

/* NULL if it would have to be loaded. */
static const Class *find_nest_host(const Class *class) {
    if (!class->unit) return class;
    if (class->nest_host) return class->nest_host;
    const char *claimed = claimed_nest_host(class);
    if (!claimed) return class;
    const Class *host = class_find_loaded(class->loader, claimed);
    return host && !lists_member(host, class) ? class : host;
}

Class *class_nest_host(Thread *self, Class *class) {
    if (!class->unit) return class;
    if (class->nest_host) return class->nest_host;
    const char *claimed = claimed_nest_host(class);
    Class *host = claimed ? class_resolve(self, class->loader, claimed) : NULL;
    if (exception_is(self, CLASS_VIRTUAL_MACHINE_ERROR)) return NULL;
    exception_take(self);
    class->nest_host = host && lists_member(host, class) ? host : class;
    return class->nest_host;
}

bool member_is_accessible(Thread *self, Class *referrer, const Class *named, Class *declaring, uint32_t access_flags) {
    if (access_flags & ACC_PUBLIC || referrer == declaring || referrer->skips_access_checks) return true;
    if (access_flags & ACC_PRIVATE) {
        if (referrer->package != declaring->package) return false;
        const Class *host = self ? class_nest_host(self, referrer) : find_nest_host(referrer);
        return host && host == (self ? class_nest_host(self, declaring) : find_nest_host(declaring));
    }
    if (referrer->package == declaring->package) return true;
    if (!(access_flags & ACC_PROTECTED) || !class_is_subclass(referrer, declaring)) return false;
    return access_flags & ACC_STATIC || class_is_subclass(named, referrer) || class_is_subclass(referrer, named);
}
