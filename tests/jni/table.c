/* The native side of FunctionTable.java. Everything is printed through Java, so the order is fixed. */
#include "shorthand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define METHOD(Type, name, ...) JAVA_METHOD(Type, FunctionTable_##name, ##__VA_ARGS__)
#define BASE J(FindClass, "FunctionTable$Base")

/* X(name in functions, C type, member of jvalue, descriptor, a value that needs every bit) */
#define PRIMITIVES(X)                       \
    X(Boolean, jboolean, z, "Z", 1)         \
    X(Byte, jbyte, b, "B", -100)            \
    X(Char, jchar, c, "C", 0xfff0)          \
    X(Short, jshort, s, "S", -30000)        \
    X(Int, jint, i, "I", -2000000000)       \
    X(Long, jlong, j, "J", -(1L << 50) - 2) \
    X(Float, jfloat, f, "F", 1.5F)          \
    X(Double, jdouble, d, "D", -2.25e100)

static void show(JNIEnv *env, const char *label, jobject value) {
    jclass class = J(FindClass, "FunctionTable");
    jmethodID method = J(GetStaticMethodID, class, "show", "(Ljava/lang/String;Ljava/lang/Object;)V");
    J(CallStaticVoidMethod, class, method, J(NewStringUTF, label), value);
}

static void show_number(JNIEnv *env, const char *label, double number) {
    char text[40];
    snprintf(text, sizeof text, "%.17g", number);
    show(env, label, J(NewStringUTF, text));
}

static void show_thrown(JNIEnv *env, const char *label) {
    jthrowable thrown = J(ExceptionOccurred);
    J(ExceptionClear);
    show(env, label, thrown);
}

#define NUMBER(expression) show_number(env, #expression, (double)(expression))
#define OBJECT(expression) show(env, #expression, expression)
#define THROWS(expression) ((void)(expression), show_thrown(env, #expression))

METHOD(jint, countEmptyEntries) {
    void *const *entries = (void *const *)*env;
    jint count = 0;
    for (size_t i = 4; i < sizeof **env / sizeof(void *); i++) count += !entries[i];
    return count;
}

METHOD(void, fields, jobject object) {
    jclass class = J(GetObjectClass, object);
#define FIELDS(Name, Type, member, descriptor, value)                                             \
    J(Set##Name##Field, object, J(GetFieldID, class, #member, descriptor), value);                \
    NUMBER(J(Get##Name##Field, object, J(GetFieldID, class, #member, descriptor)));               \
    J(SetStatic##Name##Field, class, J(GetStaticFieldID, class, "s" #member, descriptor), value); \
    NUMBER(J(GetStatic##Name##Field, class, J(GetStaticFieldID, class, "s" #member, descriptor)));
    PRIMITIVES(FIELDS)
    jfieldID field = J(GetFieldID, class, "l", "Ljava/lang/Object;");
    jfieldID static_field = J(GetStaticFieldID, class, "sl", "Ljava/lang/Object;");
    OBJECT(J(GetObjectField, object, field));
    J(SetObjectField, object, field, J(NewStringUTF, "own"));
    J(SetStaticObjectField, class, static_field, J(GetObjectField, object, field));
    OBJECT(J(GetStaticObjectField, class, static_field));
    OBJECT(object);
    NUMBER(J(GetIntField, object, J(GetFieldID, class, "hidden", "I")));
    NUMBER(J(GetStaticIntField, class, J(GetStaticFieldID, class, "hidden", "I")));
}

/* Each makes the three kinds of call with a va_list. */
#define DEFINE_LIST_CALLS(Name, show_result)                                                                   \
    static void call_##Name##_with_list(JNIEnv *env, jobject object, jmethodID method, jmethodID fixed, ...) { \
        va_list lists[3];                                                                                      \
        for (int i = 0; i < 3; i++) va_start(lists[i], fixed);                                                 \
        show_result(J(Call##Name##MethodV, object, method, lists[0]));                                         \
        show_result(J(CallNonvirtual##Name##MethodV, object, BASE, method, lists[1]));                         \
        show_result(J(CallStatic##Name##MethodV, BASE, fixed, lists[2]));                                      \
        for (int i = 0; i < 3; i++) va_end(lists[i]);                                                          \
    }
#define DEFINE_PRIMITIVE_LIST_CALLS(Name, ...) DEFINE_LIST_CALLS(Name, NUMBER)
PRIMITIVES(DEFINE_PRIMITIVE_LIST_CALLS)
DEFINE_LIST_CALLS(Object, OBJECT)
DEFINE_LIST_CALLS(Void, )

METHOD(void, calls, jobject object) {
    jclass base = BASE;
#define CALLS(Name, show_result, descriptor, member, value)                                  \
    {                                                                                        \
        jmethodID method = J(GetMethodID, base, "m", descriptor);                            \
        jmethodID fixed = J(GetStaticMethodID, base, "t", descriptor);                       \
        jvalue argument = {.member = value};                                                 \
        show_result(J(Call##Name##Method, object, method, argument.member));                 \
        show_result(J(CallNonvirtual##Name##Method, object, base, method, argument.member)); \
        show_result(J(CallStatic##Name##Method, base, fixed, argument.member));              \
        show_result(J(Call##Name##MethodA, object, method, &argument));                      \
        show_result(J(CallNonvirtual##Name##MethodA, object, base, method, &argument));      \
        show_result(J(CallStatic##Name##MethodA, base, fixed, &argument));                   \
        call_##Name##_with_list(env, object, method, fixed, argument.member);                \
    }
#define PRIMITIVE_CALLS(Name, Type, member, type, value) CALLS(Name, NUMBER, "(" type ")" type, member, value)
    PRIMITIVES(PRIMITIVE_CALLS)
    CALLS(Object, OBJECT, "(Ljava/lang/Object;)Ljava/lang/Object;", l, base)
    CALLS(Void, , "()V", i, 0)

    const char *to_string = "()Ljava/lang/String;";
    jclass named = J(FindClass, "FunctionTable$Named");
    OBJECT(J(CallObjectMethod, object, J(GetMethodID, named, "kind", to_string)));
    OBJECT(J(CallObjectMethod, object, J(GetMethodID, named, "name", to_string)));
    OBJECT(J(CallObjectMethod, object, J(GetMethodID, base, "name", to_string)));
    OBJECT(J(CallObjectMethod, object, J(GetMethodID, base, "secret", to_string)));
    OBJECT(J(CallObjectMethod, object, J(GetMethodID, named, "getClass", "()Ljava/lang/Class;")));
    THROWS(J(CallObjectMethod, NULL, J(GetMethodID, base, "kind", to_string)));
}

static jobject construct_with_list(JNIEnv *env, jmethodID constructor, ...) {
    va_list list;
    va_start(list, constructor);
    jobject object = J(NewObjectV, BASE, constructor, list);
    va_end(list);
    return object;
}

METHOD(void, constructors) {
#define AS_ARGUMENT(Name, Type, member, descriptor, value) value,
#define AS_JVALUE(Name, Type, member, descriptor, value) {.member = value},
    jmethodID constructor = J(GetMethodID, BASE, "<init>", "(ZBCSIJFDLjava/lang/Object;)V");
    show(env, "NewObject", (*env)->NewObject(env, BASE, constructor, PRIMITIVES(AS_ARGUMENT) own));
    show(env, "NewObjectV", construct_with_list(env, constructor, PRIMITIVES(AS_ARGUMENT) NULL));
    jvalue arguments[] = {PRIMITIVES(AS_JVALUE){.l = own}};
    OBJECT(J(NewObjectA, BASE, constructor, arguments));
    OBJECT(J(AllocObject, BASE));
    THROWS(J(NewObject, BASE, J(GetMethodID, BASE, "<init>", "(I)V"), 0));
    THROWS(J(AllocObject, J(FindClass, "java/lang/Number")));
    THROWS(J(AllocObject, J(FindClass, "java/lang/Runnable")));
}

METHOD(void, arrays) {
#define ARRAYS(Name, Type, member, descriptor, value)                 \
    {                                                                 \
        Type buffer[2] = {value, 1};                                  \
        jarray array = J(New##Name##Array, 4);                        \
        J(Set##Name##ArrayRegion, array, 1, 2, buffer);               \
        J(Get##Name##ArrayRegion, array, 0, 2, buffer);               \
        NUMBER(buffer[0] + buffer[1]);                                \
        Type *elements = J(Get##Name##ArrayElements, array, NULL);    \
        elements[3] = value;                                          \
        J(Release##Name##ArrayElements, array, elements, JNI_COMMIT); \
        elements[1] = 0;                                              \
        J(Release##Name##ArrayElements, array, elements, JNI_ABORT);  \
        OBJECT(array);                                                \
        elements = J(Get##Name##ArrayElements, array, NULL);          \
        elements[0] = 1;                                              \
        J(Release##Name##ArrayElements, array, elements, 0);          \
        OBJECT(array);                                                \
    }
    PRIMITIVES(ARRAYS)
    jintArray numbers = J(NewIntArray, 3), empty = J(NewIntArray, 0);
    jint buffer[4];
    NUMBER(J(GetArrayLength, numbers));
    J(ReleaseIntArrayElements, empty, J(GetIntArrayElements, empty, NULL), 0);
    THROWS(J(GetIntArrayRegion, numbers, 3, 0, NULL));
    THROWS(J(GetIntArrayRegion, numbers, 2, 2, buffer));
    THROWS(J(GetIntArrayRegion, numbers, -1, 1, buffer));
    THROWS(J(GetIntArrayRegion, numbers, 0, -1, buffer));
    THROWS(J(GetIntArrayRegion, numbers, 0x7fffffff, 2, buffer));
    THROWS(J(NewIntArray, -1));

    jobjectArray texts = J(NewObjectArray, 3, J(FindClass, "java/lang/CharSequence"), J(NewStringUTF, "same"));
    J(SetObjectArrayElement, texts, 0, NULL);
    J(SetObjectArrayElement, texts, 1, J(NewStringUTF, "other"));
    OBJECT(texts);
    OBJECT(J(GetObjectArrayElement, texts, 1));
    THROWS(J(GetObjectArrayElement, texts, 3));
    THROWS(J(SetObjectArrayElement, texts, -1, NULL));
    THROWS(J(SetObjectArrayElement, texts, 2, numbers));
    THROWS(J(SetObjectArrayElement, J(NewObjectArray, 1, J(GetObjectClass, texts), NULL), 0, own));
}

METHOD(void, strings, jstring text) {
    jsize length = J(GetStringLength, text);
    NUMBER(length);
    NUMBER(J(GetStringUTFLength, text));
    const char *bytes = J(GetStringUTFChars, text, NULL);
    jbyteArray encoded = J(NewByteArray, (jsize)strlen(bytes));
    J(SetByteArrayRegion, encoded, 0, (jsize)strlen(bytes), (const jbyte *)bytes);
    OBJECT(encoded);
    OBJECT(J(NewStringUTF, bytes));
    J(ReleaseStringUTFChars, text, bytes);
    const jchar *units = J(GetStringChars, text, NULL);
    OBJECT(J(NewString, units, length));
    J(ReleaseStringChars, text, units);
    units = J(GetStringCritical, text, NULL);
    jchar last = units[length - 1];
    J(ReleaseStringCritical, text, units);
    NUMBER(last);
    jchar region[3];
    J(GetStringRegion, text, 2, 3, region);
    OBJECT(J(NewString, region, 3));
    char encoded_region[16] = "...............";
    J(GetStringUTFRegion, text, 2, 3, encoded_region);
    OBJECT(J(NewStringUTF, encoded_region));
    THROWS(J(GetStringRegion, text, length, 1, region));
    THROWS(J(GetStringUTFRegion, text, -1, 1, encoded_region));
    OBJECT(J(NewStringUTF, NULL));
    OBJECT(J(NewString, NULL, 0));
}

static void collect(JNIEnv *env) {
    jclass system = J(FindClass, "java/lang/System");
    J(CallStaticVoidMethod, system, J(GetStaticMethodID, system, "gc", "()V"));
}

METHOD(void, references) {
    jobject local = J(NewStringUTF, "kept");
    jobject global = J(NewGlobalRef, local), weak = J(NewWeakGlobalRef, local);
    NUMBER(J(GetObjectRefType, local));
    NUMBER(J(GetObjectRefType, own));
    NUMBER(J(GetObjectRefType, global));
    NUMBER(J(GetObjectRefType, weak));
    NUMBER(J(GetObjectRefType, NULL));
    NUMBER(J(IsSameObject, local, weak));
    NUMBER(J(IsSameObject, local, own));
    J(DeleteLocalRef, local);
    collect(env);
    J(PushLocalFrame, 4);
    OBJECT(J(NewLocalRef, weak));
    J(PopLocalFrame, NULL);
    J(DeleteGlobalRef, global);
    collect(env);
    NUMBER(J(IsSameObject, weak, NULL));
    OBJECT(J(NewLocalRef, weak));
    OBJECT(J(NewGlobalRef, weak));
    J(DeleteWeakGlobalRef, weak);
    J(DeleteLocalRef, NULL);
    J(DeleteGlobalRef, NULL);

    NUMBER(J(EnsureLocalCapacity, 1000));
    NUMBER(J(EnsureLocalCapacity, -1));
    NUMBER(J(PushLocalFrame, -1));
    J(PushLocalFrame, 1000);
    jobject many[1000];
    for (int i = 0; i < 1000; i++) many[i] = J(NewIntArray, i);
    collect(env);
    int total = 0;
    for (int i = 0; i < 1000; i++) total += J(GetArrayLength, many[i]);
    jobject survivor = J(PopLocalFrame, many[2]);
    NUMBER(total);
    OBJECT(survivor);
}

/* Whether making and deleting locals, in and out of frames, keeps to a bounded set of slots. */
METHOD(jint, churn, jint rounds) {
    enum { SLOT_LIMIT = 1500 };
    jobject seen[SLOT_LIMIT];
    int seen_count = 0;
    jobject previous = J(NewLocalRef, own);
    for (jint round = 0; round < rounds; round++) {
        jobject next = J(NewLocalRef, own);
        J(PushLocalFrame, 4);
        J(NewLocalRef, own);
        J(DeleteLocalRef, previous);
        J(PopLocalFrame, NULL);
        previous = next;
        int index = 0;
        while (index < seen_count && seen[index] != next) index++;
        if (index == SLOT_LIMIT) return 0;
        if (index == seen_count) seen[seen_count++] = next;
    }
    return 1;
}

METHOD(void, exceptions) {
    jclass class = J(FindClass, "java/io/IOException");
    NUMBER(J(ExceptionCheck));
    THROWS(J(ThrowNew, class, "with a message"));
    THROWS(J(ThrowNew, class, NULL));
    THROWS(J(Throw, J(NewObject, class, J(GetMethodID, class, "<init>", "()V"))));
    J(CallStaticVoidMethod, own, J(GetStaticMethodID, own, "fail", "()V"));
    jboolean was_pending = J(ExceptionCheck);
    J(DeleteLocalRef, J(NewStringUTF, "made with an exception pending"));
    show_thrown(env, "still pending");
    NUMBER(was_pending);
    J(ThrowNew, class, "described");
    J(ExceptionDescribe);
    NUMBER(J(ExceptionCheck));
}

METHOD(void, classes) {
    jclass derived = J(FindClass, "FunctionTable$Derived"), named = J(FindClass, "FunctionTable$Named");
    JavaVM *vm;
    JNIEnv *again;
    NUMBER(J(GetVersion));
    NUMBER(J(GetJavaVM, &vm));
    NUMBER((*vm)->GetEnv(vm, (void **)&again, JNI_VERSION_1_8) == JNI_OK && again == env);
    NUMBER((*vm)->GetEnv(vm, (void **)&again, 0x7f0000));
    NUMBER((*vm)->DetachCurrentThread(vm));
    OBJECT(J(GetSuperclass, derived));
    OBJECT(J(GetSuperclass, named));
    OBJECT(J(GetSuperclass, J(FindClass, "[I")));
    OBJECT(J(GetSuperclass, J(FindClass, "java/lang/Object")));
    NUMBER(J(IsAssignableFrom, derived, named));
    NUMBER(J(IsAssignableFrom, named, derived));
    NUMBER(J(IsInstanceOf, NULL, named));
    NUMBER(J(IsInstanceOf, own, named));
    NUMBER(J(IsInstanceOf, J(NewIntArray, 0), J(FindClass, "java/lang/Cloneable")));
    OBJECT(J(GetModule, J(FindClass, "[I")));
    THROWS(J(GetModule, NULL));
}

METHOD(void, members) {
    THROWS(J(GetMethodID, BASE, "t", "()V"));
    THROWS(J(GetStaticMethodID, BASE, "m", "()V"));
    THROWS(J(GetMethodID, BASE, "kind", "()V"));
    THROWS(J(GetMethodID, J(FindClass, "FunctionTable$Derived"), "<init>", "(I)V"));
    THROWS(J(GetFieldID, BASE, "si", "I"));
    THROWS(J(GetFieldID, BASE, "i", "J"));
    THROWS(J(GetStaticFieldID, BASE, "i", "I"));
}

METHOD(void, buffers, jobject direct, jobject on_heap) {
    static char memory[8];
    jobject buffer = J(NewDirectByteBuffer, memory, sizeof memory);
    OBJECT(buffer);
    NUMBER(J(GetDirectBufferAddress, buffer) == memory);
    NUMBER(J(GetDirectBufferCapacity, direct));
    NUMBER(*(char *)J(GetDirectBufferAddress, direct));
    NUMBER(J(GetDirectBufferCapacity, on_heap));
    NUMBER(J(GetDirectBufferAddress, on_heap) == NULL);
}

METHOD(void, monitors, jobject lock) {
    jclass thread = J(FindClass, "java/lang/Thread");
    jmethodID holds = J(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    NUMBER(J(MonitorEnter, lock) + J(MonitorEnter, lock));
    NUMBER(J(MonitorExit, lock));
    NUMBER(J(CallStaticBooleanMethod, thread, holds, lock));
    NUMBER(J(MonitorExit, lock));
    NUMBER(J(CallStaticBooleanMethod, thread, holds, lock));
    jint status = J(MonitorExit, lock);
    jthrowable thrown = J(ExceptionOccurred);
    J(ExceptionClear);
    NUMBER(status);
    OBJECT(J(GetObjectClass, thrown));
    THROWS(J(MonitorEnter, NULL));
}

METHOD(jclass, find, jstring name) {
    const char *text = name ? J(GetStringUTFChars, name, NULL) : NULL;
    jclass class = J(FindClass, text);
    if (name) J(ReleaseStringUTFChars, name, text);
    return class;
}

METHOD(jclass, define, jstring name, jobject loader, jbyteArray array) {
    const char *text = name ? J(GetStringUTFChars, name, NULL) : NULL;
    jbyte *bytes = J(GetByteArrayElements, array, NULL);
    jclass class = J(DefineClass, text, loader, bytes, J(GetArrayLength, array));
    J(ReleaseByteArrayElements, array, bytes, JNI_ABORT);
    if (name) J(ReleaseStringUTFChars, name, text);
    return class;
}

METHOD(jobject, reflectBack, jobject member, jboolean is_field) {
    if (is_field) return J(ToReflectedField, BASE, J(FromReflectedField, member), JNI_TRUE);
    return J(ToReflectedMethod, BASE, J(FromReflectedMethod, member), JNI_FALSE);
}

METHOD(jlong, sumCritically, jintArray first, jintArray second) {
    jsize length = J(GetArrayLength, first);
    jint *sums = J(GetPrimitiveArrayCritical, first, NULL), *added = J(GetPrimitiveArrayCritical, second, NULL);
    jlong total = 0;
    for (jsize i = 0; i < length; i++) total += sums[i] += added[i];
    J(ReleasePrimitiveArrayCritical, second, added, JNI_ABORT);
    J(ReleasePrimitiveArrayCritical, first, sums, 0);
    return total;
}
