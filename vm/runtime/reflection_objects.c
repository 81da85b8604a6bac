#include "runtime/reflection_objects.h"

#include "runtime/class_details.h"
#include "runtime/class_loading.h"
#include "runtime/object.h"
#include "runtime/string.h"

/* The fields that Method and Constructor each declare for themselves. */
typedef struct {
    KnownClass kind;
    KnownField class, slot, parameter_types, exception_types, modifiers, signature, annotations, parameter_annotations;
} ExecutableFields;

#define EXECUTABLE_FIELDS(kind)                                                                  \
    {                                                                                            \
        CLASS_##kind, FIELD_##kind##_CLASS, FIELD_##kind##_SLOT, FIELD_##kind##_PARAMETER_TYPES, \
            FIELD_##kind##_EXCEPTION_TYPES, FIELD_##kind##_MODIFIERS, FIELD_##kind##_SIGNATURE,  \
            FIELD_##kind##_ANNOTATIONS, FIELD_##kind##_PARAMETER_ANNOTATIONS                     \
    }
static const ExecutableFields method_fields = EXECUTABLE_FIELDS(REFLECT_METHOD);
static const ExecutableFields constructor_fields = EXECUTABLE_FIELDS(REFLECT_CONSTRUCTOR);

Field *reflection_field_of(const Object *reflected) {
    const Class *class = class_of_mirror(object_get_object(reflected, FIELD_REFLECT_FIELD_CLASS));
    return &class->fields[OBJECT_FIELD(int32_t, reflected, FIELD_REFLECT_FIELD_SLOT)];
}

Method *reflection_method_of(const Object *reflected) {
    const ExecutableFields *fields =
        object_class(reflected) == known_class(CLASS_REFLECT_METHOD) ? &method_fields : &constructor_fields;
    const Class *class = class_of_mirror(object_get_object(reflected, fields->class));
    return &class->methods[OBJECT_FIELD(int32_t, reflected, fields->slot)];
}

bool method_is_constructor(const Method *method) {
    return strcmp(method->name, "<init>") == 0;
}

bool field_is_trusted_final(const Field *field) {
    return (field->access_flags & ACC_FINAL) &&
           (field_is_static(field) || field->class->is_hidden || class_is_record(field->class));
}

Object *reflection_class_array(Thread *self, Class *const *classes, size_t count) {
    Object *array = array_new_of(self, known_class(CLASS_CLASS), (int32_t)count);
    for (size_t i = 0; array && i < count; i++) array_set_object(array, (int32_t)i, class_mirror(classes[i]));
    return array;
}

/* `value` was just made, and is NULL if that threw. */
static bool set_made(Handle object, KnownField field, const Object *value) {
    if (value) object_set_object(handle_get(object), field, value);
    return value != NULL;
}

bool reflection_set_text(Thread *self, Handle object, KnownField field, const char *text) {
    return !text || set_made(object, field, string_intern_utf8(self, text));
}

bool reflection_set_bytes(Thread *self, Handle object, KnownField field, Bytes bytes) {
    return !bytes.bytes || set_made(object, field, array_from_bytes(self, bytes));
}

bool reflection_set_type(Thread *self, Handle object, KnownField field, const Class *referrer, const char *descriptor) {
    const Class *type = class_resolve_from(self, referrer, descriptor);
    return type && set_made(object, field, class_mirror(type));
}

static bool set_types(Thread *self, Handle object, KnownField field, const Class *referrer, DexClassList list) {
    SCOPED_ARENA(arena);
    Class **types = list.count ? ARENA_ARRAY(&arena, Class *, list.count) : NULL;
    for (uint32_t i = 0; i < list.count; i++) {
        types[i] = class_resolve_from(self, referrer, list.descriptors[i]);
        if (!types[i]) return false;
    }
    return set_made(object, field, reflection_class_array(self, types, list.count));
}

static bool set_parameter_types(Thread *self, Handle object, KnownField field, const Method *method) {
    const DexFile *dex = class_dex(method->class);
    DexTypeList parameters = dex_proto_parameters(dex, method_proto_index(method));
    const char *descriptors[parameters.count + 1];
    for (uint32_t i = 0; i < parameters.count; i++)
        descriptors[i] = dex_type_descriptor(dex, parameters.type_indexes[i]);
    return set_types(self, object, field, method->class, (DexClassList){descriptors, parameters.count});
}

Object *reflection_field_new(Thread *self, const Field *field) {
    HANDLE_SCOPE(self);
    Object *fresh = object_new(self, known_class(CLASS_REFLECT_FIELD));
    if (!fresh) return NULL;
    object_set_object(fresh, FIELD_REFLECT_FIELD_CLASS, class_mirror(field->class));
    OBJECT_FIELD(int32_t, fresh, FIELD_REFLECT_FIELD_SLOT) = (int32_t)(field - field->class->fields);
    OBJECT_FIELD(int32_t, fresh, FIELD_REFLECT_FIELD_MODIFIERS) = field->access_flags;
    OBJECT_FIELD(bool, fresh, FIELD_REFLECT_FIELD_TRUSTED_FINAL) = field_is_trusted_final(field);

    Handle object = handle_new(self, fresh);
    const DexMemberAttributes *attributes = field_attributes(field);
    bool is_filled = reflection_set_text(self, object, FIELD_REFLECT_FIELD_NAME, field->name) &&
                     reflection_set_type(self, object, FIELD_REFLECT_FIELD_TYPE, field->class, field->descriptor) &&
                     reflection_set_text(self, object, FIELD_REFLECT_FIELD_SIGNATURE, attributes->signature) &&
                     reflection_set_bytes(self, object, FIELD_REFLECT_FIELD_ANNOTATIONS, attributes->annotations);
    return is_filled ? handle_get(object) : NULL;
}

static bool fill_method_only_fields(Thread *self, Handle object, const Method *method) {
    const char *return_type = dex_proto_return_descriptor(class_dex(method->class), method_proto_index(method));
    return reflection_set_text(self, object, FIELD_REFLECT_METHOD_NAME, method->name) &&
           reflection_set_type(self, object, FIELD_REFLECT_METHOD_RETURN_TYPE, method->class, return_type) &&
           reflection_set_bytes(self, object, FIELD_REFLECT_METHOD_ANNOTATION_DEFAULT,
                                method_attributes(method)->annotation_default);
}

Object *reflection_method_new(Thread *self, const Method *method) {
    HANDLE_SCOPE(self);
    bool is_constructor = method_is_constructor(method);
    const ExecutableFields *fields = is_constructor ? &constructor_fields : &method_fields;
    Object *fresh = object_new(self, known_class(fields->kind));
    if (!fresh) return NULL;
    object_set_object(fresh, fields->class, class_mirror(method->class));
    OBJECT_FIELD(int32_t, fresh, fields->slot) = (int32_t)(method - method->class->methods);
    OBJECT_FIELD(uint32_t, fresh, fields->modifiers) = method_modifiers(method);

    Handle object = handle_new(self, fresh);
    const DexMemberAttributes *attributes = method_attributes(method);
    bool is_filled =
        set_parameter_types(self, object, fields->parameter_types, method) &&
        (is_constructor || fill_method_only_fields(self, object, method)) &&
        set_types(self, object, fields->exception_types, method->class, attributes->exceptions) &&
        reflection_set_text(self, object, fields->signature, attributes->signature) &&
        reflection_set_bytes(self, object, fields->annotations, attributes->annotations) &&
        reflection_set_bytes(self, object, fields->parameter_annotations, attributes->parameter_annotations);
    return is_filled ? handle_get(object) : NULL;
}
