/* The functions of libjvm.so with which another program makes a VM, finds it and ends it. */
#include "base/memory.h"
#include "base/paths.h"
#include "base/vm_option.h"
#include "jni/environment.h"
#include "libcore/cold_start.h"
#include "libcore/system/process.h"

#include <dlfcn.h>
#include <libgen.h>
#include <pthread.h>
#include <unistd.h>

/* These last as long as the process. */
static Arena arena;
static JavaOptions options;
static AppRequest app;
static void (*exit_hook)(jint status);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* held while the VM is made */
static bool has_booted, is_made;

static bool vm_exists(void) {
    if (jni_vm_is_destroyed) return false;
    return __atomic_load_n(&has_booted, __ATOMIC_SEQ_CST) ? __atomic_load_n(&is_made, __ATOMIC_SEQ_CST)
                                                          : process_has_begun();
}

static bool is_class_path(const char *option) {
    return text_after(option, "-Djava.class.path=");
}

/* Options such as -cp and -jar are those of the `java` command, and unknown to a VM. */
static bool check_option(const char *option, Error *error) {
    SCOPED_ARENA(scratch);
    JavaOptions trial = {0};
    return is_class_path(option) || vm_option_apply(option, &scratch, &trial, error);
}

static bool read_options(const JavaVMInitArgs *arguments, Error *error) {
    Texts words = {0}, variables = {0};
    exit_hook = NULL;
    for (jint i = 0; i < arguments->nOptions; i++) {
        const char *option = arguments->options[i].optionString;
        if (text_equals(option, "exit")) {
            exit_hook = (void (*)(jint))arguments->options[i].extraInfo;
        } else if (text_equals(option, "abort") || text_equals(option, "vfprintf")) {
            continue;
        } else if (check_option(option, error)) {
            VECTOR_PUSH_IN(&arena, &words, arena_format(&arena, "%s", option));
        } else if (!arguments->ignoreUnrecognized) {
            return false;
        }
    }
    for (char **variable = environ; variable && *variable; variable++) {
        if (text_after(*variable, "CLASSPATH=") || text_after(*variable, "JAVA_TOOL_OPTIONS=")) {
            VECTOR_PUSH_IN(&arena, &variables, arena_format(&arena, "%s", *variable));
        }
    }
    JavaCommandLine line = {.arguments = words, .environment = &variables, .is_expanded = true, .needs_no_app = true};
    return java_options_parse(&line, &arena, &options, error);
}

static bool find_own_folder(Error *error) {
    Dl_info library;
    AUTO_FREE char *path = dladdr(&arena, &library) ? realpath(library.dli_fname, NULL) : NULL;
    if (!path) return error_set(error, "cannot find the folder of libjvm.so");
    paths_library_folder = arena_format(&arena, "%s", dirname(path));
    return true;
}

/* The program's own atexit functions run, as under HotSpot. */
static void exit_as_host(int status) {
    if (exit_hook) exit_hook(status);
    exit(status);
}

static jint destroy(void) {
    Error error;
    Thread *self = jni_vm_is_destroyed ? NULL : thread_current();
    if (jni_vm_is_destroyed || (self && self->top_frame)) return JNI_ERR;
    if (self) {
        thread_enter_vm(self);
    } else if (!(self = thread_attach(&error))) {
        return JNI_ERR;
    }
    launch_end_embedded(self);
    jni_vm_is_destroyed = true;
    return JNI_OK;
}

static jint create(const JavaVMInitArgs *arguments, Error *error) {
    if (!read_options(arguments, error)) return JNI_ERR;
    __atomic_store_n(&has_booted, true, __ATOMIC_SEQ_CST);
    Thread *self = find_own_folder(error) ? cold_start(&options, &arena, &app, error) : NULL;
    app.on_exit = exit_as_host;
    if (!self || !launch_embed(self, &app, error)) return JNI_ERR;
    jni_destroy_vm = destroy;
    __atomic_store_n(&is_made, true, __ATOMIC_SEQ_CST);
    jni_thread(self);
    thread_leave_vm(self);
    return JNI_OK;
}

jint JNI_GetDefaultJavaVMInitArgs(void *arguments) {
    jint version = ((JavaVMInitArgs *)arguments)->version;
    return version != JNI_VERSION_1_1 && jni_version_is_supported(version) ? JNI_OK : JNI_ERR;
}

jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments) {
    if (vm_exists()) return JNI_EEXIST;
    if (JNI_GetDefaultJavaVMInitArgs(arguments) != JNI_OK) return JNI_EVERSION;
    Error error = {0};
    pthread_mutex_lock(&lock);
    /* As with HotSpot, a process boots only once. */
    jint result = vm_exists() ? JNI_EEXIST : has_booted ? JNI_ERR : create(arguments, &error);
    pthread_mutex_unlock(&lock);
    if (result != JNI_OK && result != JNI_EEXIST && *error.message) report("%s", error.message);
    *vm = result == JNI_OK ? jni_java_vm() : NULL;
    *env = result == JNI_OK ? thread_current() : NULL;
    return result;
}

jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = vm_exists();
    if (exists && capacity > 0) vms[0] = jni_java_vm();
    if (count) *count = exists;
    return JNI_OK;
}
