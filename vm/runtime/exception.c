#include "runtime/exception.h"

#include "base/memory.h"
#include "runtime/backtrace.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { PREALLOCATED_TRACE_DEPTH = 32, DESCRIBED_FRAME_COUNT = 6, DESCRIBED_CAUSE_COUNT = 4, EXIT_OUT_OF_MEMORY = 3 };

#define FORMAT_MESSAGE(message, format)                                                \
    AUTO_FREE char *message = NULL;                                                    \
    va_list arguments;                                                                 \
    va_start(arguments, format);                                                       \
    if (vasprintf(&message, format, arguments) < 0) memory_exhausted("native memory"); \
    va_end(arguments)

static bool throw_ready_made(Thread *self) {
    return throw_object(self, ref_decode(VM->out_of_memory_errors[PREALLOCATED_ERROR_COUNT - 1]));
}

static bool throw_constructed(Thread *self, Class *class, const char *descriptor, const Object *argument) {
    if (runtime_options.runs_no_java) return throw_ready_made(self);
    Method *constructor = class_find_declared_method(class, "<init>", descriptor);
    if (!constructor) {
        SCOPED_ARENA(arena);
        return throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "%s",
                         method_reference_name(&arena, class_name(&arena, class), "<init>", descriptor));
    }
    Object *exception = invoke_constructor(self, constructor, argument);
    return exception ? throw_object(self, exception) : false;
}

bool throw_class(Thread *self, Class *class, const char *message) {
    if (!VM->is_bootstrapped) {
        report("this JDK's class library cannot be loaded: %s", message ? message : "a core class is damaged");
        _exit(EXIT_ROE_FAILED);
    }
    exception_take(self);
    if (!message || runtime_options.runs_no_java) return throw_constructed(self, class, "()V", NULL);
    Object *text = string_from_utf8(self, message);
    return text && throw_constructed(self, class, "(Ljava/lang/String;)V", text);
}

bool throw_new(Thread *self, KnownClass class, const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    return throw_class(self, known_class(class), message);
}

bool throw_without_message(Thread *self, KnownClass class) {
    return throw_class(self, known_class(class), NULL);
}

bool throw_with_cause(Thread *self, KnownClass class, const char *format, ...) {
    HANDLE_SCOPE(self);
    Handle cause = handle_new(self, exception_take(self));
    FORMAT_MESSAGE(message, format);
    throw_class(self, known_class(class), message);
    if (exception_is(self, class) && handle_get(cause)) {
        object_set_object(ref_decode(self->exception), FIELD_THROWABLE_CAUSE, handle_get(cause));
    }
    return false;
}

bool throw_wrapped(Thread *self, KnownClass class) {
    return throw_constructed(self, known_class(class), "(Ljava/lang/Throwable;)V", exception_take(self));
}

bool throw_error(Thread *self, const Error *error) {
    static const KnownClass classes[] = {
        [ERROR_GENERAL] = CLASS_LINKAGE_ERROR,
        [ERROR_FORMAT] = CLASS_CLASS_FORMAT_ERROR,
        [ERROR_VERSION] = CLASS_UNSUPPORTED_CLASS_VERSION_ERROR,
        [ERROR_VERIFY] = CLASS_VERIFY_ERROR,
        [ERROR_NO_CLASS] = CLASS_NO_CLASS_DEF_FOUND_ERROR,
    };
    return throw_class(self, known_class(classes[error->kind]), error->message);
}

bool throw_null_pointer(Thread *self) {
    return throw_without_message(self, CLASS_NULL_POINTER_EXCEPTION);
}

bool throw_index_out_of_bounds(Thread *self, int32_t index, int32_t length) {
    return throw_new(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Index %d out of bounds for length %d", index,
                     length);
}

bool throw_class_cast(Thread *self, const Class *class, const Class *target) {
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_CLASS_CAST_EXCEPTION, "class %s cannot be cast to class %s (%s)",
                     class_name(&arena, class), class_name(&arena, target), classes_whereabouts(&arena, class, target));
}

/* There is no room for a constructor, and Throwable allows for one that has not run. */
bool throw_stack_overflow(Thread *self) {
    exception_take(self);
    const Class *class = known_class(CLASS_STACK_OVERFLOW_ERROR);
    Object *fresh = object_allocate(self, class, class->layout.instance_bytes);
    if (!fresh) return false;
    HANDLE_SCOPE(self);
    Handle error = handle_new(self, fresh);
    backtrace_fill(self, error);
    return throw_object(self, handle_get(error));
}

void exception_note_out_of_memory(void) {
    if (runtime_options.on_out_of_memory) runtime_options.on_out_of_memory();
}

bool throw_out_of_memory(Thread *self) {
    if (runtime_options.dump_full_heap) runtime_options.dump_full_heap(self);
    exception_note_out_of_memory();
    if (runtime_options.exit_on_out_of_memory) {
        dprintf(STDOUT_FILENO, "Terminating due to java.lang.OutOfMemoryError: Java heap space\n");
        _exit(EXIT_OUT_OF_MEMORY);
    }
    if (!VM->out_of_memory_errors[PREALLOCATED_ERROR_COUNT - 1]) {
        report("the heap is too small for the class library to start; give a larger -Xmx");
        _exit(EXIT_FAILURE);
    }
    uint32_t index = PREALLOCATED_ERROR_COUNT - 1;
    if (VM->out_of_memory_errors_used < index) {
        index = MIN(__atomic_fetch_add(&VM->out_of_memory_errors_used, 1, __ATOMIC_RELAXED), index);
    }
    Object *error = ref_decode(VM->out_of_memory_errors[index]);
    if (index < PREALLOCATED_ERROR_COUNT - 1) backtrace_refill(self, error);
    return throw_object(self, error);
}

bool exception_preallocate(Thread *self) {
    HANDLE_SCOPE(self);
    if (!class_initialize(self, known_class(CLASS_STACK_OVERFLOW_ERROR))) return false;
    Handle message = handle_new(self, string_intern_utf8(self, "Java heap space"));
    for (size_t i = 0; i < PREALLOCATED_ERROR_COUNT && !exception_is_pending(self); i++) {
        Handle error = handle_new(self, object_new(self, known_class(CLASS_OUT_OF_MEMORY_ERROR)));
        if (!handle_get(error)) return false;
        object_set_object(handle_get(error), FIELD_THROWABLE_MESSAGE, handle_get(message));
        if (i < PREALLOCATED_ERROR_COUNT - 1 && !backtrace_reserve(self, error, PREALLOCATED_TRACE_DEPTH)) return false;
        VM->out_of_memory_errors[i] = *error.slot;
    }
    return !exception_is_pending(self);
}

static void describe(Buffer *text, const Object *exception) {
    SCOPED_ARENA(arena);
    buffer_append_text(text, class_name(&arena, object_class(exception)));
    const char *message = string_to_utf8(&arena, object_get_object(exception, FIELD_THROWABLE_MESSAGE));
    if (message) buffer_format(text, ": %s", message);
    int32_t depth = MIN(OBJECT_FIELD(int32_t, exception, FIELD_THROWABLE_DEPTH), DESCRIBED_FRAME_COUNT);
    for (int32_t i = 0; i < depth; i++) {
        BacktraceEntry entry = backtrace_entry(exception, i);
        const Method *method = metadata_at(entry.method);
        buffer_format(text, "%s %s.%s:%d", i ? " <" : " at", class_name(&arena, method->class), method->name,
                      method_line_number(method, entry.pc_units));
    }
}

bool exception_to_error(Thread *self, Error *error) {
    SCOPED_BUFFER(text);
    const Object *exception = exception_take(self);
    for (int i = 0; exception && i <= DESCRIBED_CAUSE_COUNT; i++) {
        if (i) buffer_append_text(&text, "; caused by ");
        describe(&text, exception);
        const Object *cause = object_get_object(exception, FIELD_THROWABLE_CAUSE);
        exception = cause == exception ? NULL : cause;
    }
    return error_set(error, "%s", buffer_text(&text));
}
