#include "libcore/boot/boot.h"

#include "libcore/native_libraries.h"
#include "libcore/reflect/accessors.h"
#include "libcore/system/properties.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <unistd.h>

static bool initialize_each(Thread *self, const KnownClass *classes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!class_initialize(self, known_class(classes[i]))) return false;
    }
    return true;
}

#define INITIALIZE(self, ...) \
    initialize_each(self, (KnownClass[]){__VA_ARGS__}, sizeof((KnownClass[]){__VA_ARGS__}) / sizeof(KnownClass))

static bool make_main_thread(Thread *self) {
    HANDLE_SCOPE(self);
    Handle name = handle_new(self, string_intern_utf8(self, "main"));
    if (!handle_get(name)) return false;
    Object *system_group = invoke_constructor(self, known_method(METHOD_THREAD_GROUP_NEW_SYSTEM));
    if (!system_group) return false;
    Method *new_child = known_method(METHOD_THREAD_GROUP_NEW_CHILD);
    Handle group = handle_new(self, invoke_constructor(self, new_child, NULL, system_group, handle_get(name)));
    if (!handle_get(group) || !thread_create_peer(self, name, group, false)) return false;
    VM->main_thread_group = *group.slot;
    VM->main_thread = self->peer;
    return true;
}

/* The class's initialiser writes zeros, so this comes after it. */
static bool describe_machine(Thread *self) {
    if (!INITIALIZE(self, CLASS_UNSAFE_CONSTANTS)) return false;
    Object *statics = class_mirror(known_class(CLASS_UNSAFE_CONSTANTS));
    OBJECT_FIELD(int32_t, statics, FIELD_UNSAFE_CONSTANTS_ADDRESS_SIZE) = sizeof(void *);
    OBJECT_FIELD(int32_t, statics, FIELD_UNSAFE_CONSTANTS_PAGE_SIZE) = PAGE_BYTES;
    OBJECT_FIELD(bool, statics, FIELD_UNSAFE_CONSTANTS_UNALIGNED_ACCESS) = true;
    return true;
}

static bool run_phase(Thread *self, KnownMethod phase) {
    invoke(self, phase);
    return !exception_is_pending(self);
}

static bool start_module_system(Thread *self) {
    /* It prints its own message, to standard output as on HotSpot. */
    if (invoke(self, METHOD_SYSTEM_INIT_PHASE_2, false, false).as_int != 0 && !exception_is_pending(self)) {
        _exit(EXIT_FAILURE);
    }
    return !exception_is_pending(self);
}

static bool start_class_library(Thread *self) {
    return INITIALIZE(self, CLASS_OBJECT, CLASS_STRING, CLASS_SYSTEM, CLASS_CLASS, CLASS_THREAD_GROUP) &&
           make_main_thread(self) && INITIALIZE(self, CLASS_MODULE) && describe_machine(self) &&
           INITIALIZE(self, CLASS_REFLECT_METHOD, CLASS_FINALIZER) && run_phase(self, METHOD_SYSTEM_INIT_PHASE_1) &&
           exception_preallocate(self) &&
           INITIALIZE(self, CLASS_NULL_POINTER_EXCEPTION, CLASS_CLASS_CAST_EXCEPTION, CLASS_ARRAY_STORE_EXCEPTION,
                      CLASS_ARITHMETIC_EXCEPTION, CLASS_ILLEGAL_MONITOR_STATE_EXCEPTION,
                      CLASS_ILLEGAL_ARGUMENT_EXCEPTION, CLASS_METHOD_HANDLE, CLASS_MEMBER_NAME,
                      CLASS_METHOD_HANDLE_NATIVES) &&
           accessors_prefer_native(self) && start_module_system(self) && run_phase(self, METHOD_SYSTEM_INIT_PHASE_3);
}

bool boot_from_nothing(Thread *self, const char *java_home, const JavaOptions *options, Error *error) {
    if (!vm_bootstrap(self, error) || !native_libraries_start(self, java_home, error)) return false;
    SCOPED_ARENA(arena);
    properties_set_for_boot(properties_compute(&arena, java_home, options));
    thread_hold_back_starts(true);
    if (start_class_library(self)) return true;
    exception_to_error(self, error);
    return error_prefix(error, "the class library failed to start");
}
