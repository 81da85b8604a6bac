/* The natives of dalvik.system.DexFile. Opening a file makes an odex of it, which the DexFile keeps in an array. Each
 * loader that defines classes from it gets a copy among its metadata, so the bytes last as long as those classes. */
#include "cache/app_odex.h"
#include "cache/class_path_table.h"
#include "dex/descriptor.h"
#include "libcore/class_path/odex_classes.h"
#include "libcore/system/by_name.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

/* A class has slots of its own, so that its accesses are checked, until one copy's have taken this much. */
#define OWN_SLOTS_LIMIT_BYTES (64 * MIB)

typedef struct {
    Odex odex;
    Loader *loader;
    size_t own_slots_bytes;
    DexUnit **latest_units; /* by DEX number */
} LoadersCopy;

/* Out of the heap, and aligned. */
static Bytes copy_array(Arena *arena, const Object *array) {
    size_t size_bytes = (size_t)array_length(array);
    return (Bytes){arena_copy(arena, object_address(array, offsetof(Array, elements)), size_bytes), size_bytes};
}

static Odex open_odex(Arena *arena, const Object *array) {
    Odex odex;
    Error error;
    CHECK(odex_open(copy_array(arena, array), &odex, &error));
    return odex;
}

static bool make_odex(const AppInput *input, Buffer *output, Error *error) {
    Odex odex;
    if (!app_odex_translate(input, 1, TRANSLATE_ONLY_DEX, output, error) ||
        !odex_open(buffer_bytes(output), &odex, error)) {
        return false;
    }
    const ClassPathTable *table = class_path_table(&odex);
    if (table->places[0].problem) return error_set(error, "%s", class_path_text(table, table->places[0].problem));
    return table->places[0].is_dex || error_set(error, "it is neither DEX nor an archive of classes.dex");
}

/* byte[] index(String name, byte[] contents) */
NATIVE(index_file) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(odex);
    AppInput input = {PLACE_GIVEN_FILE, string_to_utf8(&arena, argument_object(arguments, 0)),
                      copy_array(&arena, argument_object(arguments, 1)), NULL};
    Error error;
    thread_leave_vm(self);
    bool is_made = make_odex(&input, &odex, &error);
    thread_enter_vm(self);
    if (is_made) return value_object(array_from_bytes(self, buffer_bytes(&odex)));
    error_prefix(&error, "%s", input.path);
    return value_int(throw_named(self, "Ljava/io/IOException;", error.message));
}

/* String[] listClasses(byte[] odex) */
NATIVE(list_classes) {
    SCOPED_ARENA(arena);
    Odex odex = open_odex(&arena, argument_object(arguments, 0));
    Texts names = {0};
    for (uint32_t number = 0; number < odex.dex_count; number++) {
        OdexDex dex;
        odex_dex(&odex, number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            const char *descriptor = dex_class_descriptor(&dex.file, &dex.file.class_defs[i]);
            VECTOR_PUSH_IN(&arena, &names, descriptor_to_class_name(&arena, descriptor));
        }
    }
    return value_object(string_array_from_utf8(self, names.items, names.count));
}

/* long copyFor(ClassLoader loader, byte[] odex) */
NATIVE(copy_for) {
    collect_for_metadata(self);
    Loader *loader = loader_of_object(argument_object(arguments, 0));
    RUNTIME_LOCK_SCOPE();
    LoadersCopy *copy = ARENA_NEW(&loader->group->slots, LoadersCopy);
    *copy = (LoadersCopy){.odex = open_odex(&loader->group->records, argument_object(arguments, 1)), .loader = loader};
    copy->latest_units = ARENA_ARRAY(&loader->group->slots, DexUnit *, copy->odex.dex_count);
    return value_long(metadata_id(copy));
}

static DexUnit *unit_for(LoadersCopy *copy, uint32_t dex_number) {
    RUNTIME_LOCK_SCOPE();
    OdexDex dex;
    odex_dex(&copy->odex, dex_number, &dex);
    DexUnit **unit = &copy->latest_units[dex_number];
    copy->own_slots_bytes += odex_classes_slots_bytes(&dex.file);
    if (!*unit || copy->own_slots_bytes <= OWN_SLOTS_LIMIT_BYTES) {
        *unit = dex_unit_new(copy->loader, copy->loader->group, &dex.file);
    }
    return *unit;
}

/* Class<?> define(long copy, String name, ClassLoader loader), whose last argument keeps the copy alive */
NATIVE(define_class) {
    SCOPED_ARENA(arena);
    LoadersCopy *copy = metadata_at((MetadataId)argument_long(arguments, 0));
    const char *descriptor = descriptor_from_class_name(&arena, string_to_utf8(&arena, argument_object(arguments, 2)));
    OdexClass found;
    if (!odex_find_class(&copy->odex, descriptor, &found) || found.flags & ODEX_CLASS_EXCLUDED) return NO_VALUE;
    Class *class = loader_find_class(copy->loader, descriptor);
    if (class) return value_object(class_mirror(class));
    if (text_after(descriptor, "Ljava/")) {
        return value_int(throw_new(self, CLASS_SECURITY_EXCEPTION, "Prohibited package name in %s",
                                   descriptor_to_class_name(&arena, descriptor)));
    }
    if (copy->loader == VM->app_loader && app_classes.note_definition) app_classes.note_definition(descriptor, NULL);
    DexUnit *unit = unit_for(copy, found.dex_number);
    class = class_define_from_unit(self, unit, &unit->dex.class_defs[found.class_def_index],
                                   &(ClassDefinition){.source = "dalvik.system.DexFile"});
    return class ? value_object(class_mirror(class)) : NO_VALUE;
}

/* Class<?> findAndroidClass(String name) */
NATIVE(find_android_class) {
    SCOPED_ARENA(arena);
    const char *descriptor = descriptor_from_class_name(&arena, string_to_utf8(&arena, argument_object(arguments, 0)));
    OdexClass found;
    if (!odex_find_class(&VM->boot_odex, descriptor, &found) ||
        !text_equals(odex_origin(&VM->boot_odex, found.dex_number), ODEX_ANDROID_ORIGIN)) {
        return NO_VALUE;
    }
    const Class *class = class_load(self, VM->app_loader, descriptor);
    return class ? value_object(class_mirror(class)) : NO_VALUE;
}

#define DEX_FILE "dalvik/system/DexFile"
NATIVE_METHODS(dex_loading_natives) = {
    {DEX_FILE, "index", NULL, index_file},
    {DEX_FILE, "listClasses", NULL, list_classes},
    {DEX_FILE, "copyFor", NULL, copy_for},
    {DEX_FILE, "define", NULL, define_class},
    {DEX_FILE, "findAndroidClass", NULL, find_android_class},
};
