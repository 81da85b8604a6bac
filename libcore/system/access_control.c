/* What AccessController and SecurityManager read from the stack. */
#include "base/texts.h"
#include "libcore/reflect/protection_domain.h"
#include "libcore/system/handles.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"

/* executePrivileged(action, context, caller) keeps its last two arguments alive for this. */
static bool is_privileged_frame(const Method *method) {
    return method->class == known_class(CLASS_ACCESS_CONTROLLER) && text_equals(method->name, "executePrivileged");
}

/* The domains from here to the nearest doPrivileged. Null stands for privileged system code with no context. */
NATIVE(stack_context) {
    enum { CONTEXT = 1, CALLER = 2 };
    if (protection_domain_is_being_made()) return NO_VALUE;
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handles domains = {0};
    bool is_privileged = false;
    Handle privileged_context = handle_new(self, NULL);
    for (StackWalk walk = stack_walk_start(self); !is_privileged && stack_walk_next(&walk);) {
        Class *class = walk.method->class;
        is_privileged = is_privileged_frame(walk.method);
        if (is_privileged) {
            handle_set(privileged_context, ref_decode(stack_walk_argument(&walk, CONTEXT)));
            const Object *caller = ref_decode(stack_walk_argument(&walk, CALLER));
            if (caller) class = class_of_mirror(caller);
        }
        Object *domain = class_protection_domain(self, class);
        if (exception_is_pending(self)) return NO_VALUE;
        if (domain && (!domains.count || domain != handle_get(domains.items[domains.count - 1]))) {
            handles_add(self, &arena, &domains, domain);
        }
    }
    if (!domains.count && is_privileged && !handle_get(privileged_context)) return NO_VALUE;

    Handle array =
        handle_new(self, domains.count ? handles_to_array(self, known_class(CLASS_ACCESS_DOMAIN), &domains) : NULL);
    Object *context = exception_is_pending(self) ? NULL : object_new(self, known_class(CLASS_ACCESS_CONTEXT));
    if (!context) return NO_VALUE;
    object_set_object(context, FIELD_ACCESS_CONTEXT_DOMAINS, handle_get(array));
    object_set_object(context, FIELD_ACCESS_CONTEXT_PRIVILEGED_CONTEXT, handle_get(privileged_context));
    OBJECT_FIELD(bool, context, FIELD_ACCESS_CONTEXT_IS_PRIVILEGED) = is_privileged;
    OBJECT_FIELD(bool, context, FIELD_ACCESS_CONTEXT_IS_AUTHORIZED) = true;
    return value_object(context);
}

NATIVE(inherited_context) {
    return value_object(object_get_object(ref_decode_nonnull(self->peer), FIELD_THREAD_INHERITED_CONTEXT));
}

NATIVE(protection_domain) {
    return arguments[0] ? value_object(class_protection_domain(self, argument_class(arguments, 0))) : NO_VALUE;
}

NATIVE(class_context) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handles classes = {0};
    for (StackWalk walk = stack_walk_start(self); stack_walk_next(&walk);) {
        if (walk.method->access_flags & ACC_NATIVE || method_only_forwards_calls(walk.method)) continue;
        handles_add(self, &arena, &classes, class_mirror(walk.method->class));
    }
    return value_object(handles_to_array(self, known_class(CLASS_CLASS), &classes));
}

NATIVE_METHODS(access_control_natives) = {
    {"java/security/AccessController", "getStackAccessControlContext", NULL, stack_context},
    {"java/security/AccessController", "getInheritedAccessControlContext", NULL, inherited_context},
    {"java/security/AccessController", "getProtectionDomain", NULL, protection_domain},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", NULL, native_nothing},
    {"java/lang/SecurityManager", "getClassContext", NULL, class_context},
};
