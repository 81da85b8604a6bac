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
    {"java.vm.info", "mixed mode"},
    {"sun.management.compiler", "roe Optimizing Compiler"},
    {"jdk.debug", "release"},
    {"sun.java.launcher", "SUN_STANDARD"},
};

static PropertyList boot_properties;

typedef struct {
    Arena *arena;
    PropertyList list;
    HashTable by_name;
} Builder;

static bool has_name(const void *property, const void *name) {
    return text_equals(((const LaunchProperty *)property)->name, name);
}

/* Replaces the property of that name, or adds it. The list has room, so it does not move. */
static LaunchProperty *put(Builder *builder, const char *name, const char *value) {
    LaunchProperty *property = hash_table_find(&builder->by_name, hash_text(name), has_name, name);
    if (!property) {
        CHECK(builder->list.count < builder->list.capacity);
        property = &builder->list.items[builder->list.count++];
        property->name = name;
        hash_table_add(&builder->by_name, builder->arena, hash_text(name), property);
    }
    property->value = value;
    return property;
}

static const char *command_text(Arena *arena, const JavaOptions *options) {
    Texts words = {0};
    if (options->app_kind == JAVA_APP_SOURCE) VECTOR_PUSH_IN(arena, &words, SOURCE_LAUNCHER);
    VECTOR_PUSH_IN(arena, &words, options->app);
    VECTOR_FOR_EACH (argument, &options->app_arguments) VECTOR_PUSH_IN(arena, &words, *argument);
    return texts_join(&words, arena, ' ');
}

PropertyList properties_compute(Arena *arena, const char *java_home, const JavaOptions *options) {
    enum { COMPUTED_COUNT = 5 };
    Builder builder = {.arena = arena};
    size_t count = COUNT_OF(constant_properties) + COMPUTED_COUNT + (options ? options->properties.count : 0);
    VECTOR_RESERVE_IN(arena, &builder.list, count);
    hash_table_reserve(&builder.by_name, arena, (uint32_t)count);
    for (size_t i = 0; i < COUNT_OF(constant_properties); i++) {
        put(&builder, constant_properties[i].name, constant_properties[i].value);
    }
    const char *libraries = getenv("LD_LIBRARY_PATH");
    put(&builder, "java.home", java_home);
    put(&builder, "sun.boot.library.path", arena_format(arena, "%s/lib", java_home));
    put(&builder, "java.library.path",
        libraries ? arena_format(arena, "%s:" SYSTEM_LIBRARY_PATH, libraries) : SYSTEM_LIBRARY_PATH);
    put(&builder, "java.class.path", options && options->class_path_text ? options->class_path_text : "");
    if (!options) return builder.list;
    if (options->interpret_only || options->compile_all) {
        put(&builder, "java.vm.info", options->interpret_only ? "interpreted mode" : "compiled mode")->is_given = true;
    }
    if (options->interpret_only) put(&builder, "sun.management.compiler", NULL)->is_given = true;
    VECTOR_FOR_EACH (property, &options->properties) put(&builder, property->name, property->value)->is_given = true;
    if (options->app) put(&builder, "sun.java.command", command_text(arena, options));
    return builder.list;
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
        if (!property->value) continue;
        VECTOR_PUSH_IN(&arena, &texts, property->name);
        VECTOR_PUSH_IN(&arena, &texts, property->value);
    }
    boot_properties = (PropertyList){0};
    return value_object(platform_string_array_new(self, texts.items, texts.count));
}

NATIVE_METHODS(property_natives) = {
    {"jdk/internal/util/SystemProps$Raw", "vmProperties", NULL, vm_properties},
};
