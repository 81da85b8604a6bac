/* Resolves the tables of known names. Mirrors cannot be made until java.lang.Class is loaded and its fields are found,
 * so the classes loaded here get theirs afterwards. */
#include "dex/descriptor.h"
#include "runtime/class_internal.h"
#include "runtime/loader.h"

static const char *const class_descriptors[] = {
#define KNOWN_CLASS(class, name) "L" name ";",
#include "runtime/known_rows.def"
};

static const struct {
    const char *name; /* NULL if it is injected */
    KnownClass class;
    char injected_type;
    bool is_rewritten;
} fields[] = {
#define KNOWN_FIELD(class, field, name) {name, CLASS_##class, 0, false},
#define REWRITTEN_FIELD(class, field, name) {name, CLASS_##class, 0, true},
#define INJECTED_FIELD(class, field, type) {NULL, CLASS_##class, type, false},
#include "runtime/known_rows.def"
};

static const struct {
    const char *name, *descriptor;
    KnownClass class;
} methods[] = {
#define KNOWN_METHOD(class, method, name, descriptor) {name, descriptor, CLASS_##class},
#include "runtime/known_rows.def"
};

char known_injected_type(KnownField field, const char *descriptor) {
    bool is_here = !fields[field].name && strcmp(class_descriptors[fields[field].class], descriptor) == 0;
    return is_here ? fields[field].injected_type : '\0';
}

Field *known_field(KnownField field) {
    return class_find_field(known_class(fields[field].class), fields[field].name, NULL);
}

static bool refuse(Error *error, KnownClass class, const char *member, const char *descriptor) {
    SCOPED_ARENA(arena);
    return error_set(error, "this JDK is not supported: it has no %s%s%s%s",
                     descriptor_to_class_name(&arena, class_descriptors[class]), *member ? "." : "", member,
                     descriptor);
}

static bool resolve_members(Error *error) {
    for (size_t i = 0; i < KNOWN_FIELD_COUNT; i++) {
        if (!fields[i].name) continue;
        Field *field = class_find_field(known_class(fields[i].class), fields[i].name, NULL);
        if (!field) return refuse(error, fields[i].class, fields[i].name, "");
        VM->known_field_offsets[i] = (uint16_t)field->offset_bytes;
        field->is_rewritten |= fields[i].is_rewritten;
    }
    for (size_t i = 0; i < KNOWN_METHOD_COUNT; i++) {
        const Method *method = class_find_method(known_class(methods[i].class), methods[i].name, methods[i].descriptor);
        if (!method) return refuse(error, methods[i].class, methods[i].name, methods[i].descriptor);
        VM->known_methods[i] = metadata_id(method);
    }
    return true;
}

static void give_mirror(Class *class, void *self) {
    const Object *mirror = mirror_new(self, class);
    CHECK(mirror);
    group_publish(class->group, &class->layout.mirror, mirror);
}

bool known_resolve(Thread *self, Error *error) {
    for (KnownClass i = 0; i < KNOWN_CLASS_COUNT; i++) {
        VM->known_classes[i] = class_find_without_loader(self, VM->boot_loader, class_descriptors[i]);
        if (!VM->known_classes[i]) return refuse(error, i, "", "");
    }
    if (!resolve_members(error)) return false;
    loader_for_each_class(VM->boot_loader, give_mirror, self);
    for (const char *type = "ZBCSIJFDV"; *type; type++) {
        runtime_lock();
        VM->primitive_classes[*type - 'A'] = class_build_primitive(*type);
        runtime_unlock();
        give_mirror(primitive_class(*type), self);
    }
    known_method(METHOD_REFLECT_ARRAY_NEW_NESTED)->is_hidden = true;
    /* Static fields have offsets only now. */
    VM->is_bootstrapped = resolve_members(error);
    return VM->is_bootstrapped;
}
