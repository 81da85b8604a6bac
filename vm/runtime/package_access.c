#include "runtime/package_access.h"

#include "base/texts.h"
#include "dex/descriptor.h"
#include "runtime/class.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/string.h"

typedef struct {
    const void *source; /* what stands for a protection domain */
    const Class *class;
} Admission;

/* Under the runtime lock. They are the process's own, and in no image. */
static Arena arena;
static HashTable admissions;

static Admission admission_of(const DexUnit *unit, const Class *class) {
    return (Admission){unit->origin ? (const void *)unit->origin : unit, class_element(class)};
}

static bool is_same_admission(const void *entry, const void *key) {
    return memcmp(entry, key, sizeof(Admission)) == 0;
}

static bool is_admitted(Admission admission) {
    return hash_table_find(&admissions, hash_bytes(&admission, sizeof admission), is_same_admission, &admission);
}

void package_access_admit(const DexUnit *unit, const Class *class) {
    Admission admission = admission_of(unit, class);
    if (unit->group->is_unloadable || is_admitted(admission)) return;
    hash_table_add(&admissions, &arena, hash_bytes(&admission, sizeof admission),
                   arena_copy(&arena, &admission, sizeof admission));
}

bool package_access_guards(const Class *class) {
    class = class_element(class);
    return class->is_from_jdk && !class_is_primitive(class) && class->package->module->name &&
           !text_after(class->descriptor, "Ljava/");
}

bool package_access_needs_check(const Loader *loader, const Class *class) {
    return loader == VM->app_loader && package_access_guards(class) &&
           object_get_object(class_mirror(known_class(CLASS_SYSTEM)), FIELD_SYSTEM_SECURITY_MANAGER);
}

static bool ask_loader(Thread *self, const Class *class) {
    SCOPED_ARENA(scratch);
    Object *name = string_from_utf8(self, descriptor_to_class_name(&scratch, class_element(class)->descriptor));
    if (name) invoke_virtual(self, METHOD_CLASS_LOADER_LOAD_CLASS, loader_object(VM->app_loader), name);
    return !exception_is_pending(self);
}

bool package_access_check(Thread *self, const Loader *loader, const Class *referrer, const Class *class) {
    if (loader != VM->app_loader || !package_access_guards(class)) return true;
    if (!referrer) return !package_access_needs_check(loader, class) || ask_loader(self, class);
    runtime_lock();
    bool is_known = is_admitted(admission_of(referrer->unit, class));
    runtime_unlock();
    if (is_known) return true;
    if (package_access_needs_check(loader, class) && !ask_loader(self, class)) return false;
    RUNTIME_LOCK_SCOPE();
    package_access_admit(referrer->unit, class);
    return true;
}
