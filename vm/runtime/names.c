/* The names of classes, methods and loaders, as reflection and HotSpot's messages spell them. */
#include "dex/descriptor.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/string.h"

char *class_name(Arena *arena, const Class *class) {
    char *name = descriptor_to_class_name(arena, class->descriptor);
    if (class_element(class)->is_hidden) *strrchr(name, '+') = '/';
    return name;
}

char *type_source_name(Arena *arena, const char *descriptor) {
    return descriptor_to_type_name(arena, descriptor);
}

char *method_descriptor(Arena *arena, const Method *method) {
    return dex_proto_descriptor(&method->unit->dex, method_proto_index(method), arena);
}

char *method_reference_name(Arena *arena, const char *owner, const char *name, const char *descriptor) {
    SCOPED_BUFFER(parameters);
    const char *type = descriptor + 1;
    for (; *type != ')'; type = descriptor_skip_type(type)) {
        buffer_format(&parameters, "%s%s", parameters.count ? ", " : "", descriptor_to_type_name(arena, type));
    }
    return arena_format(arena, "%s %s.%s(%s)", descriptor_to_type_name(arena, type + 1), owner, name,
                        buffer_text(&parameters));
}

char *method_full_name(Arena *arena, const Method *method) {
    return method_reference_name(arena, class_name(arena, method->class), method->name,
                                 method_descriptor(arena, method));
}

char *loader_name(Arena *arena, const Loader *loader) {
    const Object *object = loader_object(loader);
    if (!object) return arena_format(arena, "'bootstrap'");
    char *name = string_to_utf8(arena, object_get_object(object, FIELD_CLASS_LOADER_NAME_AND_ID));
    return name ? name : class_name(arena, object_class(object));
}

static char *whereabouts(Arena *arena, const Class *class) {
    const Module *module = class->package->module;
    char *loader = loader_name(arena, module->loader);
    if (!module->name) return arena_format(arena, "unnamed module of loader %s", loader);
    bool shows_version = module->version && !class_element(class)->is_from_jdk && module != VM->java_base;
    return arena_format(arena, "module %s%s%s of loader %s", module->name, shows_version ? "@" : "",
                        shows_version ? module->version : "", loader);
}

char *classes_whereabouts(Arena *arena, const Class *first, const Class *second) {
    const char *first_name = class_name(arena, first);
    const char *second_name = class_name(arena, second);
    if (first->package->module == second->package->module) {
        return arena_format(arena, "%s and %s are in %s", first_name, second_name, whereabouts(arena, second));
    }
    return arena_format(arena, "%s is in %s; %s is in %s", first_name, whereabouts(arena, first), second_name,
                        whereabouts(arena, second));
}
