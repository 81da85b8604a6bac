/* Which C function stands for a JNI method, and how libffi calls it. Metadata holds no C pointer, so bindings are in
 * a table of this process, by Method.native_index. They are never freed while the VM runs. */
#pragma once

#include "runtime/class.h"

#include <ffi.h>

typedef struct {
    void *function; /* NULL after UnregisterNatives */
    const char *shorty;
    bool is_synchronized;
    ffi_cif interface;
    ffi_type *parameter_types[];
} Binding;

/* Looks the function up by its mangled names if there is none yet. Throws UnsatisfiedLinkError. May collect. */
MUST_CHECK Binding *jni_binding_resolve(Thread *self, Method *method);
/* The same for a method of the boot loader, if jni_boot_symbol_source has its function. It asks no class loader. */
void jni_bind_if_present(Thread *self, Method *method);
/* Forgets every binding, when the libraries have been unloaded. There is one thread. */
void jni_bindings_clear(void);

/* Finds a symbol in the JDK's own libraries. NULL may come with an exception. May collect. */
extern void *(*jni_boot_symbol_source)(Thread *self, const char *name);
/* If set, it is told before each call of a JNI method. */
extern void (*jni_call_observer)(Thread *self, Method *method, void *function);

/* For -verbose:jni. */
extern bool jni_announces_bindings;
