/* Gives sun.security.provider.KernelRandom to the generators that no app can reach. */
#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"

#include <stdlib.h>

#define KERNEL_RANDOM "sun/security/provider/KernelRandom"

static _Atomic bool has_put_off_providers;

/* The frames are getDefaultPRNG's, the constructor's, and its caller's. */
static bool is_for_private_use(const Thread *self) {
    enum { CALLER_DEPTH = 2 };
    static const char *const owners[] = {"Ljava/io/File$TempDirectory;", "Ljava/nio/file/TempFileHelper;",
                                         "Ljava/util/UUID$Holder;"};
    const char *caller = stack_class_descriptor_at(self, CALLER_DEPTH);
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        if (text_equals(caller, owners[i])) return true;
    }
    return false;
}

NATIVE(choose_generator) {
    if (!is_for_private_use(self)) return native_run_bytecode(self);
    Method *stand_in = boot_method_named(self, "L" KERNEL_RANDOM ";", "standIn", "()Ljava/security/SecureRandomSpi;");
    Value generator = stand_in ? invoke_method(self, stand_in) : NO_VALUE;
    if (exception_is_pending(self)) return NO_VALUE;
    if (!generator.as_ref) return native_run_bytecode(self);
    has_put_off_providers = true;
    Object *random = argument_object(arguments, 0);
    field_set(class_find_declared_field(object_class(random), "secureRandomSpi", NULL), random, generator);
    return NO_VALUE;
}

/* The usual generator would have read the settings by now, so that a change came too late for the providers. */
NATIVE(set_security_property) {
    if (has_put_off_providers) {
        Method *catch_up = boot_method_named(self, "L" KERNEL_RANDOM ";", "catchUp", "()V");
        if (catch_up) invoke_method(self, catch_up);
        if (exception_is_pending(self)) return NO_VALUE;
    }
    return native_run_bytecode(self);
}

NATIVE(next_bytes) {
    Object *bytes = argument_object(arguments, 1);
    if (!bytes) return value_int(throw_null_pointer(self));
    arc4random_buf(ARRAY_ELEMENTS(uint8_t, bytes), (size_t)array_length(bytes));
    return NO_VALUE;
}

NATIVE_METHODS(kernel_random_methods) = {
    {"java/security/SecureRandom", "getDefaultPRNG", NULL, choose_generator},
    {"java/security/Security", "setProperty", NULL, set_security_property},
    {KERNEL_RANDOM, "engineNextBytes", NULL, next_bytes},
};
