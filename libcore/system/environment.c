#include "libcore/system/environment.h"

#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

#define ENVIRONMENT "java/lang/ProcessEnvironment"

void (*environment_on_missing)(const char *name);

/* System.getenv(name) and System.getenv().get(name) both come here. */
NATIVE(get_variable) {
    Method *to_key = boot_method_named(self, "L" ENVIRONMENT "$Variable;", "valueOfQueryOnly",
                                       "(Ljava/lang/Object;)L" ENVIRONMENT "$Variable;");
    if (!to_key) return NO_VALUE;
    Method *find = boot_method_named(self, "Ljava/util/HashMap;", "get", "(Ljava/lang/Object;)Ljava/lang/Object;");
    if (!find) return NO_VALUE;
    Object *key = value_as_object(invoke_method(self, to_key, argument_object(arguments, 1)));
    if (exception_is_pending(self)) return NO_VALUE;
    const Object *environment = argument_object(arguments, 0);
    Object *map = value_as_object(
        field_get(class_find_declared_field(object_class(environment), "m", "Ljava/util/Map;"), environment));
    const Object *value = value_as_object(invoke_method(self, find, map, key));
    if (exception_is_pending(self)) return NO_VALUE;
    if (value) return field_get(class_find_field(object_class(value), "str", "Ljava/lang/String;"), value);
    if (environment_on_missing) {
        SCOPED_ARENA(arena);
        const char *name = string_to_utf8(&arena, argument_object(arguments, 1));
        thread_leave_vm(self);
        environment_on_missing(name);
        thread_enter_vm(self);
    }
    return NO_VALUE;
}

NATIVE_METHODS(environment_methods) = {{ENVIRONMENT "$StringEnvironment", "get", NULL, get_variable}};
