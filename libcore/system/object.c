/* The natives of Object and String. */
#include "runtime/object.h"
#include "libcore/system/clock.h"
#include "runtime/exception.h"
#include "runtime/monitor.h"
#include "runtime/natives.h"
#include "runtime/string.h"

#include <endian.h>

NATIVE(get_class) {
    return (Value){.bits = object_layout(ref_decode_nonnull(arguments[0]))->mirror};
}

NATIVE(identity_hash) {
    Object *object = argument_object(arguments, 0);
    return value_int(object ? object_identity_hash(self, object) : 0);
}

NATIVE(clone_object) {
    const Class *class = object_class(argument_object(arguments, 0));
    if (!class_is_array(class) && !class_find_interface(class, known_class(CLASS_CLONEABLE))) {
        SCOPED_ARENA(arena);
        throw_new(self, CLASS_CLONE_NOT_SUPPORTED_EXCEPTION, "%s", class_name(&arena, class));
        return NO_VALUE;
    }
    return value_object(object_clone(self, argument_handle(arguments, 0)));
}

NATIVE(notify_one) {
    return value_int(monitor_notify(self, argument_object(arguments, 0), false));
}

NATIVE(notify_all) {
    return value_int(monitor_notify(self, argument_object(arguments, 0), true));
}

NATIVE(wait_on) {
    int64_t timeout_ms = argument_long(arguments, 1);
    if (timeout_ms < 0)
        return value_int(throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative"));
    int64_t duration_ns = timeout_ms ? duration_ns_of_ms(timeout_ms) : FOREVER;
    return value_int(monitor_wait(self, argument_object(arguments, 0), duration_ns));
}

NATIVE(intern) {
    return value_object(string_intern(argument_object(arguments, 0)));
}

NATIVE(is_big_endian) {
    return value_int(BYTE_ORDER == BIG_ENDIAN);
}

NATIVE_METHODS(object_natives) = {
    {"java/lang/Object", "getClass", NULL, get_class},
    {"java/lang/Object", "hashCode", NULL, identity_hash},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/Object", "notify", NULL, notify_one},
    {"java/lang/Object", "notifyAll", NULL, notify_all},
    {"java/lang/Object", "wait", "(J)V", wait_on},
    {"java/lang/System", "identityHashCode", NULL, identity_hash},
    {"java/lang/String", "intern", NULL, intern},
    {"java/lang/StringUTF16", "isBigEndian", NULL, is_big_endian},
};
