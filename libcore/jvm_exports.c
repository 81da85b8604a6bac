/* What the JDK's native libraries import from libjvm.so. They call it from native code, so outside the VM. */
#include "base/memory.h"
#include "dex/descriptor.h"
#include "jni/environment.h"
#include "libcore/native_libraries.h"
#include "libcore/system/process.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/string.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static JNIEnv *current_environment(void) {
    return (JNIEnv *)thread_current();
}

/* Libraries */

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throws) {
    JNI_ENTER(current_environment());
    Error error;
    void *handle = native_library_open(self, path, &error);
    if (!handle && throws && !exception_is_pending(self)) {
        throw_new(self, CLASS_UNSATISFIED_LINK_ERROR, "%s", error.message);
    }
    return handle;
}

EXPORT void JVM_UnloadLibrary(void *handle) {
    native_library_close(handle);
}

EXPORT void *JVM_FindLibraryEntry(void *handle, const char *name) {
    JNI_ENTER(current_environment());
    return native_library_find(self, handle, name);
}

EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
    return jni_version_is_supported(version);
}

/* Classes and strings */

EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
    JNI_ENTER(env);
    SCOPED_ARENA(arena);
    const char *descriptor = descriptor_from_class_name(&arena, name);
    if (!descriptor_is_field_type(descriptor)) return NULL;
    const Class *class = class_find_without_loader(self, VM->boot_loader, descriptor);
    return class ? jni_local_new(self, class_mirror(class)) : NULL;
}

EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    JNI_ENTER_LEAF(env);
    return jni_decode(string) ? jni_local_new(self, string_intern(jni_decode(string))) : NULL;
}

/* The machine */

static int64_t read_clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

EXPORT jlong JVM_NanoTime(void) {
    return read_clock_ns(CLOCK_MONOTONIC);
}

EXPORT jlong JVM_CurrentTimeMillis(void) {
    return read_clock_ns(CLOCK_REALTIME) / 1000000;
}

EXPORT jint JVM_ActiveProcessorCount(void) {
    return process_processor_count();
}

EXPORT jboolean JVM_IsUseContainerSupport(void) {
    return true;
}

EXPORT jboolean JVM_SupportsCX8(void) {
    return true;
}

EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) {
    return (*env)->NewStringUTF(env, "/tmp");
}

EXPORT char *JVM_NativePath(char *path) {
    return path;
}

/* RMI asks how long ago the whole heap was last examined, and calls System.gc when that is too long. Its one
 * thread asks again at once, so a full collection is dated by the first call that sees it. */
EXPORT jlong JVM_MaxObjectInspectionAge(void) {
    static uint64_t seen_count;
    static int64_t seen_at_ns;
    uint64_t count = heap_statistics().collections[COLLECTION_FULL].count;
    if (count != seen_count) seen_at_ns = process_uptime_ns();
    seen_count = count;
    return (process_uptime_ns() - seen_at_ns) / 1000000;
}

/* Locks */

EXPORT pthread_mutex_t *JVM_RawMonitorCreate(void) {
    pthread_mutex_t *mutex = memory_allocate(1, sizeof(pthread_mutex_t));
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

EXPORT void JVM_RawMonitorDestroy(pthread_mutex_t *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

EXPORT jint JVM_RawMonitorEnter(pthread_mutex_t *mutex) {
    return pthread_mutex_lock(mutex);
}

EXPORT void JVM_RawMonitorExit(pthread_mutex_t *mutex) {
    pthread_mutex_unlock(mutex);
}

/* Formatting. libjava has the variadic forms too, but the other libraries ask for them here. */

EXPORT int jio_vsnprintf(char *text, size_t size_bytes, const char *format, va_list arguments) {
    if ((intptr_t)size_bytes <= 0) return -1;
    int length = vsnprintf(text, size_bytes, format, arguments);
    return length >= 0 && (size_t)length < size_bytes ? length : -1;
}

EXPORT int jio_snprintf(char *text, size_t size_bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(text, size_bytes, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT int jio_vfprintf(FILE *stream, const char *format, va_list arguments) {
    return vfprintf(stream, format, arguments);
}

EXPORT int jio_fprintf(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

/* The rest */

static COLD NO_INLINE void *refuse(const char *name) {
    if (!thread_current()) fatal("%s is not implemented", name);
    JNI_ENTER(current_environment());
    throw_new(self, CLASS_UNSATISFIED_LINK_ERROR, "roe does not implement %s", name);
    return NULL;
}

#define UNUSED_EXPORT(name)   \
    EXPORT void *name(void) { \
        return refuse(#name); \
    }
#include "libcore/jdk17/unused_exports.def"
