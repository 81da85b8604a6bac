/* The natives that list a class's fields, methods, constructors and record components, and a method's parameters.
 * All come in the order of their declaration. */
#include "runtime/class_details.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/string.h"

/* Makes one element of an array. May collect. */
typedef Object *ElementMaker(Thread *self, const void *context, uint32_t index);

static Value array_of_made(Thread *self, KnownClass element, size_t count, ElementMaker *make, const void *context) {
    HANDLE_SCOPE(self);
    Object *fresh = array_new_of(self, known_class(element), (int32_t)count);
    if (!fresh) return NO_VALUE;
    Handle array = handle_new(self, fresh);
    for (uint32_t i = 0; i < count; i++) {
        const Object *made = make(self, context, i);
        if (!made) return NO_VALUE;
        array_set_object(handle_get(array), (int32_t)i, made);
    }
    return value_object(handle_get(array));
}

typedef struct {
    uint32_t declaration_index;
    const Field *field; /* one of these two */
    const Method *method;
} Member;

typedef VECTOR(Member) Members;

static int compare_members(const void *left, const void *right) {
    const Member *first = left, *second = right;
    return (int)first->declaration_index - (int)second->declaration_index;
}

static bool method_is_of_kind(const Method *method, KnownClass kind) {
    if (method->name[0] != '<') return kind == CLASS_REFLECT_METHOD;
    return kind == CLASS_REFLECT_CONSTRUCTOR && method_is_constructor(method);
}

static Members select_members(Arena *arena, const Class *class, KnownClass kind, uint32_t required_flags) {
    Members members = {0};
    if (!class->unit) return members;
    DexClassNotes notes = dex_class_notes(class_dex(class), class->definition);
    for (uint32_t i = 0; i < class->field_count; i++) {
        Member member = {dex_notes_next_member(&notes).declaration_index, .field = &class->fields[i]};
        if (kind == CLASS_REFLECT_FIELD && (member.field->access_flags & required_flags) == required_flags)
            VECTOR_PUSH_IN(arena, &members, member);
    }
    for (uint32_t i = 0; i < class->method_count; i++) {
        Member member = {dex_notes_next_member(&notes).declaration_index, .method = &class->methods[i]};
        if (method_is_of_kind(member.method, kind) && (member.method->access_flags & required_flags) == required_flags)
            VECTOR_PUSH_IN(arena, &members, member);
    }
    if (members.count) qsort(members.items, members.count, sizeof(Member), compare_members);
    return members;
}

static Object *make_member(Thread *self, const void *context, uint32_t index) {
    const Member *member = (const Member *)context + index;
    return member->field ? reflection_field_new(self, member->field) : reflection_method_new(self, member->method);
}

/* The arguments are (Class this, boolean publicOnly). */
static Value declared_members(Thread *self, const uint32_t *arguments, KnownClass kind) {
    SCOPED_ARENA(arena);
    Class *class = argument_class(arguments, 0);
    if (!class_link(self, class)) return NO_VALUE;
    Members members = select_members(&arena, class, kind, argument_int(arguments, 1) ? ACC_PUBLIC : 0);
    return array_of_made(self, kind, members.count, make_member, members.items);
}

NATIVE(get_declared_fields) {
    return declared_members(self, arguments, CLASS_REFLECT_FIELD);
}

NATIVE(get_declared_methods) {
    return declared_members(self, arguments, CLASS_REFLECT_METHOD);
}

NATIVE(get_declared_constructors) {
    return declared_members(self, arguments, CLASS_REFLECT_CONSTRUCTOR);
}

static bool set_accessor(Thread *self, Handle object, const Class *class, const DexRecordComponent *component) {
    SCOPED_ARENA(arena);
    const Method *method =
        class_find_method(class, component->name, arena_format(&arena, "()%s", component->descriptor));
    if (!method) return true;
    const Object *accessor = reflection_method_new(self, method);
    object_set_object(handle_get(object), FIELD_RECORD_COMPONENT_ACCESSOR, accessor);
    return accessor != NULL;
}

static Object *make_record_component(Thread *self, const void *context, uint32_t index) {
    HANDLE_SCOPE(self);
    const Class *class = context;
    const DexRecordComponent *component = &class_reflection(class)->of_class.components[index];
    Object *fresh = object_new(self, known_class(CLASS_RECORD_COMPONENT));
    if (!fresh) return NULL;
    object_set_object(fresh, FIELD_RECORD_COMPONENT_CLASS, class_mirror(class));
    Handle object = handle_new(self, fresh);
    bool is_filled =
        reflection_set_text(self, object, FIELD_RECORD_COMPONENT_NAME, component->name) &&
        reflection_set_type(self, object, FIELD_RECORD_COMPONENT_TYPE, class, component->descriptor) &&
        set_accessor(self, object, class, component) &&
        reflection_set_text(self, object, FIELD_RECORD_COMPONENT_SIGNATURE, component->signature) &&
        reflection_set_bytes(self, object, FIELD_RECORD_COMPONENT_ANNOTATIONS, component->annotations) &&
        reflection_set_bytes(self, object, FIELD_RECORD_COMPONENT_TYPE_ANNOTATIONS, component->type_annotations);
    return is_filled ? handle_get(object) : NULL;
}

NATIVE(get_record_components) {
    const Class *class = argument_class(arguments, 0);
    const DexClassReflection *reflection = &class_reflection(class)->of_class;
    if (!reflection->is_record) return NO_VALUE;
    return array_of_made(self, CLASS_RECORD_COMPONENT, reflection->component_count, make_record_component, class);
}

static Object *make_parameter(Thread *self, const void *context, uint32_t index) {
    Handle executable = *(const Handle *)context;
    DexParameter parameter = method_attributes(reflection_method_of(handle_get(executable)))->parameters[index];
    Object *name = parameter.name ? string_intern_utf8(self, parameter.name) : NULL;
    if (parameter.name && !name) return NULL;
    return invoke_constructor(self, known_method(METHOD_PARAMETER_NEW), name, (int)parameter.access_flags,
                              handle_get(executable), (int)index);
}

NATIVE(get_parameters) {
    Handle executable = argument_handle(arguments, 0);
    const DexMemberAttributes *attributes = method_attributes(reflection_method_of(handle_get(executable)));
    if (!attributes->has_parameters) return NO_VALUE;
    return array_of_made(self, CLASS_PARAMETER, attributes->parameter_count, make_parameter, &executable);
}

/* It initialises the class, as the library's own version does by asking through JNI. */
NATIVE(has_static_initializer) {
    Class *class = argument_class(arguments, 0);
    return value_int(class_initialize(self, class) && class_find_declared_method(class, "<clinit>", "()V"));
}

#define CLASS "java/lang/Class"
NATIVE_METHODS(declared_member_natives) = {
    {CLASS, "getDeclaredFields0", NULL, get_declared_fields},
    {CLASS, "getDeclaredMethods0", NULL, get_declared_methods},
    {CLASS, "getDeclaredConstructors0", NULL, get_declared_constructors},
    {CLASS, "getRecordComponents0", NULL, get_record_components},
    {"java/lang/reflect/Executable", "getParameters0", NULL, get_parameters},
    {"java/io/ObjectStreamClass", "initNative", NULL, native_nothing},
    {"java/io/ObjectStreamClass", "hasStaticInitializer", NULL, has_static_initializer},
};
