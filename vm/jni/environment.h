/* What the functions of the JNI table have in common. A JNIEnv * is a Thread *, a jfieldID a Field * and a jmethodID a
 * Method *. Native code runs outside the VM, except in a critical region: there the thread stays runnable, so that
 * no collection can move the array. */
#pragma once

#include "jni/references.h"

typedef struct JNINativeInterface_ JniFunctions;

JniFunctions *jni_functions(void);
JavaVM *jni_java_vm(void);
bool jni_version_is_supported(jint version);

/* DestroyJavaVM, once JNI_CreateJavaVM has made the VM. */
extern jint (*jni_destroy_vm)(void);
extern bool jni_vm_is_destroyed;

/* Each part of the table fills in its own entries. */
void jni_add_array_functions(JniFunctions *table);
void jni_add_binding_functions(JniFunctions *table);
void jni_add_call_functions(JniFunctions *table);
void jni_add_class_functions(JniFunctions *table);
void jni_add_exception_functions(JniFunctions *table);
void jni_add_field_functions(JniFunctions *table);
void jni_add_reference_functions(JniFunctions *table);
void jni_add_string_functions(JniFunctions *table);
void jni_add_thread_functions(JniFunctions *table);

typedef struct {
    Thread *self;
    jobject set_aside; /* the exception that was pending on entry */
} JniScope;

JniScope jni_scope_begin(JNIEnv *env, bool sets_exception_aside);
void jni_scope_end(const JniScope *scope);

#define JNI_SCOPE(env, sets_exception_aside)                                                \
    CLEANUP(jni_scope_end) JniScope jni_scope = jni_scope_begin(env, sets_exception_aside); \
    __attribute__((unused)) Thread *const self = jni_scope.self

/* Declares `self`, runnable until the block ends. Careless native code calls with an exception pending, so that is
 * set aside, and is pending again afterwards unless a new one is. */
#define JNI_ENTER(env) JNI_SCOPE(env, true)
/* The same, for a function that runs no Java or that deals with the pending exception itself. */
#define JNI_ENTER_LEAF(env) JNI_SCOPE(env, false)

/* X(the name in function names, the C type, its member of jvalue, the descriptor) */
#define JNI_PRIMITIVE_TYPES(X)   \
    X(Boolean, jboolean, z, 'Z') \
    X(Byte, jbyte, b, 'B')       \
    X(Char, jchar, c, 'C')       \
    X(Short, jshort, s, 'S')     \
    X(Int, jint, i, 'I')         \
    X(Long, jlong, j, 'J')       \
    X(Float, jfloat, f, 'F')     \
    X(Double, jdouble, d, 'D')
#define JNI_VALUE_TYPES(X) JNI_PRIMITIVE_TYPES(X) X(Object, jobject, l, 'L')

/* `type` is the first character of a descriptor. */
static inline Value jni_import_value(char type, jvalue value) {
    switch (type) {
    case 'V': return NO_VALUE;
    case 'Z': return value_int(value.z != 0);
    case 'B': return value_int(value.b);
    case 'C': return value_int(value.c);
    case 'S': return value_int(value.s);
    case 'I':
    case 'F': return value_int(value.i);
    case 'J':
    case 'D': return value_long(value.j);
    default: return value_object(jni_decode(value.l));
    }
}

/* Both unions keep a narrow value in their first bytes. A reference becomes a new local. */
static inline jvalue jni_export_value(Thread *self, char type, Value value) {
    if (type_is_reference(type)) return (jvalue){.l = jni_local_new(self, value_as_object(value))};
    return (jvalue){.j = value.as_long};
}

/* Takes a value for each parameter of the method. */
void jni_read_arguments(jmethodID id, va_list list, jvalue *arguments);
/* A direct ByteBuffer over native memory. May collect. */
MUST_CHECK Object *jni_direct_buffer_new(Thread *self, const void *address, int64_t capacity);
/* Whether `start` and `count` name a part of something `length` long. */
static inline bool jni_region_fits(jsize start, jsize count, jsize length) {
    return start >= 0 && count >= 0 && count <= length - start;
}
