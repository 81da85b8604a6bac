#include "libcore/class_path.h"

#include "base/file.h"
#include "base/memory.h"
#include "cache/app_odex.h"
#include "cache/class_path_table.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "libcore/odex_classes.h"
#include "libcore/system/platform_string.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* One place to search. A folder that was given is in no odex, so that one odex serves whatever folders go with it. */
typedef struct {
    const char *path;
    const Place *place; /* NULL for such a folder */
    HashTable packages; /* the Package records that have been defined from here; under the runtime lock */
    Ref *manifest;      /* a root, for its java.util.jar.Manifest */
} Source;

static Arena arena;
static Odex odex;
static const ClassPathTable *table;
static VECTOR(Source) sources;

static bool is_folder(const Source *source) {
    return !source->place || source->place->kind == PLACE_FOLDER;
}

static bool is_given(const Source *source) {
    return !source->place || source->place->is_given;
}

static bool is_same(const void *entry, const void *key) {
    return entry == key;
}

static bool has_package(Source *source, const Package *package) {
    RUNTIME_LOCK_SCOPE();
    return hash_table_find(&source->packages, hash_word((uintptr_t)package), is_same, package);
}

static bool read_manifest(Thread *self, Source *source) {
    if (!source->manifest || *source->manifest) return true;
    Bytes text = {(const uint8_t *)class_path_text(table, source->place->manifest), source->place->manifest_bytes};
    Object *bytes = array_from_bytes(self, text);
    Object *manifest = bytes ? value_as_object(invoke(self, METHOD_CLASS_PATH_PACKAGES_READ_MANIFEST, bytes)) : NULL;
    return !exception_is_pending(self) && group_publish(VM->app_loader->group, source->manifest, manifest);
}

/* The class library defines a class's package, or checks its seal, before it defines the class. */
static bool define_package(Thread *self, Source *source, const char *descriptor) {
    size_t length = package_name_length(descriptor);
    if (length == 0) return true;
    runtime_lock();
    Package *package = package_of_descriptor(VM->app_loader, descriptor, VM->app_loader->unnamed_module);
    runtime_unlock();
    if (has_package(source, package)) return true;

    HANDLE_SCOPE(self);
    SCOPED_ARENA(scratch);
    char *dotted = descriptor_to_class_name(&scratch, descriptor);
    dotted[length] = '\0';
    if (!read_manifest(self, source)) return false;
    Handle name = handle_new(self, string_from_utf8(self, dotted));
    Object *path = handle_get(name) ? platform_string_new(self, source->path) : NULL;
    if (!path) return false;
    invoke(self, METHOD_CLASS_PATH_PACKAGES_DEFINE, loader_object(VM->app_loader), handle_get(name),
           source->manifest ? ref_decode(*source->manifest) : NULL, path, is_given(source));
    if (exception_is_pending(self)) return false;
    RUNTIME_LOCK_SCOPE();
    hash_table_add(&source->packages, &arena, hash_word((uintptr_t)package), package);
    return true;
}

/* A package's classes must all have the same signers, and those that the VM loads have none. */
static bool check_signers(Thread *self, const char *descriptor) {
    if (!table || !table->has_signed_jar) return true;
    SCOPED_ARENA(scratch);
    Object *name = string_from_utf8(self, descriptor_to_class_name(&scratch, descriptor));
    if (name) invoke(self, METHOD_CLASS_LOADER_CHECK_CERTS, loader_object(VM->app_loader), name, (Object *)NULL);
    return !exception_is_pending(self);
}

static Class *load_from_odex(Thread *self, Source *source, const OdexClass *found, const char *descriptor) {
    if (found->flags & ODEX_CLASS_EXCLUDED) return NULL;
    if (text_after(descriptor, "Ljava/")) {
        SCOPED_ARENA(scratch);
        throw_new(self, CLASS_SECURITY_EXCEPTION, "Prohibited package name: %.*s", (int)package_name_length(descriptor),
                  descriptor_to_class_name(&scratch, descriptor));
        return NULL;
    }
    if (!define_package(self, source, descriptor) || !check_signers(self, descriptor)) return NULL;
    return odex_classes_define(self, found, source->path, source->place->is_dex);
}

static Class *load_from_file(Thread *self, Source *source, int file, const char *descriptor) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(contents);
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !file_read_descriptor(file, &contents)) return NULL;
    if (!define_package(self, source, descriptor) || !check_signers(self, descriptor)) return NULL;
    return class_define_from_bytes(self, VM->app_loader, descriptor_to_internal_name(&scratch, descriptor),
                                   buffer_bytes(&contents), &(ClassDefinition){.origin = source->path});
}

static Class *find_class(Thread *self, const char *descriptor) {
    OdexClass found;
    bool is_in_odex = table && odex_find_class(&odex, descriptor, &found);
    VECTOR_FOR_EACH (source, &sources) {
        if (!is_folder(source)) {
            if (is_in_odex && found.dex_number < source->place->dex_end)
                return load_from_odex(self, source, &found, descriptor);
            /* After an opaque place the odex has only DEX, which the class library would not find. */
            if (source->place->kind == PLACE_OPAQUE && !is_in_odex) return NULL;
            continue;
        }
        AUTO_FREE char *path =
            memory_format("%s/%.*s.class", source->path, (int)strlen(descriptor) - 2, descriptor + 1);
        AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        /* How the file system spells other names depends on the locale. */
        bool is_sure = mutf8_is_ascii(descriptor, strlen(descriptor));
        if (file >= 0) return is_sure ? load_from_file(self, source, file, descriptor) : NULL;
        if (!is_in_odex && (errno != ENOENT || !is_sure)) return NULL;
    }
    return NULL;
}

static bool map_odex(int descriptor) {
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return false;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    Error error;
    return bytes != MAP_FAILED && odex_open((Bytes){bytes, (size_t)status.st_size}, &odex, &error);
}

/* With no odex from the cache, jars are left to the class library, but DEX must still be indexed. */
static bool make_odex(const Texts *class_path) {
    SCOPED_ARENA(scratch);
    VECTOR(AppInput) inputs = {0};
    Error error;
    VECTOR_FOR_EACH (path, class_path) {
        struct stat status;
        if (stat(*path, &status) != 0 || !S_ISREG(status.st_mode)) continue;
        SCOPED_BUFFER(contents); /* not a mapping, which would fault if the file were cut short meanwhile */
        if (!file_read(*path, &contents, &error)) continue;
        Bytes copy = {arena_copy(&scratch, contents.items, contents.count), contents.count};
        VECTOR_PUSH_IN(&scratch, &inputs, (AppInput){PLACE_GIVEN_FILE, *path, copy});
    }
    static Buffer bytes;
    return inputs.count && app_odex_translate(inputs.items, inputs.count, TRANSLATE_ONLY_DEX, &bytes, &error) &&
           odex_open(buffer_bytes(&bytes), &odex, &error);
}

static void add_source(const char *path, const Place *place) {
    Ref *manifest = place && place->manifest ? vm_allocate_persistent(1, sizeof(Ref)) : NULL;
    VECTOR_PUSH_IN(&arena, &sources, (Source){.path = path, .place = place, .manifest = manifest});
}

/* Merges the folders that were given with the odex's places. */
static void list_sources(const Texts *class_path) {
    const Place *next = table ? table->places : NULL;
    const Place *end = table ? table->places + table->count : NULL;
    VECTOR_FOR_EACH (path, class_path) {
        if (next == end || !text_equals(*path, class_path_text(table, next->path))) {
            add_source(*path, NULL);
            continue;
        }
        do {
            add_source(class_path_text(table, next->path), next);
        } while (++next != end && !next->is_given);
    }
}

static bool check_places(Error *error) {
    for (const Place *place = table->places; place < table->places + table->count; place++) {
        if (place->problem) {
            return error_set(error, "%s: %s", class_path_text(table, place->path),
                             class_path_text(table, place->problem));
        }
    }
    return true;
}

static bool has_folder_that_hides_classes(void) {
    uint32_t dex_start = 0, dex_end = table->count ? table->places[table->count - 1].dex_end : 0;
    VECTOR_FOR_EACH (source, &sources) {
        if (source->place) dex_start = source->place->dex_end;
        if (is_folder(source) && dex_start < dex_end && odex_classes_are_hidden_by(source->path, dex_start))
            return true;
    }
    return false;
}

/* The odex was linked against the JDK's default modules, and no others. */
static bool has_other_modules(const JavaOptions *options) {
    return options->module_path.count || options->app_kind == JAVA_APP_MODULE ||
           java_options_find_property(options, "jdk.module.limitmods");
}

static bool changes_how_jars_are_read(const JavaOptions *options) {
    VECTOR_FOR_EACH (property, &options->properties) {
        if (text_after(property->name, "jdk.util.jar.") || text_after(property->name, "jdk.net.URLClassPath."))
            return true;
    }
    return false;
}

/* The class library takes a relative path to start at user.dir, and the VM at the working directory. */
static bool moves_relative_paths(const JavaOptions *options) {
    const char *directory = java_options_find_property(options, "user.dir");
    struct stat named, real;
    if (!directory || (stat(directory, &named) == 0 && stat(".", &real) == 0 && named.st_dev == real.st_dev &&
                       named.st_ino == real.st_ino)) {
        return false;
    }
    VECTOR_FOR_EACH (path, &options->class_path) {
        if (**path != '/') return true;
    }
    return false;
}

bool class_path_attach(const JavaOptions *options, int odex_descriptor, Error *error) {
    AUTO_CLOSE int descriptor = odex_descriptor;
    if (options->app_kind != JAVA_APP_DEX && moves_relative_paths(options)) return true;
    if ((!changes_how_jars_are_read(options) && map_odex(descriptor)) || make_odex(&options->class_path)) {
        table = class_path_table(&odex);
    }
    list_sources(&options->class_path);
    app_classes = (AppClasses){find_class, table ? odex_classes_note_definition : NULL};
    if (!table) return true;
    odex_classes_attach(&odex);
    if (has_other_modules(options) || has_folder_that_hides_classes()) odex_classes_distrust();
    return check_places(error);
}

Object *class_path_url(Thread *self, const char *origin) {
    const Source *source = sources.items;
    while (source->path != origin) source++;
    Object *path = platform_string_new(self, origin);
    return path ? value_as_object(invoke(self, METHOD_CLASS_PATH_PACKAGES_LOCATE, path, is_given(source))) : NULL;
}

const char *class_path_main_class(void) {
    return table ? class_path_text(table, table->places[0].main_class) : NULL;
}

bool class_path_has_manifest(void) {
    return table && table->places[0].has_manifest;
}

Bytes class_path_compiled_source(void) {
    if (!table) return (Bytes){0};
    return (Bytes){(const uint8_t *)class_path_text(table, table->compiled_source), table->compiled_source_bytes};
}
