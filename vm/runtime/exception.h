/* Throwing. An exception stays pending on its thread while each caller returns false or NULL.
 * The throw functions may collect, replace what was pending, and return false. */
#pragma once

#include "runtime/class.h"

static inline bool exception_is_pending(const Thread *self) {
    return self->exception != 0;
}

/* Clears the pending exception and returns it. */
static inline Object *exception_take(Thread *self) {
    Object *exception = ref_decode(self->exception);
    self->exception = 0;
    return exception;
}

static inline bool exception_is(const Thread *self, KnownClass class) {
    return object_is_instance(ref_decode(self->exception), known_class(class));
}

static inline bool throw_object(Thread *self, const Object *exception) {
    self->exception = ref_encode(exception);
    return false;
}

COLD PRINTF_LIKE(3) bool throw_new(Thread *self, KnownClass class, const char *format, ...);
COLD bool throw_without_message(Thread *self, KnownClass class);
/* Runs the class's (String) constructor, or with a NULL message its () constructor. */
COLD bool throw_class(Thread *self, Class *class, const char *message);
/* The pending exception becomes the new one's cause. */
COLD PRINTF_LIKE(3) bool throw_with_cause(Thread *self, KnownClass class, const char *format, ...);
/* Replaces the pending exception with `new class(pending)`. */
COLD bool throw_wrapped(Thread *self, KnownClass class);
/* Throws the LinkageError that the error's kind stands for. */
COLD bool throw_error(Thread *self, const Error *error);

COLD bool throw_null_pointer(Thread *self);
COLD bool throw_index_out_of_bounds(Thread *self, int32_t index, int32_t length);
COLD bool throw_class_cast(Thread *self, const Class *class, const Class *target);
COLD bool throw_stack_overflow(Thread *self);
/* "Java heap space". It allocates nothing. */
COLD bool throw_out_of_memory(Thread *self);
/* For an OutOfMemoryError of another origin that also means that the app wants more memory than it may have. */
COLD void exception_note_out_of_memory(void);

/* Takes the pending exception, and describes it and its causes in one error, running no Java. Returns false. */
COLD bool exception_to_error(Thread *self, Error *error);
/* Makes the errors that throw_out_of_memory uses. May collect. */
MUST_CHECK bool exception_preallocate(Thread *self);
