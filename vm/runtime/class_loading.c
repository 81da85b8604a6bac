/* Finding a class by name: in the loader's table, in the boot odex, or by asking the loader. */
#include "base/texts.h"
#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "runtime/class_internal.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/link_log.h"
#include "runtime/loader.h"
#include "runtime/loader_constraints.h"
#include "runtime/module.h"
#include "runtime/monitor.h"
#include "runtime/object.h"
#include "runtime/string.h"

AppClasses app_classes;
bool (*boot_class_source)(Thread *self, const Module *module, const char *descriptor, Class **class);

static DexUnit *boot_unit(Loader *loader, uint32_t dex_number) {
    RUNTIME_LOCK_SCOPE();
    DexUnit **unit = &VM->boot_units[dex_number];
    if (!*unit) *unit = dex_unit_from_odex(loader, &VM->boot_odex, dex_number);
    return *unit;
}

Module *jdk_module_of_class(const Loader *loader, const char *descriptor) {
    Loader *const owners[] = {VM->boot_loader, VM->platform_loader, VM->app_loader};
    size_t owner_count = loader == VM->boot_loader ? 1 : COUNT_OF(owners);
    for (size_t i = 0; i < owner_count && owners[i]; i++) {
        const Package *package = package_find(owners[i], descriptor + 1, package_name_length(descriptor));
        if (package && package->module->name) return package->module;
    }
    return NULL;
}

Class *class_find_loaded(const Loader *loader, const char *descriptor) {
    if (*descriptor == '[') {
        const Class *component = class_find_loaded(loader, descriptor + 1);
        return component ? __atomic_load_n(&component->array_class, __ATOMIC_ACQUIRE) : NULL;
    }
    if (*descriptor != 'L') return primitive_class(*descriptor);
    runtime_lock();
    Class *class = loader_find_meant_class_locked(loader, descriptor);
    runtime_unlock();
    if (class || !loader->is_built_in) return class;
    const Module *module = jdk_module_of_class(loader, descriptor);
    return module ? loader_find_class(module->loader, descriptor) : NULL;
}

Class *class_load_from_boot_odex(Thread *self, Loader *loader, const char *origin, const char *descriptor) {
    Class *class = loader_find_class(loader, descriptor);
    OdexClass found;
    if (class || !odex_find_class(&VM->boot_odex, descriptor, &found)) return class;
    if (strcmp(odex_origin(&VM->boot_odex, found.dex_number), origin) != 0) return NULL;
    DexUnit *unit = boot_unit(loader, found.dex_number);
    return class_define_from_unit(self, unit, &unit->dex.class_defs[found.class_def_index], &(ClassDefinition){0});
}

Class *class_find_without_loader(Thread *self, Loader *loader, const char *descriptor) {
    Class *class = loader_find_class(loader, descriptor);
    if (class || !loader->is_built_in) return class;
    /* Until java.base is defined it has no list of packages, and is the only module. */
    const Module *module = VM->java_base->object ? jdk_module_of_class(loader, descriptor) : VM->java_base;
    if (boot_class_source && boot_class_source(self, module, descriptor, &class)) {
        return class && !module ? loader_record_checked(self, loader, class) : class;
    }
    if (module) return class_load_from_boot_odex(self, module->loader, module->name, descriptor);
    return loader == VM->app_loader && app_classes.find ? app_classes.find(self, descriptor) : NULL;
}

static Class *call_load_class(Thread *self, Loader *loader, const char *descriptor) {
    SCOPED_ARENA(arena);
    Object *name = string_from_utf8(self, descriptor_to_class_name(&arena, descriptor));
    if (!name) return NULL;
    Object *mirror = value_as_object(invoke_virtual(self, METHOD_CLASS_LOADER_LOAD_CLASS, loader_object(loader), name));
    if (exception_is_pending(self) || !mirror) return NULL;
    Class *class = class_of_mirror(mirror);
    return strcmp(class->descriptor, descriptor) == 0 ? loader_record_checked(self, loader, class) : NULL;
}

static Class *ask_loader(Thread *self, Loader *loader, const char *descriptor) {
    if (loader->is_parallel_capable) return call_load_class(self, loader, descriptor);
    monitor_enter(self, loader_object(loader));
    Class *class = loader_find_class(loader, descriptor);
    if (!class) class = call_load_class(self, loader, descriptor);
    return monitor_exit(self, loader_object(loader)) ? class : NULL;
}

/* NULL with no exception pending means that the class is missing. */
static Class *find_named(Thread *self, Loader *loader, const char *descriptor) {
    Class *class = class_find_without_loader(self, loader, descriptor);
    if (class || exception_is_pending(self) || loader == VM->boot_loader || runtime_options.runs_no_java) return class;
    Object *object = loader_object(loader);
    if (object_class(object) != known_class(CLASS_ACCESSOR_CLASS_LOADER)) return ask_loader(self, loader, descriptor);
    /* A reflection accessor's loader only delegates. */
    return find_named(self, loader_of_object(object_get_object(object, FIELD_CLASS_LOADER_PARENT)), descriptor);
}

static Class *find(Thread *self, Loader *loader, const char *descriptor) {
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    Class *class = *element == 'L' ? find_named(self, loader, element) : primitive_class(*element);
    for (; class && dimensions > 0; dimensions--) class = class_array_of(self, class);
    return class;
}

Class *class_load(Thread *self, Loader *loader, const char *descriptor) {
    Class *class = find(self, loader, descriptor);
    if (class || exception_is_pending(self)) return class;
    SCOPED_ARENA(arena);
    throw_class(self, known_class(CLASS_CLASS_NOT_FOUND_EXCEPTION), descriptor_to_internal_name(&arena, descriptor));
    return NULL;
}

Class *class_resolve(Thread *self, Loader *loader, const char *descriptor) {
    Class *class = find(self, loader, descriptor);
    if (class || (exception_is_pending(self) && !exception_is(self, CLASS_CLASS_NOT_FOUND_EXCEPTION))) return class;
    SCOPED_ARENA(arena);
    const char *name = descriptor_to_internal_name(&arena, descriptor);
    const char *reason = app_classes.explain_absence ? app_classes.explain_absence(descriptor) : NULL;
    if (reason) name = arena_format(&arena, "%s (%s)", name, reason);
    throw_with_cause(self, CLASS_NO_CLASS_DEF_FOUND_ERROR, "%s", name);
    return NULL;
}

bool class_forgives_absence(Thread *self, const Class *referrer) {
    return exception_is(self, CLASS_LINKAGE_ERROR) && dex_class_is_foreign(class_dex(referrer), referrer->definition) &&
           exception_take(self);
}

Class *class_resolve_from(Thread *self, const Class *referrer, const char *descriptor) {
    if (referrer->is_hidden &&
        strcmp(descriptor, dex_class_descriptor(class_dex(referrer), referrer->definition)) == 0) {
        return (Class *)referrer;
    }
    return class_resolve(self, referrer->loader, descriptor);
}

Class *class_array_of(Thread *self, Class *component) {
    Class *class = __atomic_load_n(&component->array_class, __ATOMIC_ACQUIRE);
    if (LIKELY(class)) return class;
    runtime_lock();
    class = class_build_array(component);
    runtime_unlock();
    link_log_class(class);
    const Object *mirror = mirror_new(self, class);
    if (!mirror) return NULL;
    RUNTIME_LOCK_SCOPE();
    if (!component->array_class) {
        group_store_root(class->group, &class->layout.mirror, mirror);
        __atomic_store_n(&component->array_class, class, __ATOMIC_RELEASE);
    }
    return component->array_class;
}
