/* Annotations as the class library parses them: the class file's bytes, and the constant-pool entries that they index.
 * The rest of a constant pool does not survive translation. */
#include "runtime/class_details.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/string.h"

static Value bytes_or_null(Thread *self, Bytes bytes) {
    return bytes.bytes ? value_object(array_from_bytes(self, bytes)) : NO_VALUE;
}

NATIVE(get_class_annotations) {
    return bytes_or_null(self, class_reflection(argument_class(arguments, 0))->of_class.annotations);
}

NATIVE(get_class_type_annotations) {
    return bytes_or_null(self, class_reflection(argument_class(arguments, 0))->of_class.type_annotations);
}

NATIVE(get_method_type_annotations) {
    return bytes_or_null(self,
                         method_attributes(reflection_method_of(argument_object(arguments, 0)))->type_annotations);
}

NATIVE(get_field_type_annotations) {
    return bytes_or_null(self, field_attributes(reflection_field_of(argument_object(arguments, 0)))->type_annotations);
}

NATIVE(get_constant_pool) {
    if (!argument_class(arguments, 0)->unit) return NO_VALUE;
    Object *pool = object_new(self, known_class(CLASS_CONSTANT_POOL));
    if (pool) object_set_object(pool, FIELD_CONSTANT_POOL_OWNER, argument_object(arguments, 0));
    return value_object(pool);
}

/* The arguments are (ConstantPool this, Class owner, int index). */
static Value pool_value(Thread *self, const uint32_t *arguments, DexValueKind kind) {
    const DexPoolEntry *entry =
        dex_reflection_find_pool_entry(class_reflection(argument_class(arguments, 1)), arguments[2]);
    if (!entry || entry->kind != kind) {
        throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION,
                  entry ? "Wrong type at constant pool index" : "Constant pool index out of bounds");
        return NO_VALUE;
    }
    return kind == DEX_VALUE_STRING ? value_object(string_from_utf8(self, entry->text)) : (Value){.bits = entry->bits};
}

NATIVE(get_utf8_at) {
    return pool_value(self, arguments, DEX_VALUE_STRING);
}

NATIVE(get_int_at) {
    return pool_value(self, arguments, DEX_VALUE_INT);
}

NATIVE(get_long_at) {
    return pool_value(self, arguments, DEX_VALUE_LONG);
}

NATIVE(get_float_at) {
    return pool_value(self, arguments, DEX_VALUE_FLOAT);
}

NATIVE(get_double_at) {
    return pool_value(self, arguments, DEX_VALUE_DOUBLE);
}

NATIVE(refuse_pool_query) {
    throw_new(self, CLASS_UNSUPPORTED_OPERATION_EXCEPTION,
              "roe keeps only the constant-pool entries that annotations use");
    return NO_VALUE;
}

#define CLASS "java/lang/Class"
#define POOL "jdk/internal/reflect/ConstantPool"
NATIVE_METHODS(annotation_natives) = {
    {CLASS, "getRawAnnotations", NULL, get_class_annotations},
    {CLASS, "getRawTypeAnnotations", NULL, get_class_type_annotations},
    {CLASS, "getConstantPool", NULL, get_constant_pool},
    {"java/lang/reflect/Executable", "getTypeAnnotationBytes0", NULL, get_method_type_annotations},
    {"java/lang/reflect/Field", "getTypeAnnotationBytes0", NULL, get_field_type_annotations},
    {POOL, "getUTF8At0", NULL, get_utf8_at},
    {POOL, "getIntAt0", NULL, get_int_at},
    {POOL, "getLongAt0", NULL, get_long_at},
    {POOL, "getFloatAt0", NULL, get_float_at},
    {POOL, "getDoubleAt0", NULL, get_double_at},
    {POOL, "getSize0", NULL, refuse_pool_query},
    {POOL, "getTagAt0", NULL, refuse_pool_query},
    {POOL, "getStringAt0", NULL, refuse_pool_query},
    {POOL, "getClassAt0", NULL, refuse_pool_query},
    {POOL, "getClassAtIfLoaded0", NULL, refuse_pool_query},
    {POOL, "getClassRefIndexAt0", NULL, refuse_pool_query},
    {POOL, "getMethodAt0", NULL, refuse_pool_query},
    {POOL, "getMethodAtIfLoaded0", NULL, refuse_pool_query},
    {POOL, "getFieldAt0", NULL, refuse_pool_query},
    {POOL, "getFieldAtIfLoaded0", NULL, refuse_pool_query},
    {POOL, "getMemberRefInfoAt0", NULL, refuse_pool_query},
    {POOL, "getNameAndTypeRefIndexAt0", NULL, refuse_pool_query},
    {POOL, "getNameAndTypeRefInfoAt0", NULL, refuse_pool_query},
};
