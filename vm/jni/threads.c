/* What native threads ask of the VM: the invocation interface, and the monitors that they hold until they detach. */
#include "jni/environment.h"

#include "runtime/exception.h"
#include "runtime/monitor.h"
#include "runtime/string.h"
#include "runtime/upcalls.h"

/* Monitors */

static bool check_not_null(Thread *self, jobject object) {
    return jni_decode(object) || throw_without_message(self, CLASS_NULL_POINTER_EXCEPTION);
}

static jint enter_monitor(JNIEnv *env, jobject object) {
    JNI_ENTER(env);
    if (!check_not_null(self, object)) return JNI_ERR;
    jobject held = jni_global_new(jni_decode(object), REFERENCE_GLOBAL);
    monitor_enter(self, jni_decode(held));
    JniThread *state = jni_thread(self);
    VECTOR_PUSH(&state->monitors, held);
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject object) {
    JNI_ENTER(env);
    if (!check_not_null(self, object) || !monitor_exit(self, jni_decode(object))) return JNI_ERR;
    JniThread *state = jni_thread(self);
    for (size_t i = state->monitors.count; i-- > 0;) {
        if (jni_decode(state->monitors.items[i]) != jni_decode(object)) continue;
        jni_global_delete(state->monitors.items[i]);
        state->monitors.items[i] = state->monitors.items[--state->monitors.count];
        break;
    }
    return JNI_OK;
}

void jni_thread_ending(Thread *self) {
    JniThread *state = self->jni_locals;
    if (!state) return;
    VECTOR_FOR_EACH (held, &state->monitors) {
        if (monitor_is_held(self, jni_decode(*held))) CHECK(monitor_exit(self, jni_decode(*held)));
        jni_global_delete(*held);
    }
    jni_thread_free(self);
}

/* The invocation interface */

bool jni_vm_is_destroyed;
jint (*jni_destroy_vm)(void);

bool jni_version_is_supported(jint version) {
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (versions[i] == version) return true;
    }
    return false;
}

static jint get_environment(JavaVM *vm, void **env, jint version) {
    (void)vm;
    *env = NULL;
    Thread *self = thread_current();
    if (!self || jni_vm_is_destroyed) return JNI_EDETACHED;
    if (!jni_version_is_supported(version)) return JNI_EVERSION;
    jni_thread(self);
    *env = self;
    return JNI_OK;
}

static bool create_peer(Thread *self, const JavaVMAttachArgs *arguments, bool is_daemon) {
    HANDLE_SCOPE(self);
    Handle name = handle_new(self, NULL), group = handle_new(self, NULL);
    if (arguments && arguments->version != JNI_VERSION_1_1 && jni_version_is_supported(arguments->version)) {
        handle_set(group, jni_decode(arguments->group));
        if (arguments->name) handle_set(name, string_from_utf8(self, arguments->name));
    }
    return !exception_is_pending(self) && thread_create_peer(self, name, group, is_daemon);
}

static jint attach(JavaVM *vm, void **env, const JavaVMAttachArgs *arguments, bool is_daemon) {
    if (jni_vm_is_destroyed) return JNI_ERR;
    if (get_environment(vm, env, JNI_VERSION_10) == JNI_OK) return JNI_OK;
    Error error;
    Thread *self = thread_attach(&error);
    if (!self) return JNI_ERR;
    if (!create_peer(self, arguments, is_daemon)) {
        exception_take(self);
        thread_detach(self);
        return JNI_ERR;
    }
    thread_leave_vm(self);
    return get_environment(vm, env, JNI_VERSION_10);
}

static jint attach_thread(JavaVM *vm, void **env, void *arguments) {
    return attach(vm, env, arguments, false);
}

static jint attach_daemon_thread(JavaVM *vm, void **env, void *arguments) {
    return attach(vm, env, arguments, true);
}

static jint detach_thread(JavaVM *vm) {
    (void)vm;
    if (jni_vm_is_destroyed) return JNI_ERR;
    Thread *self = thread_current();
    if (!self) return JNI_OK;
    if (self->top_frame) return JNI_ERR;
    thread_enter_vm(self);
    thread_detach(self);
    return JNI_OK;
}

/* In roe's own programs the main thread ends the process, so native code has no VM of its own to destroy. */
static jint destroy_java_vm(JavaVM *vm) {
    (void)vm;
    return jni_destroy_vm ? jni_destroy_vm() : JNI_ERR;
}

JavaVM *jni_java_vm(void) {
    static const struct JNIInvokeInterface_ functions = {
        .DestroyJavaVM = destroy_java_vm,
        .AttachCurrentThread = attach_thread,
        .AttachCurrentThreadAsDaemon = attach_daemon_thread,
        .DetachCurrentThread = detach_thread,
        .GetEnv = get_environment,
    };
    static JavaVM vm = &functions;
    return &vm;
}

static jint get_version(JNIEnv *env) {
    (void)env;
    return JNI_VERSION_10;
}

static jint get_java_vm(JNIEnv *env, JavaVM **vm) {
    (void)env;
    *vm = jni_java_vm();
    return JNI_OK;
}

void jni_add_thread_functions(JniFunctions *table) {
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
    table->GetVersion = get_version;
    table->GetJavaVM = get_java_vm;
}
