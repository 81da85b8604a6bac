#include "libcore/boot/late_properties.h"

#include "libcore/boot/image_record.h"
#include "libcore/repair_steps.h"
#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"
#include "runtime/string.h"

static const struct {
    const char *name, *descriptor;
} rows[] = {
#define LATE_PROPERTY(name, class) {name, "L" class ";"},
#include "libcore/jdk17/late_properties.def"
};

static bool was_preloaded(const Class *class) {
    return class && class_is_initialized(class) && heap_is_in_image(class->layout.mirror);
}

static void initialize_readers_again(Thread *self, const char *name) {
    for (size_t i = 0; i < COUNT_OF(rows) && !exception_is_pending(self); i++) {
        const Class *class =
            text_equals(rows[i].name, name) ? loader_find_class(VM->boot_loader, rows[i].descriptor) : NULL;
        if (was_preloaded(class)) invoke_method(self, class_find_declared_method(class, "<clinit>", "()V"));
    }
}

/* Properties.put, which every way of setting one property comes down to. */
NATIVE(put_property) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handle key = handle_new(self, argument_object(arguments, 1));
    bool is_system =
        argument_object(arguments, 0) == object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_PROPERTIES);
    Handle previous = handle_new(self, value_as_object(native_call_replaced(self, VM->image->real_properties_put)));
    if (is_system && !exception_is_pending(self) && object_is_instance(handle_get(key), known_class(CLASS_STRING))) {
        initialize_readers_again(self, string_to_utf8(&arena, handle_get(key)));
    }
    return value_object(handle_get(previous));
}

/* No class has this name: the row only gives the function an index. */
NATIVE_METHODS(put_row) = {{"roe/LateProperties", "put", NULL, put_property}};

static void mark_statics_as_rewritten(const Class *class) {
    for (uint32_t i = 0; class && i < class->field_count; i++) {
        class->fields[i].is_rewritten |= field_is_static(&class->fields[i]);
    }
}

bool late_properties_watch(Thread *self, Error *error) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        mark_statics_as_rewritten(loader_find_class(VM->boot_loader, rows[i].descriptor));
    }
    Method *put = boot_method_named(self, "Ljava/util/Properties;", "put",
                                    "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    if (!put) return exception_to_error(self, error);
    VM->image->real_properties_put = arena_copy(&VM->image->arena, put, sizeof *put);
    native_bind_method(put, put_row);
    return true;
}
