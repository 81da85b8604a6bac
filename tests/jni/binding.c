/* The native side of Binding.java. */
#include "shorthand.h"

#include <stdio.h>

#define METHOD(Type, name, ...) JAVA_METHOD(Type, Binding_##name, ##__VA_ARGS__)

static jclass found_on_load;

static jint answer(void) {
    return 42;
}

static jint register_answer(JNIEnv *env, const char *name, const char *descriptor) {
    return J(RegisterNatives, found_on_load, (&(JNINativeMethod){(char *)name, (char *)descriptor, answer}), 1);
}

jint JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    JNIEnv *env;
    if (found_on_load || (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK) return JNI_ERR;
    found_on_load = J(NewGlobalRef, J(FindClass, "Binding"));
    return register_answer(env, "registered", "()I") == JNI_OK ? JNI_VERSION_1_6 : JNI_ERR;
}

METHOD(jclass, foundOnLoad) {
    return found_on_load;
}

METHOD(jint, register, jstring name, jstring descriptor) {
    char name_text[32], descriptor_text[32];
    J(GetStringUTFRegion, name, 0, J(GetStringLength, name), name_text);
    J(GetStringUTFRegion, descriptor, 0, J(GetStringLength, descriptor), descriptor_text);
    return register_answer(env, name_text, descriptor_text);
}

METHOD(void, unregister) {
    J(UnregisterNatives, own);
}

METHOD(jint, 00024Inner_1Class_caf_000e9_11) {
    return 1;
}

METHOD(jint, overloaded__I) {
    return 2;
}

METHOD(jint, overloaded___3Ljava_lang_String_2_3_3J) {
    return 3;
}

METHOD(jstring, spread, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jstring l,
       jdouble d2, jdouble d3, jdouble d4, jdouble d5, jdouble d6, jdouble d7, jdouble d8, jfloat f2, jbyte b2,
       jlong j2) {
    char text[256];
    snprintf(text, sizeof text, "%d %d %d %d %d %ld %g %g %d %g %g %g %g %g %g %g %g %d %ld", z, b, c, s, i, j, f, d,
             J(GetStringLength, l), d2, d3, d4, d5, d6, d7, d8, f2, b2, j2);
    return J(NewStringUTF, text);
}

#define CONVERSION(Type, name, From) \
    METHOD(Type, name, From value) { \
        return (Type)value;          \
    }
CONVERSION(jboolean, asBoolean, jint)
CONVERSION(jbyte, asByte, jint)
CONVERSION(jchar, asChar, jint)
CONVERSION(jshort, asShort, jint)
CONVERSION(jfloat, asFloat, jdouble)

METHOD(jobject, receiver) {
    return own;
}

METHOD(jboolean, holds, jobject lock) {
    J(DeleteLocalRef, own);
    jclass thread = J(FindClass, "java/lang/Thread");
    return J(CallStaticBooleanMethod, thread, J(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"), lock);
}

METHOD(void, throwHolding) {
    J(ThrowNew, J(FindClass, "java/lang/IllegalStateException"), NULL);
}

METHOD(jint, recurse, jint depth) {
    return J(CallStaticIntMethod, own, J(GetStaticMethodID, own, "bounce", "(I)I"), depth);
}
