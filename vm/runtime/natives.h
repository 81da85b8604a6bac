/* Direct natives: methods of the JDK that are C functions of the VM, called with no JNI in between. A row may also
 * replace a method that has bytecode. The function runs in the VM, with a frame of its own on the stack, and takes no
 * lock for `synchronized`. It throws by leaving an exception pending. It needs its own HANDLE_SCOPE to make handles. */
#pragma once

#include "runtime/class.h"

/* `arguments` are the frame's registers: the receiver if there is one, then the parameters, with two words for a long
 * or a double. They are roots, so read an object from them again after anything that may collect. */
typedef Value NativeFunction(Thread *self, uint32_t *arguments);

/* Begins a NativeFunction, which need not use its parameters. */
#define NATIVE(name) \
    static Value name(__attribute__((unused)) Thread *self, __attribute__((unused)) uint32_t *arguments)

typedef struct {
    const char *class_name; /* "java/lang/Object" */
    const char *name;
    const char *descriptor; /* NULL for every method of that name */
    NativeFunction *function;
} NativeMethod;

/* Begins a table of rows. The linker joins all tables, and a method records its row's place in the whole. */
#define NATIVE_METHODS(name) \
    __attribute__((section("roe_natives"), used, aligned(sizeof(NativeMethod)))) static const NativeMethod name[]

extern const NativeMethod native_methods_start[] __asm__("__start_roe_natives");
extern const NativeMethod native_methods_end[] __asm__("__stop_roe_natives");

/* Does nothing, and returns 0, false or null. */
Value native_nothing(Thread *self, uint32_t *arguments);

static inline Handle argument_handle(uint32_t *arguments, size_t word) {
    return (Handle){&arguments[word]};
}

static inline Object *argument_object(const uint32_t *arguments, size_t word) {
    return ref_decode(arguments[word]);
}

/* The argument is a java.lang.Class, and not null. */
static inline Class *argument_class(const uint32_t *arguments, size_t word) {
    return class_of_mirror(ref_decode_nonnull(arguments[word]));
}

static inline int32_t argument_int(const uint32_t *arguments, size_t word) {
    return (int32_t)arguments[word];
}

static inline Value argument_wide(const uint32_t *arguments, size_t word) {
    Value value;
    memcpy(&value, &arguments[word], sizeof value);
    return value;
}

static inline int64_t argument_long(const uint32_t *arguments, size_t word) {
    return argument_wide(arguments, word).as_long;
}

static inline float argument_float(const uint32_t *arguments, size_t word) {
    return (Value){.bits = arguments[word]}.as_float;
}

static inline double argument_double(const uint32_t *arguments, size_t word) {
    return argument_wide(arguments, word).as_double;
}

/* For the bootstrap: indexes the rows by class. */
void natives_index(void);
/* Binds a JDK class's methods to their rows. The caller holds the runtime lock. */
void natives_bind(Class *class);
/* Makes one method run a row's function. No call of it is in progress. */
void native_bind_method(Method *method, const NativeMethod *row);
/* For a native that leaves some cases to the bytecode that it replaced: runs that on the native's own arguments, which
 * are stale afterwards. May collect. */
Value native_run_bytecode(Thread *self);
/* For a native that wraps the method that it replaced: runs `real`, a copy of that method from before, on the native's
 * own arguments and in place of its frame. Those arguments are stale afterwards. May collect. */
Value native_call_replaced(Thread *self, Method *real);
