#include "libcore/boot/kept_statics.h"

#include "base/memory.h"
#include "libcore/boot/image_record.h"
#include "libcore/class_path/class_path.h"
#include "libcore/repair_steps.h"
#include "libcore/specialize.h"
#include "libcore/system/by_name.h"
#include "libcore/system/process.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"
#include "runtime/string.h"

#include <sys/stat.h>

enum { PROPERTY_LIMIT = 4 };

static const struct Row {
    const char *descriptor, *file;
    bool asks_for_services;
    const char *properties[PROPERTY_LIMIT + 1];
} rows[] = {
#define KEPT_STATICS(class, file, services, ...) {"L" class ";", file, services, {__VA_ARGS__}},
#include "libcore/jdk17/kept_statics.def"
};

typedef struct {
    int64_t size_bytes, modified_s, modified_ns, processor_count;
} Version;

/* One for each row. */
struct KeptStatics {
    Method *initializer;
    Method real_initializer;
    Version version;
    /* Both are by the field's place in its class. */
    Ref objects; /* an Object[] */
    Value *numbers;
};

static Version version_of(const struct Row *row, const char *java_home) {
    if (!row->file) return (Version){.processor_count = process_processor_count()};
    AUTO_FREE char *path = memory_format("%s/%s", java_home, row->file);
    struct stat status;
    if (stat(path, &status) != 0) return (Version){.size_bytes = -1};
    return (Version){status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, 0};
}

/* In an app */

static bool is_set(Thread *self, const char *property) {
    Object *key = string_share_utf8(self, property);
    Object *properties = object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_PROPERTIES);
    return !key || invoke_virtual(self, METHOD_PROPERTIES_GET, properties, key).as_ref || exception_is_pending(self);
}

static bool still_holds(Thread *self, const struct Row *row, const struct KeptStatics *kept) {
    if (object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_SECURITY_MANAGER)) return false;
    for (const char *const *property = row->properties; *property; property++) {
        if (is_set(self, *property)) return false;
    }
    Version version = version_of(row, launch_java_home());
    return memcmp(&version, &kept->version, sizeof version) == 0 &&
           !(row->asks_for_services && class_path_may_have_services());
}

NATIVE(initialize_from_image) {
    size_t index = 0;
    while (VM->image->kept_statics[index].initializer != self->top_frame->method) index++;
    struct KeptStatics *kept = &VM->image->kept_statics[index];
    if (!still_holds(self, &rows[index], kept))
        return exception_is_pending(self) ? NO_VALUE : native_call_replaced(self, &kept->real_initializer);
    const Class *class = kept->initializer->class;
    for (int32_t i = 0; i < array_length(ref_decode(kept->objects)); i++) {
        const Object *object = array_get_object(ref_decode(kept->objects), i);
        if (field_is_static(&class->fields[i]))
            field_set(&class->fields[i], NULL, object ? value_object(object) : kept->numbers[i]);
    }
    return NO_VALUE;
}

/* No class has this name: the row only gives the function an index. */
NATIVE_METHODS(initializer_row) = {{"roe/KeptStatics", "initialize", NULL, initialize_from_image}};

/* In the builder */

static bool take(Thread *self, const struct Row *row, const char *java_home, struct KeptStatics *kept) {
    kept->version = version_of(row, java_home);
    Class *class = boot_class_named(self, row->descriptor);
    if (!class || !class_initialize(self, class)) return false;
    kept->numbers = ARENA_ARRAY(&VM->image->arena, Value, class->field_count);
    Object *objects = array_new_of(self, known_class(CLASS_OBJECT), (int32_t) class->field_count);
    if (!objects) return false;
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (!field_is_static(field)) continue;
        if (*field->descriptor == 'L' || *field->descriptor == '[') {
            array_set_object(objects, (int32_t)i, value_as_object(field_get(field, NULL)));
        } else {
            kept->numbers[i] = field_get(field, NULL);
        }
    }
    group_publish(VM->boot_loader->group, &kept->objects, objects);
    kept->initializer = class_find_declared_method(class, "<clinit>", "()V");
    return true;
}

bool kept_statics_take(Thread *self, const char *java_home) {
    VM->image->kept_statics = ARENA_ARRAY(&VM->image->arena, struct KeptStatics, COUNT_OF(rows));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!take(self, &rows[i], java_home, &VM->image->kept_statics[i])) return false;
    }
    return true;
}

void kept_statics_offer(void) {
    for (size_t i = 0; VM->image->kept_statics && i < COUNT_OF(rows); i++) {
        struct KeptStatics *kept = &VM->image->kept_statics[i];
        kept->real_initializer = *kept->initializer;
        native_bind_method(kept->initializer, initializer_row);
    }
}
