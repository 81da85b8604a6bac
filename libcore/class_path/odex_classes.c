#include "libcore/class_path/odex_classes.h"

#include "base/memory.h"
#include "base/texts.h"
#include "cache/class_path_table.h"
#include "libcore/android/android_classes.h"
#include "libcore/app_image/app_image.h"
#include "libcore/app_image/app_image_eviction.h"
#include "libcore/app_image/app_recording.h"
#include "libcore/system/process.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/loader.h"

#include <dirent.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* A class's own slots are as many as its whole DEX file needs. Few are ever touched, but they take address space. */
#define OWN_SLOTS_LIMIT_BYTES (512 * MIB)

static const Odex *odex;
/* These are under the runtime lock. */
static DexUnit **units;
static VECTOR(Class *) trusted; /* those whose verification is the odex's */
static bool is_distrusted;
static size_t own_slots_bytes;

bool odex_classes_map(int descriptor, bool is_for_image, Odex *mapped) {
    static Bytes contents;
    if (descriptor < 0) return false;
    struct stat status;
    if (!contents.bytes && fstat(descriptor, &status) == 0) {
        /* Anywhere else it needs no page tables of its own. */
        void *wanted = is_for_image ? (void *)APP_ODEX_BASE : NULL;
        void *bytes = mmap(wanted, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
        if (bytes != MAP_FAILED) contents = (Bytes){bytes, (size_t)status.st_size};
    }
    Error error;
    return contents.bytes && odex_open(contents, mapped, &error);
}

void odex_classes_attach(const Odex *attached, DexUnit **image_units) {
    odex = attached;
    units = image_units ? image_units : memory_allocate(odex->dex_count + 1, sizeof(DexUnit *));
}

DexUnit *const *odex_classes_shared_units(void) {
    return units;
}

bool odex_classes_is_shared(const DexUnit *unit) {
    return (uintptr_t)unit->instance_fields - (uintptr_t)odex->bytes.bytes < odex->bytes.size;
}

static bool find_definition(const char *descriptor, OdexClass *found) {
    return odex_find_class(odex, descriptor, found) && !(found->flags & ODEX_CLASS_EXCLUDED);
}

/* `prefix` is how the descriptors of the classes in `folder` start. */
static bool holds_class(const char *folder, const char *prefix, uint32_t dex_start) {
    DIR *entries = opendir(folder);
    if (!entries) return errno != ENOENT && errno != ENOTDIR;
    SCOPED_BUFFER(name);
    bool is_found = false;
    for (const struct dirent *entry; !is_found && (entry = readdir(entries));) {
        OdexClass found;
        name.count = 0;
        buffer_append_text(&name, prefix);
        buffer_append_text(&name, entry->d_name);
        if (text_ends_with(entry->d_name, ".class")) {
            name.count -= strlen(".class");
            buffer_append_u8(&name, ';');
            is_found = find_definition(buffer_text(&name), &found) && found.dex_number >= dex_start;
        } else if (*entry->d_name != '.') {
            buffer_append_u8(&name, '/');
            if (!odex_find_class(odex, buffer_text(&name), &found)) continue;
            AUTO_FREE char *inner = memory_format("%s/%s", folder, entry->d_name);
            is_found = holds_class(inner, buffer_text(&name), dex_start);
        }
    }
    closedir(entries);
    return is_found;
}

bool odex_classes_are_hidden_by(const char *folder, uint32_t dex_start) {
    return holds_class(folder, "L", dex_start);
}

/* What this run has resolved stays. No instance of the newcomer exists, so no slot that assumed another was used. */
static void forget_slots(const DexUnit *unit) {
    for (uint32_t i = 0; i < unit->dex.field_count; i++) {
        if (!unit->fields[i]) unit->instance_fields[i] = (InstanceFieldSlot){0};
    }
    for (uint32_t i = 0; i < unit->dex.method_count; i++) {
        if (!unit->methods[i]) unit->vtable_indexes[i] = 0;
    }
}

/* Without the image, a class that is not yet initialised would hardly be linked. */
static void unlink_image_classes(const AppImage *image) {
    HASH_TABLE_FOR_EACH (bucket, &image->app_classes) {
        Class *class = bucket->entry;
        if (class->state == CLASS_STATE_VERIFIED) class->state = CLASS_STATE_DEFINED;
        VECTOR_PUSH(&trusted, class);
    }
}

/* Returns false if it had been done before. */
static bool distrust_once(void) {
    RUNTIME_LOCK_SCOPE();
    if (is_distrusted) return false;
    is_distrusted = true;
    if (app_image_in_use()) unlink_image_classes(app_image_in_use());
    for (uint32_t i = 0; i < odex->dex_count; i++) {
        if (units[i]) forget_slots(units[i]);
    }
    return true;
}

/* Verifying a class that is already linked loads the classes that it relies on, as linking it would have done, so the
 * newcomer cannot take the place of one. That fails only if a class file has appeared in a folder since the launch. */
static void verify_late(Thread *self, Class *class) {
    class->skips_verification = false;
    if (__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) == CLASS_STATE_DEFINED || class_verify(self, class)) return;
    Error error;
    if (exception_is(self, CLASS_VERIFY_ERROR) && !exception_to_error(self, &error)) {
        report("the class path changed under code that is running: %s", error.message);
        process_exit(EXIT_FAILURE);
    }
    exception_take(self);
}

void odex_classes_distrust(void) {
    if (!distrust_once()) return;
    /* Nothing is added to the list from now on. */
    VECTOR_FOR_EACH (class, &trusted) verify_late(thread_current(), *class);
    VECTOR_FREE(&trusted);
}

void odex_classes_note_definition(const char *descriptor) {
    OdexClass found;
    if (find_definition(descriptor, &found)) {
        app_recording_note_contested(descriptor);
        app_image_make_way(thread_current(), descriptor, odex->dex_count);
    } else if (!android_classes_include(class_path_table(odex), descriptor)) {
        return;
    }
    if (!loader_find_class(VM->app_loader, descriptor)) odex_classes_distrust();
}

size_t odex_classes_slots_bytes(const DexFile *dex) {
    enum { MOST_BYTES_PER_ENTRY = 16 };
    size_t entry_count = (size_t)dex->method_count + dex->field_count + dex->proto_count + dex->call_site_count;
    return entry_count * MOST_BYTES_PER_ENTRY + ((size_t)dex->string_count + dex->type_count) * sizeof(Ref);
}

static DexUnit *shared_unit(uint32_t dex_number) {
    if (!units[dex_number]) {
        units[dex_number] = dex_unit_from_odex(VM->app_loader, odex, dex_number);
        if (is_distrusted) forget_slots(units[dex_number]);
    }
    return units[dex_number];
}

void odex_classes_forget_guarded(void) {
    if (!odex) return;
    app_image_forget_guarded(odex->dex_count);
    for (uint32_t i = 0; i < odex->dex_count; i++) forget_slots(shared_unit(i));
}

static DexUnit *unit_for(const OdexClass *found, const char *origin, bool is_dex) {
    RUNTIME_LOCK_SCOPE();
    DexUnit *unit = NULL;
    if (is_distrusted || !(found->flags & ODEX_CLASS_SHARES_SLOTS)) {
        OdexDex dex;
        odex_dex(odex, found->dex_number, &dex);
        own_slots_bytes += odex_classes_slots_bytes(&dex.file);
        if (own_slots_bytes <= OWN_SLOTS_LIMIT_BYTES)
            unit = dex_unit_new(VM->app_loader, VM->app_loader->group, &dex.file);
        if (!unit && !is_dex) return NULL;
    }
    if (!unit) unit = shared_unit(found->dex_number);
    unit->origin = origin;
    return unit;
}

Class *odex_classes_define(Thread *self, const OdexClass *found, const char *origin, bool is_dex) {
    DexUnit *unit = unit_for(found, origin, is_dex);
    if (!unit) return NULL;
    Class *class =
        class_define_from_unit(self, unit, &unit->dex.class_defs[found->class_def_index], &(ClassDefinition){0});
    if (!class || !(found->flags & ODEX_CLASS_VERIFIED)) return class;
    /* Only now, since loading its supertypes may have brought a newcomer. */
    RUNTIME_LOCK_SCOPE();
    if (!is_distrusted && class->unit == unit && !class->skips_verification) {
        class->skips_verification = true;
        VECTOR_PUSH(&trusted, class);
    }
    return class;
}
