/* The natives of jdk.internal.reflect.Reflection: who is calling, and what it may reach. */
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/resolve.h"
#include "runtime/stack.h"

NATIVE(get_caller_class) {
    /* Frame 0 is this native, and frame 1 the method that wants to know its caller. */
    uint32_t depth = 0;
    for (StackWalk walk = stack_walk_start(self); stack_walk_next(&walk); depth++) {
        if (depth == 1 && !walk.method->is_caller_sensitive)
            return value_int(throw_new(self, CLASS_INTERNAL_ERROR, "CallerSensitive annotation expected at frame 1"));
        if (depth > 1 && !method_only_forwards_calls(walk.method))
            return value_object(class_mirror(walk.method->class));
    }
    return NO_VALUE;
}

NATIVE(get_class_access_flags) {
    const Class *class = argument_class(arguments, 0);
    if (class_is_primitive(class)) return value_int(ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT);
    return value_int(class_is_array(class) ? 0 : (int32_t) class->access_flags);
}

NATIVE(are_nest_mates) {
    const Class *host = class_nest_host(self, argument_class(arguments, 0));
    return value_int(host && host == class_nest_host(self, argument_class(arguments, 1)));
}

#define REFLECTION "jdk/internal/reflect/Reflection"
NATIVE_METHODS(caller_natives) = {
    {REFLECTION, "getCallerClass", NULL, get_caller_class},
    {REFLECTION, "getClassAccessFlags", NULL, get_class_access_flags},
    {REFLECTION, "areNestMates", NULL, are_nest_mates},
};
