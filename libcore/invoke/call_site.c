/* The natives of CallSite, and of MethodHandle when it is reached by reflection or JNI. */
#include "runtime/code/assumptions.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"

NATIVE(set_target) {
    assumptions_note_new_target(self, object_class(argument_object(arguments, 0)));
    object_set_object(argument_object(arguments, 0), FIELD_CALL_SITE_TARGET, argument_object(arguments, 1));
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return NO_VALUE;
}

NATIVE(refuse_invoke) {
    throw_new(self, CLASS_UNSUPPORTED_OPERATION_EXCEPTION, "MethodHandle.invoke cannot be invoked reflectively");
    return NO_VALUE;
}

NATIVE(refuse_invoke_exact) {
    throw_new(self, CLASS_UNSUPPORTED_OPERATION_EXCEPTION, "MethodHandle.invokeExact cannot be invoked reflectively");
    return NO_VALUE;
}

#define NATIVES "java/lang/invoke/MethodHandleNatives"
NATIVE_METHODS(call_site_natives) = {
    {NATIVES, "setCallSiteTargetNormal", NULL, set_target},
    {NATIVES, "setCallSiteTargetVolatile", NULL, set_target},
    /* A context is where a VM notes code that assumes a site's target. Here that goes by the site's class, and making a
     * context would register a cleaner, with its thread, in every app that has a lambda. */
    {NATIVES "$CallSiteContext", "make", NULL, native_nothing},
    {"java/lang/invoke/MethodHandle", "invoke", NULL, refuse_invoke},
    {"java/lang/invoke/MethodHandle", "invokeExact", NULL, refuse_invoke_exact},
};
