/* The JNI function table, and the way into and out of the VM that its functions take. */
#include "jni/environment.h"

#include "runtime/exception.h"

#include <pthread.h>

static JniFunctions table;

static void fill_table(void) {
    jni_add_array_functions(&table);
    jni_add_binding_functions(&table);
    jni_add_call_functions(&table);
    jni_add_class_functions(&table);
    jni_add_exception_functions(&table);
    jni_add_field_functions(&table);
    jni_add_reference_functions(&table);
    jni_add_string_functions(&table);
    jni_add_thread_functions(&table);
}

JniFunctions *jni_functions(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return &table;
}

JniScope jni_scope_begin(JNIEnv *env, bool sets_exception_aside) {
    JniScope scope = {.self = (Thread *)env};
    if (!scope.self->critical_depth) thread_enter_vm(scope.self);
    if (sets_exception_aside && UNLIKELY(exception_is_pending(scope.self))) {
        scope.set_aside = jni_local_new(scope.self, exception_take(scope.self));
    }
    return scope;
}

void jni_scope_end(const JniScope *scope) {
    Thread *self = scope->self;
    if (UNLIKELY(scope->set_aside)) {
        if (!exception_is_pending(self)) throw_object(self, jni_decode(scope->set_aside));
        jni_local_delete(self, scope->set_aside);
    }
    if (!self->critical_depth) thread_leave_vm(self);
}
