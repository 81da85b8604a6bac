/* JNI's functions that call methods and constructors. All of them come down to `call`. */
#include "jni/environment.h"

#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/resolve.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_CONSTRUCTOR } CallKind;

static Object *allocate_instance(Thread *self, Class *class) {
    if (!(class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE)) && class->unit && class != known_class(CLASS_CLASS)) {
        return object_new(self, class);
    }
    SCOPED_ARENA(arena);
    throw_new(self, CLASS_INSTANTIATION_EXCEPTION, "%s", class_name(&arena, class));
    return NULL;
}

/* `receiver` is ignored for a static method. */
static Value run(Thread *self, Method *method, jobject receiver, const jvalue *arguments) {
    Value values[ARGUMENT_WORD_LIMIT];
    const char *types = method_shorty(method) + 1;
    for (size_t i = 0; types[i]; i++) values[i] = jni_import_value(types[i], arguments[i]);
    return invoke_values(self, method, jni_decode(receiver), values);
}

static jobject construct(Thread *self, Class *class, Method *constructor, const jvalue *arguments) {
    jobject object = jni_local_new(self, allocate_instance(self, class));
    if (object) run(self, constructor, object, arguments);
    if (!exception_is_pending(self)) return object;
    jni_local_delete(self, object);
    return NULL;
}

/* `target` is the receiver, or else the class. */
static jvalue call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, const jvalue *arguments) {
    JNI_ENTER(env);
    const jvalue nothing = {.j = 0};
    Method *method = (Method *)id;
    if (kind == CALL_CONSTRUCTOR) return (jvalue){.l = construct(self, jni_decode_class(target), method, arguments)};
    if (kind != CALL_STATIC && !jni_decode(target)) {
        throw_without_message(self, CLASS_NULL_POINTER_EXCEPTION);
        return nothing;
    }
    if (kind == CALL_VIRTUAL && method->vtable_index != NO_VTABLE_INDEX) {
        method = method_select(self, object_class(jni_decode(target)), method);
        if (!method) return nothing;
    }
    Value result = run(self, method, target, arguments);
    return exception_is_pending(self) ? nothing : jni_export_value(self, method_shorty(method)[0], result);
}

void jni_read_arguments(jmethodID id, va_list list, jvalue *arguments) {
    const char *types = method_shorty((Method *)id) + 1;
    for (size_t i = 0; types[i]; i++) {
        switch (types[i]) {
        case 'L': arguments[i].l = va_arg(list, jobject); break;
        case 'J': arguments[i].j = va_arg(list, jlong); break;
        case 'F': arguments[i].f = (jfloat)va_arg(list, jdouble); break;
        case 'D': arguments[i].d = va_arg(list, jdouble); break;
        case 'Z': arguments[i].z = va_arg(list, jint) != 0; break;
        default: arguments[i].i = va_arg(list, jint); break;
        }
    }
}

static jvalue call_with_list(JNIEnv *env, CallKind kind, jobject target, jmethodID id, va_list list) {
    jvalue arguments[ARGUMENT_WORD_LIMIT];
    jni_read_arguments(id, list, arguments);
    return call(env, kind, target, id, arguments);
}

/* The three forms of one function. `result` turns the jvalue `value` into its return statement, and the last
 * arguments are the parameters between the JNIEnv and the method. */
#define DEFINE_FORMS(name, Type, result, kind, ...)                                             \
    static Type name##_array(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *arguments) { \
        jvalue value = call(env, kind, target, id, arguments);                                  \
        result;                                                                                 \
    }                                                                                           \
    static Type name##_list(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list) {             \
        jvalue value = call_with_list(env, kind, target, id, list);                             \
        result;                                                                                 \
    }                                                                                           \
    static Type name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...) {                             \
        va_list list;                                                                           \
        va_start(list, id);                                                                     \
        jvalue value = call_with_list(env, kind, target, id, list);                             \
        va_end(list);                                                                           \
        result;                                                                                 \
    }
#define ADD_FORMS(Entry, name)     \
    table->Entry = name;           \
    table->Entry##V = name##_list; \
    table->Entry##A = name##_array;

#define DEFINE_CALLS(Type, result)                                                      \
    DEFINE_FORMS(call_##Type, Type, result, CALL_VIRTUAL, jobject target)               \
    DEFINE_FORMS(call_static_##Type, Type, result, CALL_STATIC, jclass target)          \
    DEFINE_FORMS(call_nonvirtual_##Type, Type, result, CALL_NONVIRTUAL, jobject target, \
                 __attribute__((unused)) jclass class)
#define DEFINE_VALUE_CALLS(Name, Type, member, type) DEFINE_CALLS(Type, return value.member)
JNI_VALUE_TYPES(DEFINE_VALUE_CALLS)
DEFINE_CALLS(void, (void)value)
DEFINE_FORMS(new_object, jobject, return value.l, CALL_CONSTRUCTOR, jclass target)

static jobject allocate_object(JNIEnv *env, jclass class) {
    JNI_ENTER(env);
    return jni_local_new(self, allocate_instance(self, jni_decode_class(class)));
}

void jni_add_call_functions(JniFunctions *table) {
#define ADD_CALLS(Name, Type, ...)                          \
    ADD_FORMS(Call##Name##Method, call_##Type)              \
    ADD_FORMS(CallStatic##Name##Method, call_static_##Type) \
    ADD_FORMS(CallNonvirtual##Name##Method, call_nonvirtual_##Type)
    JNI_VALUE_TYPES(ADD_CALLS)
    ADD_CALLS(Void, void)
    ADD_FORMS(NewObject, new_object)
    table->AllocObject = allocate_object;
}
