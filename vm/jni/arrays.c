/* JNI's functions on arrays and direct buffers. */
#include "jni/environment.h"

#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"

static jsize get_array_length(JNIEnv *env, jarray array) {
    JNI_ENTER_LEAF(env);
    return array_length(jni_decode(array));
}

/* Arrays of references */

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial) {
    JNI_ENTER(env);
    Object *array = array_new_of(self, jni_decode_class(component), length);
    const Object *element = jni_decode(initial);
    for (jsize i = 0; array && element && i < length; i++) array_set_object(array, i, element);
    return jni_local_new(self, array);
}

static bool check_index(Thread *self, const Object *array, jsize index) {
    return jni_region_fits(index, 1, array_length(array)) ||
           throw_index_out_of_bounds(self, index, array_length(array));
}

static jobject get_object_element(JNIEnv *env, jobjectArray reference, jsize index) {
    JNI_ENTER(env);
    const Object *array = jni_decode(reference);
    return check_index(self, array, index) ? jni_local_new(self, array_get_object(array, index)) : NULL;
}

static void throw_array_store(Thread *self, const Class *array_class, jsize index, const Class *stored) {
    SCOPED_ARENA(arena);
    const char *place = arena_format(&arena, "%s[%d]", class_name(&arena, class_element(array_class)), index);
    for (const Class *class = array_class->component; class_is_array(class); class = class->component) {
        place = arena_format(&arena, "%s[]", place);
    }
    throw_new(self, CLASS_ARRAY_STORE_EXCEPTION, "type mismatch: can not store %s to %s", class_name(&arena, stored),
              place);
}

static void set_object_element(JNIEnv *env, jobjectArray reference, jsize index, jobject value) {
    JNI_ENTER(env);
    Object *array = jni_decode(reference);
    if (!check_index(self, array, index)) return;
    const Object *element = jni_decode(value);
    if (!element || object_is_instance(element, object_class(array)->component)) {
        array_set_object(array, index, element);
    } else {
        throw_array_store(self, object_class(array), index, object_class(element));
    }
}

/* Arrays of primitives. The array's own class gives the size of an element. */

static size_t elements_bytes(const Object *array, jsize count) {
    return (size_t)count << object_layout(array)->element_shift;
}

static jarray new_primitive_array(JNIEnv *env, char type, jsize length) {
    JNI_ENTER(env);
    return jni_local_new(self, array_new_of(self, primitive_class(type), length));
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy) {
    JNI_ENTER(env);
    const Object *array = jni_decode(reference);
    size_t size_bytes = elements_bytes(array, array_length(array));
    if (is_copy) *is_copy = size_bytes > 0;
    void *copy = malloc(MAX(size_bytes, 1));
    if (copy) return memcpy(copy, ARRAY_ELEMENTS(uint8_t, array), size_bytes);
    throw_without_message(self, CLASS_OUT_OF_MEMORY_ERROR);
    return NULL;
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode) {
    JNI_ENTER_LEAF(env);
    Object *array = jni_decode(reference);
    if (mode != JNI_ABORT) memcpy(ARRAY_ELEMENTS(uint8_t, array), copy, elements_bytes(array, array_length(array)));
    if (mode != JNI_COMMIT) free(copy);
}

static void copy_region(JNIEnv *env, jarray reference, jsize start, jsize count, void *buffer, bool into_array) {
    JNI_ENTER(env);
    const Object *array = jni_decode(reference);
    if (count < 0) {
        throw_new(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Length %d is negative", count);
    } else if (!jni_region_fits(start, count, array_length(array))) {
        throw_new(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Array region %d..%ld out of bounds for length %d",
                  start, (long)start + count, array_length(array));
    } else if (count) {
        void *region = ARRAY_ELEMENTS(uint8_t, array) + elements_bytes(array, start);
        memmove(into_array ? region : buffer, into_array ? buffer : region, elements_bytes(array, count));
    }
}

#define DEFINE_ARRAY_FUNCTIONS(Name, Type, member, type)                                                       \
    static jarray new_##Type##_array(JNIEnv *env, jsize length) {                                              \
        return new_primitive_array(env, type, length);                                                         \
    }                                                                                                          \
    static Type *get_##Type##_elements(JNIEnv *env, jarray array, jboolean *is_copy) {                         \
        return get_elements(env, array, is_copy);                                                              \
    }                                                                                                          \
    static void release_##Type##_elements(JNIEnv *env, jarray array, Type *copy, jint mode) {                  \
        release_elements(env, array, copy, mode);                                                              \
    }                                                                                                          \
    static void get_##Type##_region(JNIEnv *env, jarray array, jsize start, jsize count, Type *buffer) {       \
        copy_region(env, array, start, count, buffer, false);                                                  \
    }                                                                                                          \
    static void set_##Type##_region(JNIEnv *env, jarray array, jsize start, jsize count, const Type *buffer) { \
        copy_region(env, array, start, count, (void *)buffer, true);                                           \
    }
JNI_PRIMITIVE_TYPES(DEFINE_ARRAY_FUNCTIONS)

static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    JNI_ENTER_LEAF(env);
    if (is_copy) *is_copy = false;
    self->critical_depth++;
    return ARRAY_ELEMENTS(uint8_t, jni_decode(array));
}

static void release_critical(JNIEnv *env, jarray array, void *elements, jint mode) {
    (void)array, (void)elements, (void)mode;
    JNI_ENTER_LEAF(env);
    if (self->critical_depth) self->critical_depth--;
}

/* Direct buffers */

Object *jni_direct_buffer_new(Thread *self, const void *address, int64_t capacity) {
    return invoke_constructor(self, known_method(METHOD_DIRECT_BYTE_BUFFER_NEW), (int64_t)address, (int32_t)capacity);
}

static jobject new_direct_buffer(JNIEnv *env, void *address, jlong capacity) {
    JNI_ENTER(env);
    return jni_local_new(self, jni_direct_buffer_new(self, address, capacity));
}

static bool is_direct_buffer(jobject buffer) {
    return object_is_instance(jni_decode(buffer), known_class(CLASS_DIRECT_BUFFER));
}

static void *get_direct_buffer_address(JNIEnv *env, jobject buffer) {
    JNI_ENTER_LEAF(env);
    return is_direct_buffer(buffer) ? OBJECT_FIELD(void *, jni_decode(buffer), FIELD_NIO_BUFFER_ADDRESS) : NULL;
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject buffer) {
    JNI_ENTER_LEAF(env);
    return is_direct_buffer(buffer) ? OBJECT_FIELD(int32_t, jni_decode(buffer), FIELD_NIO_BUFFER_CAPACITY) : -1;
}

void jni_add_array_functions(JniFunctions *table) {
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_element;
    table->SetObjectArrayElement = set_object_element;
#define ADD_ARRAY_FUNCTIONS(Name, Type, member, type)                \
    table->New##Name##Array = new_##Type##_array;                    \
    table->Get##Name##ArrayElements = get_##Type##_elements;         \
    table->Release##Name##ArrayElements = release_##Type##_elements; \
    table->Get##Name##ArrayRegion = get_##Type##_region;             \
    table->Set##Name##ArrayRegion = set_##Type##_region;
    JNI_PRIMITIVE_TYPES(ADD_ARRAY_FUNCTIONS)
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    table->NewDirectByteBuffer = new_direct_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
}
