#include "libcore/system/by_name.h"

#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/stack.h"

Class *boot_class_named(Thread *self, const char *descriptor) {
    return class_resolve(self, VM->boot_loader, descriptor);
}

Method *boot_method_named(Thread *self, const char *class_descriptor, const char *name, const char *descriptor) {
    Class *class = boot_class_named(self, class_descriptor);
    if (!class || !class_initialize(self, class)) return NULL;
    Method *method = class_find_declared_method(class, name, descriptor);
    if (!method) throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "%s.%s%s", class_descriptor, name, descriptor);
    return method;
}

bool throw_named(Thread *self, const char *class_descriptor, const char *message) {
    Class *class = boot_class_named(self, class_descriptor);
    return class && throw_class(self, class, message);
}

Value throw_unsupported(Thread *self, const char *feature) {
    throw_new(self, CLASS_UNSUPPORTED_OPERATION_EXCEPTION, "roe does not support %s", feature);
    return NO_VALUE;
}

Value native_unsupported(Thread *self, __attribute__((unused)) uint32_t *arguments) {
    SCOPED_ARENA(arena);
    const Method *method = self->top_frame->method;
    return throw_unsupported(self, arena_format(&arena, "%s.%s", class_name(&arena, method->class), method->name));
}
