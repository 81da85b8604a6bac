#include "runtime/invoke.h"

#include "runtime/exception.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/upcalls.h"

#include <stdarg.h>

/* Declares zeroed room for a method's arguments, on the stack. */
#define ARGUMENT_WORDS(name, method)             \
    uint32_t name[(method)->argument_words + 1]; \
    memset(name, 0, sizeof(name))

/* Runs `step`, which may collect, while the parameters are in no frame yet: they wait in handles. */
static bool with_parameters_held(Thread *self, const Method *method, uint32_t *words,
                                 bool (*step)(Thread *self, Class *class, uint32_t *words)) {
    HANDLE_SCOPE(self);
    Ref *held[method->argument_words + 1];
    memset(held, 0, sizeof held);
    uint32_t word = method_is_static(method) ? 0 : 1;
    for (const char *type = method_shorty(method) + 1; *type; word += type_word_count(*type++)) {
        if (*type == 'L') held[word] = handle_new(self, ref_decode(words[word])).slot;
    }
    if (!step(self, method->class, words)) return false;
    for (word = 0; word < method->argument_words; word++) {
        if (held[word]) words[word] = *held[word];
    }
    return true;
}

static bool initialize_class(Thread *self, Class *class, uint32_t *words) {
    (void)words;
    return class_initialize(self, class);
}

static bool allocate_receiver(Thread *self, Class *class, uint32_t *words) {
    words[0] = ref_encode(object_new(self, class));
    return words[0] != 0;
}

static Value call(Thread *self, Method *method, uint32_t *words) {
    ASSERT(!exception_is_pending(self));
    if (method_is_static(method) && !class_is_initialized(method->class) &&
        !with_parameters_held(self, method, words, initialize_class)) {
        return NO_VALUE;
    }
    return interpreter_call(self, method, words);
}

Value invoke_words(Thread *self, Method *method, const uint32_t *words) {
    ARGUMENT_WORDS(copy, method);
    for (uint32_t i = 0; i < method->argument_words; i++) copy[i] = words[i];
    return call(self, method, copy);
}

static uint32_t *put_value(uint32_t *words, char type, Value value) {
    *words++ = (uint32_t)value.bits;
    if (type_word_count(type) == 2) *words++ = (uint32_t)(value.bits >> 32);
    return words;
}

Value invoke_values(Thread *self, Method *method, Object *receiver, const Value *arguments) {
    ARGUMENT_WORDS(words, method);
    uint32_t *next = words;
    if (!method_is_static(method)) *next++ = ref_encode(receiver);
    for (const char *type = method_shorty(method) + 1; *type; type++) next = put_value(next, *type, *arguments++);
    return call(self, method, words);
}

/* Fills the words after the receiver's. */
static void read_parameters(const Method *method, va_list *arguments, uint32_t *words) {
    if (!method_is_static(method)) words++;
    for (const char *type = method_shorty(method) + 1; *type; type++) {
        Value value;
        switch (*type) {
        case 'L': value = value_object(va_arg(*arguments, Object *)); break;
        case 'J': value = value_long(va_arg(*arguments, int64_t)); break;
        case 'D': value = value_double(va_arg(*arguments, double)); break;
        case 'F': value = value_float((float)va_arg(*arguments, double)); break;
        default: value = value_int(va_arg(*arguments, int));
        }
        words = put_value(words, *type, value);
    }
}

static Value call_with_list(Thread *self, Method *method, const Object *receiver, va_list *arguments) {
    ARGUMENT_WORDS(words, method);
    words[0] = ref_encode(receiver);
    read_parameters(method, arguments, words);
    return call(self, method, words);
}

static Value call_with_receiver_in_list(Thread *self, Method *method, va_list *arguments) {
    return call_with_list(self, method, method_is_static(method) ? NULL : va_arg(*arguments, Object *), arguments);
}

Value invoke(Thread *self, KnownMethod method, ...) {
    va_list arguments;
    va_start(arguments, method);
    Value result = call_with_receiver_in_list(self, known_method(method), &arguments);
    va_end(arguments);
    return result;
}

Value invoke_method(Thread *self, Method *method, ...) {
    va_list arguments;
    va_start(arguments, method);
    Value result = call_with_receiver_in_list(self, method, &arguments);
    va_end(arguments);
    return result;
}

Value invoke_virtual(Thread *self, KnownMethod method, Object *receiver, ...) {
    Method *target = method_select(self, object_class(receiver), known_method(method));
    if (!target) return NO_VALUE;
    va_list arguments;
    va_start(arguments, receiver);
    Value result = call_with_list(self, target, receiver, &arguments);
    va_end(arguments);
    return result;
}

Object *invoke_constructor(Thread *self, Method *constructor, ...) {
    ARGUMENT_WORDS(words, constructor);
    va_list arguments;
    va_start(arguments, constructor);
    read_parameters(constructor, &arguments, words);
    va_end(arguments);
    if (!with_parameters_held(self, constructor, words, allocate_receiver)) return NULL;
    HANDLE_SCOPE(self);
    Handle object = handle_new(self, ref_decode(words[0]));
    call(self, constructor, words);
    return exception_is_pending(self) ? NULL : handle_get(object);
}
