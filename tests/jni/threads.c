/* The native side of NativeThreads.java. */
#include "shorthand.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#define METHOD(Type, name, ...) JAVA_METHOD(Type, NativeThreads_##name, ##__VA_ARGS__)

static JavaVM *vm;
static sem_t released;

jint JNI_OnLoad(UNUSED JavaVM *given, UNUSED void *reserved) {
    jint (*get_vms)(JavaVM **, jsize, jsize *) = dlsym(dlopen(NULL, RTLD_LAZY), "JNI_GetCreatedJavaVMs");
    jsize count;
    sem_init(&released, 0, 0);
    return get_vms(&vm, 1, &count) == JNI_OK && count == 1 && vm == given ? JNI_VERSION_1_8 : JNI_ERR;
}

typedef struct {
    JavaVMAttachArgs arguments;
    jboolean is_daemon;
    char statuses[64];
} Visit;

static void *visit_java(void *context) {
    Visit *visit = context;
    JNIEnv *env, *again;
    jint before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jint attached = (visit->is_daemon ? (*vm)->AttachCurrentThreadAsDaemon
                                      : (*vm)->AttachCurrentThread)(vm, (void **)&env, &visit->arguments);
    (*vm)->AttachCurrentThread(vm, (void **)&again, NULL);
    jclass class = J(FindClass, "NativeThreads");
    J(MonitorEnter, J(GetStaticObjectField, class, J(GetStaticFieldID, class, "lock", "Ljava/lang/Object;")));
    J(CallStaticVoidMethod, class, J(GetStaticMethodID, class, "visit", "()V"));
    int is_same = env == again;
    jint detached = (*vm)->DetachCurrentThread(vm);
    jint after = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    snprintf(visit->statuses, sizeof visit->statuses, "%d %d %d %d %d", before, attached, is_same, detached, after);
    return NULL;
}

METHOD(jstring, runAttached, jstring name, jobject group, jboolean is_daemon) {
    char name_text[32];
    if (name) J(GetStringUTFRegion, name, 0, J(GetStringLength, name), name_text);
    Visit visit = {{JNI_VERSION_1_8, name ? name_text : NULL, J(NewGlobalRef, group)}, is_daemon, ""};
    pthread_t thread;
    pthread_create(&thread, NULL, visit_java, &visit);
    pthread_join(thread, NULL);
    J(DeleteGlobalRef, visit.arguments.group);
    return J(NewStringUTF, visit.statuses);
}

METHOD(void, incrementCritically, jintArray array) {
    jsize length = J(GetArrayLength, array);
    jint *counters = J(GetPrimitiveArrayCritical, array, NULL);
    for (jsize i = 0; i < length; i++) counters[i]++;
    J(ReleasePrimitiveArrayCritical, array, counters, 0);
}

METHOD(void, awaitRelease) {
    while (sem_wait(&released) != 0) continue;
}

METHOD(void, release) {
    sem_post(&released);
}
