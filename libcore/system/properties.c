#include "libcore/system/properties.h"

#include "libcore/system/by_name.h"
#include "libcore/system/platform_string.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"

#define SYSTEM_LIBRARY_PATH                                                                                 \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:" \
    "/usr/lib/jni:/lib:/usr/lib"

static const JavaProperty constant_properties[] = {
    {"java.vm.specification.name", "Java Virtual Machine Specification"},
    {"java.vm.specification.vendor", "Oracle Corporation"},
    {"java.vm.specification.version", "17"},
    {"java.vm.name", "roe"},
    {"java.vm.vendor", "roe"},
    {"java.vm.version", "17-roe"},
    {"java.vm.info", "interpreted mode"},
    {"jdk.debug", "release"},
    {"sun.java.launcher", "SUN_STANDARD"},
};

static PropertyList boot_properties;

void properties_put(PropertyList *list, Arena *arena, const char *name, const char *value) {
    VECTOR_FOR_EACH (property, list) {
        if (!text_equals(property->name, name)) continue;
        property->value = value;
        return;
    }
    VECTOR_PUSH_IN(arena, list, (JavaProperty){name, value});
}

static const char *command_text(Arena *arena, const JavaOptions *options) {
    Texts words = {0};
    if (options->app_kind == JAVA_APP_SOURCE) VECTOR_PUSH_IN(arena, &words, SOURCE_LAUNCHER);
    VECTOR_PUSH_IN(arena, &words, options->app);
    VECTOR_FOR_EACH (argument, &options->app_arguments) VECTOR_PUSH_IN(arena, &words, *argument);
    return texts_join(&words, arena, ' ');
}

PropertyList properties_compute(Arena *arena, const char *java_home, const JavaOptions *options) {
    PropertyList list = {0};
    for (size_t i = 0; i < COUNT_OF(constant_properties); i++) VECTOR_PUSH_IN(arena, &list, constant_properties[i]);
    const char *libraries = getenv("LD_LIBRARY_PATH");
    properties_put(&list, arena, "java.home", java_home);
    properties_put(&list, arena, "sun.boot.library.path", arena_format(arena, "%s/lib", java_home));
    properties_put(&list, arena, "java.library.path",
                   libraries ? arena_format(arena, "%s:" SYSTEM_LIBRARY_PATH, libraries) : SYSTEM_LIBRARY_PATH);
    properties_put(&list, arena, "java.class.path",
                   options && options->class_path_text ? options->class_path_text : "");
    if (!options) return list;
    VECTOR_FOR_EACH (property, &options->properties) properties_put(&list, arena, property->name, property->value);
    if (options->app) properties_put(&list, arena, "sun.java.command", command_text(arena, options));
    return list;
}

void properties_set_for_boot(PropertyList list) {
    boot_properties = list;
}

/* The library's saved copy has been repaired for this app, and libjava's answers have not. */
static Value list_launch_properties(Thread *self) {
    Method *list = boot_method_named(self, "Ljdk/internal/util/LaunchProperties;", "list", "()[Ljava/lang/String;");
    return list ? invoke_method(self, list) : NO_VALUE;
}

/* Names and values by turns. After the boot, System.setProperties(null) asks again. */
NATIVE(vm_properties) {
    if (!boot_properties.count) return list_launch_properties(self);
    SCOPED_ARENA(arena);
    Texts texts = {0};
    VECTOR_FOR_EACH (property, &boot_properties) {
        VECTOR_PUSH_IN(&arena, &texts, property->name);
        VECTOR_PUSH_IN(&arena, &texts, property->value);
    }
    boot_properties = (PropertyList){0};
    return value_object(platform_string_array_new(self, texts.items, texts.count));
}

NATIVE_METHODS(property_natives) = {
    {"jdk/internal/util/SystemProps$Raw", "vmProperties", NULL, vm_properties},
};
