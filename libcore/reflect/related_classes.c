/* The natives of java.lang.Class that lead to other classes: inner and enclosing ones, nests and permitted subclasses.
 */
#include "base/texts.h"
#include "runtime/class_details.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/resolve.h"
#include "runtime/string.h"

typedef VECTOR(Class *) Classes;
typedef enum { MISSING_THROWS, MISSING_IS_SKIPPED } MissingClassRule;

/* Appends the classes, which `referrer` keeps alive. May collect. */
static bool resolve_list(Thread *self, const Class *referrer, DexClassList list, MissingClassRule rule, Arena *arena,
                         Classes *classes) {
    for (uint32_t i = 0; i < list.count; i++) {
        Class *class = class_resolve_from(self, referrer, list.descriptors[i]);
        if (class) {
            VECTOR_PUSH_IN(arena, classes, class);
        } else if (rule == MISSING_THROWS || exception_is(self, CLASS_VIRTUAL_MACHINE_ERROR)) {
            return false;
        } else {
            exception_take(self);
        }
    }
    return true;
}

static Value list_as_array(Thread *self, const Class *referrer, DexClassList list, MissingClassRule rule) {
    SCOPED_ARENA(arena);
    Classes classes = {0};
    if (!resolve_list(self, referrer, list, rule, &arena, &classes)) return NO_VALUE;
    return value_object(reflection_class_array(self, classes.items, classes.count));
}

NATIVE(get_declared_classes) {
    const Class *class = argument_class(arguments, 0);
    return list_as_array(self, class, class_attributes(class)->member_classes, MISSING_THROWS);
}

NATIVE(get_permitted_subclasses) {
    const Class *class = argument_class(arguments, 0);
    const DexClassAttributes *attributes = class_attributes(class);
    return attributes->is_sealed ? list_as_array(self, class, attributes->permitted_subclasses, MISSING_IS_SKIPPED)
                                 : NO_VALUE;
}

static bool check_has_member(Thread *self, const Class *outer, const Class *inner) {
    DexClassList members = class_attributes(outer)->member_classes;
    for (uint32_t i = 0; i < members.count; i++) {
        if (!text_equals(members.descriptors[i], inner->descriptor)) continue;
        const Class *member = class_resolve_from(self, outer, inner->descriptor);
        if (!member || member == inner) return member != NULL;
    }
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s and %s disagree on InnerClasses attribute",
                     class_name(&arena, outer), class_name(&arena, inner));
}

NATIVE(get_declaring_class) {
    const Class *class = argument_class(arguments, 0);
    const char *descriptor = class_attributes(class)->declaring_class;
    const Class *outer = descriptor ? class_resolve_from(self, class, descriptor) : NULL;
    return outer && check_has_member(self, outer, class) ? value_object(class_mirror(outer)) : NO_VALUE;
}

NATIVE(get_simple_binary_name) {
    const char *name = class_attributes(argument_class(arguments, 0))->inner_name;
    return name ? value_object(string_intern_utf8(self, name)) : NO_VALUE;
}

/* Returns {Class enclosing, String name, String descriptor}, or null. */
NATIVE(get_enclosing_method) {
    HANDLE_SCOPE(self);
    const Class *class = argument_class(arguments, 0);
    const DexClassAttributes *attributes = class_attributes(class);
    if (!attributes->enclosing_class) return NO_VALUE;
    const Class *enclosing = class_resolve_from(self, class, attributes->enclosing_class);
    Object *fresh = enclosing ? array_new_of(self, known_class(CLASS_OBJECT), 3) : NULL;
    if (!fresh) return NO_VALUE;
    array_set_object(fresh, 0, class_mirror(enclosing));

    Handle result = handle_new(self, fresh);
    const char *texts[] = {attributes->enclosing_method_name, attributes->enclosing_method_descriptor};
    for (size_t i = 0; i < COUNT_OF(texts) && texts[i]; i++) {
        const Object *string = string_intern_utf8(self, texts[i]);
        if (!string) return NO_VALUE;
        array_set_object(handle_get(result), (int32_t)i + 1, string);
    }
    return value_object(handle_get(result));
}

NATIVE(get_nest_host) {
    const Class *host = class_nest_host(self, argument_class(arguments, 0));
    return host ? value_object(class_mirror(host)) : NO_VALUE;
}

NATIVE(get_nest_members) {
    SCOPED_ARENA(arena);
    Class *host = class_nest_host(self, argument_class(arguments, 0));
    if (!host) return NO_VALUE;
    Classes nest = {0};
    VECTOR_PUSH_IN(&arena, &nest, host);
    /* A hidden class's static nest attributes are ignored. */
    DexClassList claimed = host->is_hidden ? (DexClassList){0} : class_attributes(host)->nest_members;
    if (!resolve_list(self, host, claimed, MISSING_IS_SKIPPED, &arena, &nest)) return NO_VALUE;

    size_t count = 0;
    VECTOR_FOR_EACH (member, &nest) {
        const Class *its_host = class_nest_host(self, *member);
        if (!its_host) return NO_VALUE;
        if (its_host == host) nest.items[count++] = *member;
    }
    return value_object(reflection_class_array(self, nest.items, count));
}

#define CLASS "java/lang/Class"
NATIVE_METHODS(related_class_natives) = {
    {CLASS, "getDeclaredClasses0", NULL, get_declared_classes},
    {CLASS, "getPermittedSubclasses0", NULL, get_permitted_subclasses},
    {CLASS, "getDeclaringClass0", NULL, get_declaring_class},
    {CLASS, "getSimpleBinaryName0", NULL, get_simple_binary_name},
    {CLASS, "getEnclosingMethod0", NULL, get_enclosing_method},
    {CLASS, "getNestHost0", NULL, get_nest_host},
    {CLASS, "getNestMembers0", NULL, get_nest_members},
};
