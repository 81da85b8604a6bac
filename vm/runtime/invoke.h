/* Calling Java from C. Each of these may collect, and may return with an exception pending; none may be pending
 * before. A static method's class is initialised first. Object arguments are raw: they are safe from the moment of the
 * call, so the only rule is not to collect between reading them and calling. */
#pragma once

#include "runtime/class.h"

/* Runs exactly this method. `words` are its argument_words registers, the receiver first. */
Value invoke_words(Thread *self, Method *method, const uint32_t *words);
/* The same, from one Value for each parameter. `receiver` is ignored for a static method. */
Value invoke_values(Thread *self, Method *method, Object *receiver, const Value *arguments);

/* These take the receiver, if there is one, and then each parameter as int, int64_t, double or Object *. */
Value invoke(Thread *self, KnownMethod method, ...);
Value invoke_method(Thread *self, Method *method, ...);
/* Dispatches on the receiver, which is not null. */
Value invoke_virtual(Thread *self, KnownMethod method, Object *receiver, ...);
/* Makes an object of the constructor's class from the parameters. Returns NULL if that throws. */
MUST_CHECK Object *invoke_constructor(Thread *self, Method *constructor, ...);
