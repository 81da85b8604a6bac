#include "libcore/class_path.h"

#include "base/file.h"
#include "base/memory.h"
#include "cache/class_path_table.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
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
static DexUnit **units;
static bool is_odex_outdated; /* a class that it was linked against has been replaced */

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
    Object *path = handle_get(name) ? string_from_utf8(self, source->path) : NULL;
    if (!path) return false;
    invoke(self, METHOD_CLASS_PATH_PACKAGES_DEFINE, loader_object(VM->app_loader), handle_get(name),
           source->manifest ? ref_decode(*source->manifest) : NULL, path);
    if (exception_is_pending(self)) return false;
    RUNTIME_LOCK_SCOPE();
    hash_table_add(&source->packages, &arena, hash_word((uintptr_t)package), package);
    return true;
}

static DexUnit *unit_for(const Source *source, const OdexClass *found) {
    RUNTIME_LOCK_SCOPE();
    DexUnit *unit = units[found->dex_number];
    if (!unit) unit = units[found->dex_number] = dex_unit_from_odex(VM->app_loader, &odex, found->dex_number);
    if (found->flags & ODEX_CLASS_HAS_OWN_SLOTS) unit = dex_unit_new(VM->app_loader, unit->group, &unit->dex);
    unit->origin = source->path;
    return unit;
}

static Class *load_from_odex(Thread *self, Source *source, const OdexClass *found, const char *descriptor) {
    if (found->flags & ODEX_CLASS_EXCLUDED || !define_package(self, source, descriptor)) return NULL;
    DexUnit *unit = unit_for(source, found);
    ClassDefinition definition = {.is_verified = found->flags & ODEX_CLASS_VERIFIED};
    Class *class = class_define_from_unit(self, unit, &unit->dex.class_defs[found->class_def_index], &definition);
    /* Loading its supertypes may just have outdated the odex. */
    if (class && is_odex_outdated) class->skips_verification = false;
    return class;
}

static Class *load_from_file(Thread *self, Source *source, int file, const char *descriptor) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(contents);
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !file_read_descriptor(file, &contents)) return NULL;
    if (!define_package(self, source, descriptor)) return NULL;
    return class_define_from_bytes(self, VM->app_loader, descriptor_to_internal_name(&scratch, descriptor),
                                   buffer_bytes(&contents), &(ClassDefinition){.origin = source->path});
}

static bool is_ascii(const char *text) {
    return mutf8_is_ascii(text, strlen(text));
}

static Class *find_class(Thread *self, const char *descriptor) {
    OdexClass found;
    bool is_in_odex = table && odex_find_class(&odex, descriptor, &found);
    VECTOR_FOR_EACH (source, &sources) {
        if (source->place && source->place->kind == PLACE_CLASSES) {
            if (is_in_odex && found.dex_number < source->place->dex_end)
                return load_from_odex(self, source, &found, descriptor);
            continue;
        }
        /* How other names are spelled in the file system depends on the locale. */
        if (!is_ascii(descriptor)) return NULL;
        AUTO_FREE char *path =
            memory_format("%s/%.*s.class", source->path, (int)strlen(descriptor) - 2, descriptor + 1);
        AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file >= 0) return load_from_file(self, source, file, descriptor);
        if (errno != ENOENT) return NULL; /* such as a jar that has no odex */
    }
    return NULL;
}

/* Forgets what was resolved ahead of time, and keeps what this run has resolved. */
static void outdate_odex(void) {
    RUNTIME_LOCK_SCOPE();
    is_odex_outdated = true;
    for (uint32_t i = 0; i < odex.dex_count; i++) {
        OdexDex dex;
        odex_dex(&odex, i, &dex);
        const DexUnit *unit = units[i];
        for (uint32_t j = 0; j < dex.file.field_count; j++) {
            if (!unit || !unit->fields[j]) dex.field_slots[j] = (InstanceFieldSlot){0};
        }
        for (uint32_t j = 0; j < dex.file.method_count; j++) {
            if (!unit || !unit->methods[j]) dex.vtable_slots[j] = 0;
        }
    }
}

/* No instance of the class exists yet, so no offset or index that assumed the odex's version of it has been used. */
static void note_definition(const char *descriptor) {
    OdexClass found;
    if (table && !is_odex_outdated && odex_find_class(&odex, descriptor, &found) &&
        !(found.flags & ODEX_CLASS_EXCLUDED)) {
        outdate_odex();
    }
}

static bool map_odex(int descriptor) {
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return false;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    Error error;
    return bytes != MAP_FAILED && odex_open((Bytes){bytes, (size_t)status.st_size}, &odex, &error);
}

static bool has_source(const char *path) {
    VECTOR_FOR_EACH (source, &sources) {
        if (text_equals(source->path, path)) return true;
    }
    return false;
}

static void add_source(const char *path, const Place *place) {
    Ref *manifest = place && place->manifest ? vm_allocate_persistent(1, sizeof(Ref)) : NULL;
    VECTOR_PUSH_IN(&arena, &sources, (Source){.path = path, .place = place, .manifest = manifest});
}

/* Merges the folders that were given with the odex's places, up to the first that the VM cannot see into. */
static void list_sources(const Texts *class_path) {
    const Place *next = table ? table->places : NULL;
    const Place *end = table ? table->places + table->count : NULL;
    VECTOR_FOR_EACH (path, class_path) {
        if (next == end || !text_equals(*path, class_path_text(table, next->path))) {
            if (!has_source(*path)) add_source(*path, NULL);
            continue;
        }
        do {
            if (next->kind == PLACE_OPAQUE) return;
            add_source(class_path_text(table, next->path), next);
        } while (++next != end && !next->is_given);
    }
}

static bool check_dex_files(const Texts *class_path, Error *error) {
    for (uint32_t i = 0; table && i < table->count; i++) {
        const Place *place = &table->places[i];
        if (place->problem) {
            return error_set(error, "%s: %s", class_path_text(table, place->path),
                             class_path_text(table, place->problem));
        }
    }
    VECTOR_FOR_EACH (path, class_path) {
        struct stat status;
        if (!table && (text_ends_with(*path, ".dex") || text_ends_with(*path, ".apk")) && stat(*path, &status) == 0) {
            return error_set(error, "%s: DEX runs from the cache, which could not be written", *path);
        }
    }
    return true;
}

bool class_path_attach(const JavaOptions *options, int odex_descriptor, Error *error) {
    AUTO_CLOSE int descriptor = odex_descriptor;
    if (map_odex(descriptor)) {
        table = class_path_table(&odex);
        units = ARENA_ARRAY(&arena, DexUnit *, odex.dex_count);
    }
    if (!check_dex_files(&options->class_path, error)) return false;
    /* A module path may bring other versions of the classes that the odex was linked against. */
    if (options->module_path.count) outdate_odex();
    list_sources(&options->class_path);
    app_classes = (AppClasses){find_class, note_definition};
    return true;
}

const char *class_path_main_class(void) {
    return table ? class_path_text(table, table->places[0].main_class) : NULL;
}
