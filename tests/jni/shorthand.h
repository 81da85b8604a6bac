/* Keeps the tests' JNI calls short. */
#pragma once

#include <jni.h>

#define UNUSED __attribute__((unused))
#define J(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
/* Begins the function of a native method. `own` is its class or its receiver. */
#define JAVA_METHOD(Type, name, ...) JNIEXPORT Type Java_##name(UNUSED JNIEnv *env, UNUSED jobject own, ##__VA_ARGS__)
