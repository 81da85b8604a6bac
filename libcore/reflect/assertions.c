#include "libcore/reflect/assertions.h"

#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

static const JavaOptions no_options;
static const JavaOptions *configured = &no_options;

void assertions_configure(const JavaOptions *options) {
    configured = options;
}

/* How closely a rule names a class: 0 if it does not apply, and most for the class's own name. */
static size_t rule_closeness(const JavaAssertionRule *rule, const char *name) {
    if (!rule->is_package) return text_equals(rule->name, name) ? SIZE_MAX : 0;
    if (!*rule->name) return strchr(name, '.') ? 0 : 1;
    const char *rest = text_after(name, rule->name);
    return rest && *rest == '.' ? (size_t)(rest - name) : 0;
}

NATIVE(desired_assertion_status) {
    const Class *class = argument_class(arguments, 0);
    if (!class->unit) return value_int(false);
    bool enabled = class->loader == VM->boot_loader ? configured->system_assertions : configured->assertions;
    if (!configured->assertion_rules.count) return value_int(enabled);

    SCOPED_ARENA(arena);
    const char *name = class_name(&arena, class);
    size_t closest = 1;
    VECTOR_FOR_EACH (rule, &configured->assertion_rules) {
        size_t closeness = rule_closeness(rule, name);
        if (closeness < closest) continue;
        closest = closeness;
        enabled = rule->enabled;
    }
    return value_int(enabled);
}

/* Stores the rules of one kind as two parallel arrays. May collect. */
static bool store_rules(Thread *self, Handle directives, bool is_package, KnownField names_field,
                        KnownField enabled_field) {
    SCOPED_ARENA(arena);
    const char **names = ARENA_ARRAY(&arena, const char *, configured->assertion_rules.count);
    bool *enabled = ARENA_ARRAY(&arena, bool, configured->assertion_rules.count);
    size_t count = 0;
    VECTOR_FOR_EACH (rule, &configured->assertion_rules) {
        if (rule->is_package != is_package) continue;
        names[count] = rule->name;
        enabled[count++] = rule->enabled;
    }

    Object *array = string_array_from_utf8(self, names, count);
    if (!array) return false;
    object_set_object(handle_get(directives), names_field, array);
    array = array_new_of(self, primitive_class('Z'), (int32_t)count);
    if (!array) return false;
    if (count) memcpy(ARRAY_ELEMENTS(bool, array), enabled, count);
    object_set_object(handle_get(directives), enabled_field, array);
    return true;
}

NATIVE(retrieve_directives) {
    HANDLE_SCOPE(self);
    Object *fresh = object_new(self, known_class(CLASS_ASSERTION_DIRECTIVES));
    if (!fresh) return NO_VALUE;
    OBJECT_FIELD(bool, fresh, FIELD_ASSERTION_DIRECTIVES_DEFAULT) = configured->assertions;
    Handle directives = handle_new(self, fresh);
    bool is_filled = store_rules(self, directives, false, FIELD_ASSERTION_DIRECTIVES_CLASSES,
                                 FIELD_ASSERTION_DIRECTIVES_CLASS_ENABLED) &&
                     store_rules(self, directives, true, FIELD_ASSERTION_DIRECTIVES_PACKAGES,
                                 FIELD_ASSERTION_DIRECTIVES_PACKAGE_ENABLED);
    return is_filled ? value_object(handle_get(directives)) : NO_VALUE;
}

NATIVE_METHODS(assertion_natives) = {
    {"java/lang/Class", "desiredAssertionStatus0", NULL, desired_assertion_status},
    {"java/lang/ClassLoader", "retrieveDirectives", NULL, retrieve_directives},
};
