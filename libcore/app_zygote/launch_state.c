#include "libcore/app_zygote/launch_state.h"

#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"

static const struct {
    const char *descriptor, *method;
} rows[] = {
#define LAUNCH_STATE(class, method) {"L" class ";", method},
#include "libcore/jdk17/launch_state.def"
};

static Class *classes[COUNT_OF(rows)];

bool launch_state_watch(Thread *self) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Class *class = classes[i] = boot_class_named(self, rows[i].descriptor);
        if (!class) return false;
        for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
            field->is_rewritten |= field_is_static(field);
        }
    }
    return true;
}

bool launch_state_renew(Thread *self) {
    for (size_t i = 0; i < COUNT_OF(rows) && !exception_is_pending(self); i++) {
        if (class_is_initialized(classes[i]))
            invoke_method(self, class_find_declared_method(classes[i], rows[i].method, "()V"));
    }
    return !exception_is_pending(self);
}
