#include "libcore/class_path/class_path_packages.h"

#include "base/texts.h"
#include "libcore/boot/image_record.h"
#include "libcore/boot/module_packages.h"
#include "libcore/system/by_name.h"
#include "libcore/system/platform_string.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

typedef struct {
    const char *name;                /* with slashes */
    PackageSource *waiting;          /* the one that it is yet to be defined from, or NULL */
    VECTOR(PackageSource *) sources; /* those that classes have come from */
    bool is_known;                   /* to the class library, which may have defined it */
    bool was_asked_for;              /* by name */
} PackageState;

/* These are under the runtime lock. */
static Arena arena;
static HashTable states;
static Texts watched;
static bool were_listed;

/* Defining a package looks at it too. */
static _Thread_local bool is_defining;

static bool has_name(const void *entry, const void *key) {
    const char *name = ((const PackageState *)entry)->name;
    const Bytes *wanted = key;
    return strncmp(name, (const char *)wanted->bytes, wanted->size) == 0 && name[wanted->size] == '\0';
}

static PackageState *state_of(const char *name, size_t length) {
    uint32_t hash = hash_bytes(name, length);
    PackageState *state = hash_table_find(&states, hash, has_name, &(Bytes){(const uint8_t *)name, length});
    if (state) return state;
    state = ARENA_NEW(&arena, PackageState);
    state->name = arena_copy_text(&arena, name, length);
    hash_table_add(&states, &arena, hash, state);
    return state;
}

static bool read_manifest(Thread *self, PackageSource *source) {
    if (!source->manifest_text.size) return true;
    ClassGroup *group = VM->app_loader->group;
    runtime_lock();
    if (!source->manifest) source->manifest = ARENA_NEW(&group->slots, Ref);
    runtime_unlock();
    if (*source->manifest) return true;
    Object *bytes = array_from_bytes(self, source->manifest_text);
    Object *manifest = bytes ? value_as_object(invoke(self, METHOD_CLASS_PATH_PACKAGES_READ_MANIFEST, bytes)) : NULL;
    return !exception_is_pending(self) && group_publish(group, source->manifest, manifest);
}

/* Defines the package, or checks its seal. Doing that twice changes nothing, so threads may race. */
static bool define(Thread *self, const PackageState *state, PackageSource *source) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(scratch);
    if (!read_manifest(self, source)) return false;
    const char *dotted = text_replace_all(arena_format(&scratch, "%s", state->name), '/', '.');
    Handle name = handle_new(self, string_from_utf8(self, dotted));
    Object *path = handle_get(name) ? platform_string_new(self, source->path) : NULL;
    if (!path) return false;
    is_defining = true;
    invoke(self, METHOD_CLASS_PATH_PACKAGES_DEFINE, loader_object(VM->app_loader), handle_get(name),
           source->manifest ? ref_decode(*source->manifest) : NULL, path, source->is_folder);
    is_defining = false;
    return !exception_is_pending(self);
}

static bool make_known(Thread *self, PackageState *state) {
    runtime_lock();
    state->is_known = true;
    PackageSource *source = state->waiting;
    runtime_unlock();
    if (!source) return true;
    if (!define(self, state, source)) return false;
    RUNTIME_LOCK_SCOPE();
    state->waiting = NULL;
    return true;
}

/* Returns whether there is nothing to do now. The caller holds the lock. */
static bool can_wait(PackageState *state, PackageSource *source) {
    VECTOR_FOR_EACH (earlier, &state->sources) {
        if (*earlier == source) return true;
    }
    if (!state->sources.count && (were_listed || state->was_asked_for)) VECTOR_PUSH_IN(&arena, &watched, state->name);
    if (state->sources.count || state->is_known || !VM->image) return false;
    state->waiting = source;
    VECTOR_PUSH_IN(&arena, &state->sources, source);
    return true;
}

bool packages_note_class(Thread *self, PackageSource *source, const char *descriptor) {
    size_t length = package_name_length(descriptor);
    if (length == 0) return true;
    runtime_lock();
    PackageState *state = state_of(descriptor + 1, length);
    bool is_done = can_wait(state, source);
    runtime_unlock();
    if (is_done) return true;
    if (!make_known(self, state) || !define(self, state, source)) return false;
    RUNTIME_LOCK_SCOPE();
    VECTOR_PUSH_IN(&arena, &state->sources, source);
    return true;
}

void packages_note_image(PackageSource *source, const char *name) {
    RUNTIME_LOCK_SCOPE();
    CHECK(can_wait(state_of(name, strlen(name)), source));
}

const Texts *packages_watched(void) {
    return &watched;
}

/* The methods of ClassLoader by which packages are seen */

typedef enum { PACKAGE_OF_CLASS, PACKAGE_BY_NAME, ALL_PACKAGES } View;

static bool needs_attention(const uint32_t *arguments) {
    return argument_object(arguments, 0) == loader_object(VM->app_loader) && !is_defining;
}

static Value call_real(Thread *self, View view) {
    return exception_is_pending(self) ? NO_VALUE : native_call_replaced(self, &VM->image->real_package_views[view]);
}

static bool show(Thread *self, const char *name, size_t length, View view) {
    runtime_lock();
    PackageState *state = state_of(name, length);
    state->was_asked_for |= view == PACKAGE_BY_NAME;
    runtime_unlock();
    return make_known(self, state);
}

NATIVE(package_of_class) {
    const char *descriptor = argument_object(arguments, 1) ? argument_class(arguments, 1)->descriptor : "";
    if (needs_attention(arguments) && *descriptor == 'L') {
        show(self, descriptor + 1, package_name_length(descriptor), PACKAGE_OF_CLASS);
    }
    return call_real(self, PACKAGE_OF_CLASS);
}

NATIVE(package_by_name) {
    SCOPED_ARENA(scratch);
    char *name = string_to_utf8(&scratch, argument_object(arguments, 1));
    if (name && module_packages_define(self, argument_object(arguments, 0), text_replace_all(name, '.', '/')) &&
        needs_attention(arguments)) {
        show(self, name, strlen(name), PACKAGE_BY_NAME);
    }
    return call_real(self, PACKAGE_BY_NAME);
}

NATIVE(all_packages) {
    if (!module_packages_define(self, argument_object(arguments, 0), NULL) || !needs_attention(arguments))
        return call_real(self, ALL_PACKAGES);
    SCOPED_ARENA(scratch);
    VECTOR(PackageState *) waiting = {0};
    runtime_lock();
    were_listed = true;
    HASH_TABLE_FOR_EACH (bucket, &states) {
        if (((PackageState *)bucket->entry)->waiting) VECTOR_PUSH_IN(&scratch, &waiting, bucket->entry);
    }
    runtime_unlock();
    VECTOR_FOR_EACH (state, &waiting) {
        if (!make_known(self, *state)) break;
    }
    return call_real(self, ALL_PACKAGES);
}

/* By View. No class has this name, since a VM that was booted from nothing defines each package at once. */
NATIVE_METHODS(view_rows) = {
    {"roe/Packages", "definePackage", "(Ljava/lang/Class;)Ljava/lang/Package;", package_of_class},
    {"roe/Packages", "getDefinedPackage", "(Ljava/lang/String;)Ljava/lang/Package;", package_by_name},
    {"roe/Packages", "packages", "()Ljava/util/stream/Stream;", all_packages},
};

bool packages_watch(Thread *self, Error *error) {
    VM->image->real_package_views = ARENA_ARRAY(&VM->image->arena, Method, COUNT_OF(view_rows));
    for (size_t view = 0; view < COUNT_OF(view_rows); view++) {
        const NativeMethod *row = &view_rows[view];
        Method *method = boot_method_named(self, "Ljava/lang/ClassLoader;", row->name, row->descriptor);
        if (!method) return exception_to_error(self, error);
        VM->image->real_package_views[view] = *method;
        native_bind_method(method, row);
    }
    return true;
}
