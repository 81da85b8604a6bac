#include "libcore/native_libraries.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/texts.h"
#include "jni/binding.h"
#include "jni/environment.h"
#include "libcore/system/main_stack.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/stack.h"
#include "runtime/string.h"
#include "runtime/thread_stacks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { LIBRARY_LIMIT = 64 };

typedef struct {
    const char *path;
    VECTOR(Method *) setup;
} Library;

/* In order of loading, so each library follows those that it depends on. */
struct JniRecord {
    Arena arena;
    size_t count;
    Library libraries[LIBRARY_LIMIT];
};

/* This process's side of the record. The lock is held while a library is set up, which binds methods in turn. */
static void *handles[LIBRARY_LIMIT];
static size_t image_count; /* how many of the libraries came with the image */
static size_t ready_count; /* atomic: how many are open and set up */
static size_t begun_count; /* the same, with the one that the lock's holder is setting up */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static char *library_folder; /* with its last slash */
static size_t modules_bytes;
static int image_binding = RTLD_LAZY;
static _Atomic bool may_have_threads;

static void take_lock(Thread *self) {
    thread_leave_vm(self);
    pthread_mutex_lock(&lock);
    thread_enter_vm(self);
}

/* Loading runs the library's constructors, which may take any time. */
static void *open_outside_vm(Thread *self, const char *path, int binding, Error *error) {
    thread_leave_vm(self);
    void *handle = dlopen(path, binding);
    if (!handle) error_set(error, "%s: %s", path, dlerror());
    thread_enter_vm(self);
    return handle;
}

static void run_load_hook(Thread *self, void *handle) {
    jint (*hook)(JavaVM *, void *) = dlsym(handle, "JNI_OnLoad");
    if (!hook) return;
    size_t depth = jni_frame_open(self, known_class(CLASS_OBJECT));
    thread_leave_vm(self);
    hook(jni_java_vm(), NULL);
    thread_enter_vm(self);
    jni_frame_close(self, depth);
}

static bool set_up(Thread *self, size_t index) {
    const Library *library = &VM->jni->libraries[index];
    Error error;
    if (!handles[index]) handles[index] = open_outside_vm(self, library->path, image_binding, &error);
    if (!handles[index]) return throw_new(self, CLASS_UNSATISFIED_LINK_ERROR, "%s", error.message);
    if (index >= image_count) return true;
    run_load_hook(self, handles[index]);
    for (size_t i = 0; i < library->setup.count && !exception_is_pending(self); i++) {
        invoke_method(self, library->setup.items[i]);
    }
    return !exception_is_pending(self);
}

/* Makes the first `count` libraries ready. One whose setup throws, as on a full stack, is tried again next time. */
static bool make_ready(Thread *self, size_t count) {
    if (__atomic_load_n(&ready_count, __ATOMIC_ACQUIRE) >= count) return true;
    take_lock(self);
    while (begun_count < count && !exception_is_pending(self)) {
        size_t index = begun_count++;
        if (set_up(self, index)) {
            __atomic_store_n(&ready_count, begun_count, __ATOMIC_RELEASE);
        } else {
            begun_count = index;
        }
    }
    pthread_mutex_unlock(&lock);
    return !exception_is_pending(self);
}

bool native_libraries_open_all(Thread *self) {
    image_binding = RTLD_NOW; /* or each child would look up the functions of libc that it calls */
    return make_ready(self, VM->jni->count);
}

static size_t find_library(const char *path) {
    size_t index = 0;
    while (index < VM->jni->count && !text_equals(VM->jni->libraries[index].path, path)) index++;
    return index;
}

static bool add_library(Thread *self, const char *path, Error *error) {
    struct JniRecord *record = VM->jni;
    if (record->count == LIBRARY_LIMIT) return error_set(error, "%s: too many of the JDK's libraries are loaded", path);
    handles[record->count] = open_outside_vm(self, path, RTLD_LAZY, error);
    if (!handles[record->count]) return false;
    record->libraries[record->count].path = arena_copy_text(&record->arena, path, strlen(path));
    __atomic_store_n(&record->count, record->count + 1, __ATOMIC_RELEASE);
    return true;
}

/* Java has resolved the links in `path`, and some systems build a JDK's folder out of links. */
static bool is_of_jdk(const char *path) {
    AUTO_FREE char *namesake = memory_format("%s%s", library_folder, basename(path));
    if (text_equals(namesake, path)) return true;
    AUTO_FREE char *resolved = realpath(namesake, NULL);
    return resolved && text_equals(resolved, path);
}

static bool is_threadless(const char *path) {
    static const char *const names[] = {"libjava.so", "libnio.so", "libnet.so", "libzip.so", "libextnet.so"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equals(basename(path), names[i])) return true;
    }
    return false;
}

bool native_libraries_may_have_threads(void) {
    return may_have_threads;
}

static int executes_on_stack(struct dl_phdr_info *object, size_t size_bytes, void *context) {
    (void)size_bytes, (void)context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_GNU_STACK) return (object->dlpi_phdr[i].p_flags & PF_X) != 0;
    }
    return false;
}

/* GCC's nested functions and Fortran's internal procedures put code on the stack. libc allows that as it loads such a
 * library, but only on the stacks that it knows. */
static void *open_apps_own(Thread *self, const char *path, Error *error) {
    may_have_threads = true;
    void *handle = open_outside_vm(self, path, RTLD_LAZY, error);
    if (handle && dl_iterate_phdr(executes_on_stack, NULL)) {
        main_stack_allow_execution();
        thread_stacks_allow_execution(self);
    }
    return handle;
}

void *native_library_open(Thread *self, const char *path, Error *error) {
    /* A new library may call into any of the image's. */
    if (!make_ready(self, VM->jni->count)) return NULL;
    if (!is_of_jdk(path)) return open_apps_own(self, path, error);
    may_have_threads |= !is_threadless(path);
    take_lock(self);
    size_t index = find_library(path);
    bool is_open = index < VM->jni->count || add_library(self, path, error);
    pthread_mutex_unlock(&lock);
    return is_open ? (void *)(index + 1) : NULL;
}

static bool is_listed(const void *handle) {
    return (uintptr_t)handle - 1 < LIBRARY_LIMIT;
}

void *native_library_find(Thread *self, void *handle, const char *name) {
    if (is_listed(handle)) {
        if (!make_ready(self, (uintptr_t)handle)) return NULL;
        handle = handles[(uintptr_t)handle - 1];
    }
    thread_leave_vm(self); /* another thread may hold the dynamic linker's lock for long */
    void *symbol = dlsym(handle, name);
    thread_enter_vm(self);
    return symbol;
}

void native_library_close(void *handle) {
    if (!is_listed(handle)) dlclose(handle);
}

static void *find_boot_symbol(Thread *self, const char *name) {
    for (size_t place = 1; place <= __atomic_load_n(&VM->jni->count, __ATOMIC_ACQUIRE); place++) {
        void *symbol = native_library_find(self, (void *)place, name);
        if (symbol || exception_is_pending(self)) return symbol;
    }
    return NULL;
}

void native_libraries_remember_setup(Method *method, const void *function) {
    Dl_info owner;
    CHECK(dladdr(function, &owner));
    size_t index = 0;
    /* One that was first loaded as another's dependency goes by a different path. */
    while (index < VM->jni->count && !text_ends_with(VM->jni->libraries[index].path, strrchr(owner.dli_fname, '/'))) {
        index++;
    }
    CHECK(index < VM->jni->count);
    VECTOR_PUSH_IN(&VM->jni->arena, &VM->jni->libraries[index].setup, method);
}

/* Java reads the JDK's resources through a buffer over this mapping, and an image holds that buffer's address. */
static bool map_modules(Error *error) {
    AUTO_FREE char *path = memory_format("%smodules", library_folder);
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return error_set_errno(error, "cannot open %s", path);
    modules_bytes = (size_t)status.st_size;
    if (mmap((void *)JDK_MODULES_BASE, modules_bytes, PROT_READ, MAP_PRIVATE | MAP_FIXED_NOREPLACE, descriptor, 0) ==
        MAP_FAILED) {
        return error_set_errno(error, "cannot map %s", path);
    }
    return true;
}

bool native_libraries_start(Thread *self, const char *java_home, Error *error) {
    library_folder = memory_format("%s/lib/", java_home);
    jni_boot_symbol_source = find_boot_symbol;
    if (!map_modules(error)) return false;
    if (VM->jni) {
        image_count = VM->jni->count;
        return true;
    }
    VM->jni = vm_allocate_persistent(1, sizeof *VM->jni);
    VM->jni->arena.is_metadata = true;
    AUTO_FREE char *path = memory_format("%slibjava.so", library_folder);
    return add_library(self, path, error);
}

Bytes native_libraries_jdk_modules(void) {
    return (Bytes){(const uint8_t *)JDK_MODULES_BASE, modules_bytes};
}

void native_libraries_stop(void) {
    for (size_t i = LIBRARY_LIMIT; i-- > 0;) {
        if (handles[i]) dlclose(handles[i]);
        handles[i] = NULL;
    }
    image_count = ready_count = begun_count = 0;
    jni_bindings_clear();
    jni_globals_clear();
    munmap((void *)JDK_MODULES_BASE, modules_bytes);
    free(library_folder);
}

NATIVE(get_native_map) {
    SCOPED_ARENA(arena);
    const char *name = text_after(string_to_utf8(&arena, argument_object(arguments, 0)), library_folder);
    if (!name || !text_equals(name, "modules")) return NO_VALUE;
    return value_object(jni_direct_buffer_new(self, (const void *)JDK_MODULES_BASE, (int64_t)modules_bytes));
}

/* IOUtil asks for libnet, whose hook examines this process's network, so no image could hold the classes of file
 * channels. Only sockets need that, and they all load it again through InetAddress. */
NATIVE(load_boot_library) {
    enum { CALLER_DEPTH = 2 }; /* below BootLoader */
    bool is_for_channels = text_equals(stack_class_descriptor_at(self, CALLER_DEPTH), "Lsun/nio/ch/IOUtil;");
    SCOPED_ARENA(arena);
    if (is_for_channels && text_equals(string_to_utf8(&arena, argument_object(arguments, 1)), "net")) return NO_VALUE;
    return native_run_bytecode(self);
}

NATIVE_METHODS(library_methods) = {
    {"jdk/internal/loader/NativeLibraries", "loadLibrary", "(Ljava/lang/String;)Ljdk/internal/loader/NativeLibrary;",
     load_boot_library},
    /* The initialiser would load libjimage, and the C++ library with it, for this one method. */
    {"jdk/internal/jimage/NativeImageBuffer", "<clinit>", NULL, native_nothing},
    {"jdk/internal/jimage/NativeImageBuffer", "getNativeMap", NULL, get_native_map},
};
