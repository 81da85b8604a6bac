/* Puts a checking function in front of each one of the JNI table. */
#include "jni/check/check.h"
#include "jni/check/rules.h"

static JniFunctions plain;

#define SPREAD(...) __VA_ARGS__
/* Declares `call`. */
#define APPLY(name, tolerance, ...)                                         \
    const Call record = call_begin(env, #name, tolerance), *call = &record; \
    __VA_ARGS__;                                                            \
    call_end(call)

static void check_stored(const Call *call, char type, jvalue value) {
    if (type == 'L') check_reference(call, value.l);
}

#define CHECKED(name, Result, tolerance, parameters, arguments, ...) \
    static Result checked_##name(JNIEnv *env SPREAD parameters) {    \
        APPLY(name, tolerance, __VA_ARGS__);                         \
        return plain.name(env SPREAD arguments);                     \
    }
#define CHECKED_VOID(name, tolerance, parameters, arguments, ...) \
    static void checked_##name(JNIEnv *env SPREAD parameters) {   \
        APPLY(name, tolerance, __VA_ARGS__);                      \
        plain.name(env SPREAD arguments);                         \
    }
#include "jni/check/functions.def"
#undef CHECKED
#undef CHECKED_VOID

/* Lending */

#define LEND_STRING(name, Type, tolerance)                                              \
    static const Type *checked_##name(JNIEnv *env, jstring string, jboolean *is_copy) { \
        APPLY(name, tolerance, check_string(call, string));                             \
        return loan_begin(plain.name(env, string, is_copy), 0);                         \
    }
LEND_STRING(GetStringChars, jchar, STRICT)
LEND_STRING(GetStringUTFChars, char, STRICT)
LEND_STRING(GetStringCritical, jchar, DESPITE_CRITICAL)

#define LEND_ELEMENTS(Name, Type, member, type)                                                   \
    static Type *checked_Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy) { \
        APPLY(Get##Name##ArrayElements, STRICT, check_array(call, array, type));                  \
        size_t size_bytes = (size_t)plain.GetArrayLength(env, array) * sizeof(Type);              \
        return loan_begin(plain.Get##Name##ArrayElements(env, array, is_copy), size_bytes);       \
    }
JNI_PRIMITIVE_TYPES(LEND_ELEMENTS)

/* Calls. `keep` begins the statement that makes the call, and `finish` is the last. */

#define CALL_FORMS(name, Result, keep, finish, parts, receiver, class, parameters, arguments)                        \
    static Result checked_##name##A(JNIEnv *env SPREAD parameters, jmethodID id, const jvalue *values) {             \
        APPLY(name##A, STRICT, check_method(call, parts, receiver, class, id);                                       \
              check_argument_array(call, id, values));                                                               \
        keep plain.name##A(env SPREAD arguments, id, values);                                                        \
        call_expect_check(call);                                                                                     \
        finish;                                                                                                      \
    }                                                                                                                \
    static Result checked_##name##V(JNIEnv *env SPREAD parameters, jmethodID id, va_list list) {                     \
        APPLY(name##V, STRICT, check_method(call, parts, receiver, class, id); check_argument_list(call, id, list)); \
        keep plain.name##V(env SPREAD arguments, id, list);                                                          \
        call_expect_check(call);                                                                                     \
        finish;                                                                                                      \
    }                                                                                                                \
    static Result checked_##name(JNIEnv *env SPREAD parameters, jmethodID id, ...) {                                 \
        va_list list;                                                                                                \
        va_start(list, id);                                                                                          \
        APPLY(name, STRICT, check_method(call, parts, receiver, class, id); check_argument_list(call, id, list));    \
        keep plain.name##V(env SPREAD arguments, id, list);                                                          \
        va_end(list);                                                                                                \
        call_expect_check(call);                                                                                     \
        finish;                                                                                                      \
    }
#define CALLS(Name, Result, keep, finish)                                                                             \
    CALL_FORMS(Call##Name##Method, Result, keep, finish, WITH_RECEIVER, object, NULL, (, jobject object), (, object)) \
    CALL_FORMS(CallStatic##Name##Method, Result, keep, finish, WITH_CLASS, NULL, class, (, jclass class), (, class))  \
    CALL_FORMS(CallNonvirtual##Name##Method, Result, keep, finish, WITH_RECEIVER | WITH_CLASS, object, class,         \
               (, jobject object, jclass class), (, object, class))
#define VALUE_CALLS(Name, Type, ...) CALLS(Name, Type, Type result =, return result)
JNI_VALUE_TYPES(VALUE_CALLS)
CALLS(Void, void, , )
CALL_FORMS(NewObject, jobject, jobject result =, return result, WITH_CLASS, NULL, class, (, jclass class), (, class))

#define INSTALL(name) table->name = checked_##name;
#define INSTALL_FORMS(name) INSTALL(name) INSTALL(name##A) INSTALL(name##V)
#define INSTALL_CALLS(Name, ...)      \
    INSTALL_FORMS(Call##Name##Method) \
    INSTALL_FORMS(CallStatic##Name##Method) INSTALL_FORMS(CallNonvirtual##Name##Method)
#define INSTALL_ELEMENTS(Name, ...) INSTALL(Get##Name##ArrayElements)

void jni_check_calls(void) {
    if (plain.GetVersion) return;
    JniFunctions *table = jni_functions();
    plain = *table;
#define CHECKED(name, ...) INSTALL(name)
#define CHECKED_VOID(name, ...) INSTALL(name)
#include "jni/check/functions.def"
    INSTALL(GetStringChars)
    INSTALL(GetStringUTFChars)
    INSTALL(GetStringCritical)
    JNI_PRIMITIVE_TYPES(INSTALL_ELEMENTS)
    JNI_VALUE_TYPES(INSTALL_CALLS)
    INSTALL_CALLS(Void, )
    INSTALL_FORMS(NewObject)
}
