/* The natives of java.lang.Module and BootLoader, by which Java code tells the VM of modules and asks about packages.
 * Their callers have checked names, and which loaders may define which packages. */
#include "base/texts.h"
#include "libcore/boot/boot_places.h"
#include "libcore/reflect/internal_name.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"
#include "runtime/object.h"

static bool loader_has_module(const Loader *loader, const char *name) {
    RUNTIME_LOCK_SCOPE();
    HASH_TABLE_FOR_EACH (bucket, &loader->packages) {
        const Module *module = ((const Package *)bucket->entry)->module;
        if (module->name && text_equals(module->name, name)) return true;
    }
    return false;
}

static bool throw_package_taken(Thread *self, const Package *package, const char *module_name) {
    if (!package->module->name) {
        return throw_new(self, CLASS_ILLEGAL_STATE_EXCEPTION,
                         "Package %s for module %s is already in the unnamed module defined to the class loader",
                         package->name, module_name);
    }
    return throw_new(self, CLASS_ILLEGAL_STATE_EXCEPTION,
                     "Package %s for module %s is already in another module, %s, defined to the class loader",
                     package->name, module_name, package->module->name);
}

/* defineModule0(Module module, boolean isOpen, String version, String location, Object[] packages) */
NATIVE(define_module) {
    SCOPED_ARENA(arena);
    Object *object = argument_object(arguments, 0);
    const Object *names = argument_object(arguments, 4);
    int32_t count = names ? array_length(names) : 0;
    const char **packages = ARENA_ARRAY(&arena, const char *, (size_t)count);
    for (int32_t i = 0; i < count; i++) packages[i] = internal_name_of(&arena, array_get_object(names, i));
    ModuleDefinition definition = {
        .name = string_to_utf8(&arena, object_get_object(object, FIELD_MODULE_NAME)),
        .version = string_to_utf8(&arena, argument_object(arguments, 2)),
        .location = string_to_utf8(&arena, argument_object(arguments, 3)),
        .packages = packages,
        .package_count = (size_t)count,
        .is_open = argument_int(arguments, 1),
    };

    Loader *loader = loader_of_object(object_get_object(object, FIELD_MODULE_LOADER));
    /* Only the boot layer maps modules to the boot loader, and java.base has packages before it is defined. */
    if (loader != VM->boot_loader && loader_has_module(loader, definition.name))
        return value_int(
            throw_new(self, CLASS_ILLEGAL_STATE_EXCEPTION, "Module %s is already defined", definition.name));
    const Package *taken = module_define(object, loader, &definition);
    if (taken) throw_package_taken(self, taken, definition.name);
    return NO_VALUE;
}

/* `role` names the argument in a message. */
static Module *module_argument(Thread *self, Object *object, const char *role) {
    Module *module = object ? module_of_object(object) : NULL;
    if (!object) {
        throw_new(self, CLASS_NULL_POINTER_EXCEPTION, "%s is null", role);
    } else if (!module) {
        throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "%s is invalid", role);
    }
    return module;
}

/* addReads0(Module from, Module to), where a null `to` is all unnamed modules. */
NATIVE(add_reads) {
    Module *from = module_argument(self, argument_object(arguments, 0), "from_module");
    if (!from) return NO_VALUE;
    Object *target = argument_object(arguments, 1);
    const Module *to = target ? module_argument(self, target, "to_module") : NULL;
    if (from->name && from != to && !exception_is_pending(self)) module_add_reads(from, to);
    return NO_VALUE;
}

/* The package that the first two arguments name. NULL if that throws, or if the module exports everything anyway. */
static Package *package_to_export(Thread *self, const uint32_t *arguments) {
    const Module *from = module_argument(self, argument_object(arguments, 0), "from_module");
    if (!from || !from->name || from->is_open) return NULL;
    SCOPED_ARENA(arena);
    const char *name = internal_name_of(&arena, argument_object(arguments, 1));
    Package *package = package_find(from->loader, name, strlen(name));
    if (package && package->module == from) return package;
    throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "Package %s not found in from_module %s", name, from->name);
    return NULL;
}

NATIVE(add_exports) {
    Package *package = package_to_export(self, arguments);
    const Module *to = package ? module_argument(self, argument_object(arguments, 2), "to_module") : NULL;
    if (to && to != package->module) package_export_to(package, to);
    return NO_VALUE;
}

NATIVE(add_exports_to_all) {
    Package *package = package_to_export(self, arguments);
    RUNTIME_LOCK_SCOPE();
    if (package) package->is_exported_to_all = true;
    return NO_VALUE;
}

NATIVE(add_exports_to_all_unnamed) {
    Package *package = package_to_export(self, arguments);
    RUNTIME_LOCK_SCOPE();
    if (package) package->is_exported_to_all_unnamed = true;
    return NO_VALUE;
}

NATIVE(set_boot_unnamed_module) {
    module_set_boot_unnamed(argument_object(arguments, 0));
    return NO_VALUE;
}

/* NULL for a package that the class library is not told of. */
static const char *system_package_location(const Package *package) {
    if (!package->has_classes) return NULL;
    return package->module->name ? package->module->location : boot_places_locate(package);
}

static Texts boot_packages_in_use(Arena *arena) {
    RUNTIME_LOCK_SCOPE();
    Texts names = {0};
    HASH_TABLE_FOR_EACH (bucket, &VM->boot_loader->packages) {
        const Package *package = bucket->entry;
        if (system_package_location(package)) VECTOR_PUSH_IN(arena, &names, package->name);
    }
    return names;
}

NATIVE(get_system_package_names) {
    SCOPED_ARENA(arena);
    Texts names = boot_packages_in_use(&arena);
    return value_object(string_array_from_utf8(self, names.items, names.count));
}

NATIVE(get_system_package_location) {
    SCOPED_ARENA(arena);
    const char *name = internal_name_of(&arena, argument_object(arguments, 0));
    const Package *package = package_find(VM->boot_loader, name, strlen(name));
    const char *location = package ? system_package_location(package) : NULL;
    return location ? value_object(string_from_utf8(self, location)) : NO_VALUE;
}

#define MODULE "java/lang/Module"
#define BOOT_LOADER "jdk/internal/loader/BootLoader"
NATIVE_METHODS(module_natives) = {
    {MODULE, "defineModule0", NULL, define_module},
    {MODULE, "addReads0", NULL, add_reads},
    {MODULE, "addExports0", NULL, add_exports},
    {MODULE, "addExportsToAll0", NULL, add_exports_to_all},
    {MODULE, "addExportsToAllUnnamed0", NULL, add_exports_to_all_unnamed},
    {BOOT_LOADER, "setBootLoaderUnnamedModule0", NULL, set_boot_unnamed_module},
    {BOOT_LOADER, "getSystemPackageNames", NULL, get_system_package_names},
    {BOOT_LOADER, "getSystemPackageLocation", NULL, get_system_package_location},
};
