/* The natives that find a class by its name. */
#include "base/texts.h"
#include "dex/descriptor.h"
#include "libcore/reflect/internal_name.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/package_access.h"

/* NULL if no class can have that name. */
static const char *descriptor_of_name(Arena *arena, const char *name) {
    if (!name) return NULL;
    const char *descriptor = descriptor_from_class_name(arena, name);
    return descriptor_is_field_type(descriptor) ? descriptor : NULL;
}

/* forName0(String name, boolean initialize, ClassLoader loader, Class caller) */
NATIVE(for_name) {
    SCOPED_ARENA(arena);
    const char *name = string_to_utf8(&arena, argument_object(arguments, 0));
    if (!name) return value_int(throw_null_pointer(self));
    const char *descriptor = strchr(name, '/') ? NULL : descriptor_of_name(&arena, name);
    if (!descriptor) {
        if (!strchr(name, '/')) name = internal_name_of(&arena, argument_object(arguments, 0));
        return value_int(throw_new(self, CLASS_CLASS_NOT_FOUND_EXCEPTION, "%s", name));
    }
    Loader *loader = loader_of_object(argument_object(arguments, 2));
    const Class *caller = arguments[3] ? argument_class(arguments, 3) : NULL;
    Class *class = class_load(self, loader, descriptor);
    if (!class || !package_access_check(self, loader, caller, class)) return NO_VALUE;
    if (argument_int(arguments, 1) && !class_initialize(self, class)) return NO_VALUE;
    return value_object(class_mirror(class));
}

static Value find_without_loader(Thread *self, Loader *loader, const Object *name) {
    SCOPED_ARENA(arena);
    const char *descriptor = descriptor_of_name(&arena, string_to_utf8(&arena, name));
    const Class *class = descriptor ? class_find_without_loader(self, loader, descriptor) : NULL;
    return class ? value_object(class_mirror(class)) : NO_VALUE;
}

NATIVE(find_bootstrap_class) {
    return find_without_loader(self, VM->boot_loader, argument_object(arguments, 0));
}

NATIVE(find_loaded_class) {
    return find_without_loader(self, loader_of_object(argument_object(arguments, 0)), argument_object(arguments, 1));
}

NATIVE(get_primitive_class) {
    SCOPED_ARENA(arena);
    const char *name = string_to_utf8(&arena, argument_object(arguments, 0));
    for (const char *type = "ZBCSIJFDV"; *type; type++) {
        if (text_equals(name, descriptor_primitive_name(*type)))
            return value_object(class_mirror(primitive_class(*type)));
    }
    return value_int(throw_new(self, CLASS_CLASS_NOT_FOUND_EXCEPTION, "%s", name));
}

NATIVE_METHODS(find_class_natives) = {
    {"java/lang/Class", "forName0", NULL, for_name},
    {"java/lang/Class", "getPrimitiveClass", NULL, get_primitive_class},
    {"java/lang/ClassLoader", "findBootstrapClass", NULL, find_bootstrap_class},
    {"java/lang/ClassLoader", "findLoadedClass0", NULL, find_loaded_class},
};
