/* JNI's functions on the pending exception. */
#include "jni/environment.h"

#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <stdio.h>

static jint throw_existing(JNIEnv *env, jthrowable exception) {
    JNI_ENTER_LEAF(env);
    throw_object(self, jni_decode(exception));
    return JNI_OK;
}

static jint throw_with_message(JNIEnv *env, jclass class, const char *message) {
    JNI_ENTER(env);
    throw_class(self, jni_decode_class(class), message);
    return JNI_OK;
}

/* A collection may move the exception meanwhile, but does not make it null. */
static jboolean exception_check(JNIEnv *env) {
    return __atomic_load_n(&((Thread *)env)->exception, __ATOMIC_RELAXED) != 0;
}

static jthrowable exception_occurred(JNIEnv *env) {
    if (!exception_check(env)) return NULL;
    JNI_ENTER_LEAF(env);
    return jni_local_new(self, ref_decode(self->exception));
}

static void exception_clear(JNIEnv *env) {
    JNI_ENTER_LEAF(env);
    exception_take(self);
}

static void exception_describe(JNIEnv *env) {
    JNI_ENTER_LEAF(env);
    Object *exception = exception_take(self);
    if (!exception) return;
    SCOPED_ARENA(arena);
    const Object *name = object_get_object(ref_decode(self->peer), FIELD_THREAD_NAME);
    fprintf(stderr, "Exception in thread \"%s\" ", string_to_utf8(&arena, name));
    invoke_virtual(self, METHOD_THROWABLE_PRINT_STACK_TRACE, exception);
    exception_take(self);
}

static void fatal_error(JNIEnv *env, const char *message) {
    (void)env;
    printf("FATAL ERROR in native method: %s\n", message);
    fflush(stdout);
    abort();
}

void jni_add_exception_functions(JniFunctions *table) {
    table->Throw = throw_existing;
    table->ThrowNew = throw_with_message;
    table->ExceptionCheck = exception_check;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
