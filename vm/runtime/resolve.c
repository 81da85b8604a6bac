#include "runtime/resolve.h"

#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "runtime/class_internal.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/link_log.h"
#include "runtime/loader.h"
#include "runtime/loader_constraints.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/package_access.h"
#include "runtime/string.h"

#define LOAD_SLOT(slot) __atomic_load_n(slot, __ATOMIC_ACQUIRE)
#define STORE_SLOT(slot, value) __atomic_store_n(slot, value, __ATOMIC_RELEASE)

/* The JDK was compiled as a whole, and its classes would pass. */
static bool is_checked(const Class *referrer) {
    return !referrer->is_from_jdk;
}

/* Once a class has failed to resolve a name, it always fails with the same error (JVMS 5.4.3). */
struct FailedType {
    FailedType *next;
    const Class *referrer;
    uint32_t type_index;
    Ref error;
};

static const FailedType *find_failure(const Class *referrer, uint32_t type_index) {
    const FailedType *failure = LOAD_SLOT(&referrer->unit->failed_types);
    while (failure && (failure->referrer != referrer || failure->type_index != type_index)) failure = failure->next;
    return failure;
}

static bool repeat_failure(Thread *self, const Class *referrer, uint32_t type_index) {
    const FailedType *failure = find_failure(referrer, type_index);
    if (!failure) return true;
    SCOPED_ARENA(arena);
    Class *error_class = object_class(ref_decode(failure->error));
    throw_class(self, error_class,
                string_to_utf8(&arena, object_get_object(ref_decode(failure->error), FIELD_THROWABLE_MESSAGE)));
    Object *cause = object_get_object(ref_decode(failure->error), FIELD_THROWABLE_CAUSE);
    if (object_class(ref_decode(self->exception)) == error_class && cause != ref_decode(failure->error)) {
        object_set_object(ref_decode(self->exception), FIELD_THROWABLE_CAUSE, cause);
    }
    return false;
}

/* Threads may race to resolve a name, and the first outcome stands for all. `class` is NULL for the pending error. */
static void settle_outcome(Thread *self, Class *referrer, uint32_t type_index, const Class *class) {
    RUNTIME_LOCK_SCOPE();
    MetadataId *slot = &referrer->unit->types[type_index];
    if (*slot || find_failure(referrer, type_index)) return;
    if (class) {
        STORE_SLOT(slot, metadata_id(class));
        return;
    }
    FailedType *failure = ARENA_NEW(&referrer->group->slots, FailedType);
    *failure = (FailedType){referrer->unit->failed_types, referrer, type_index, 0};
    group_store_root(referrer->group, &failure->error, ref_decode(self->exception));
    STORE_SLOT(&referrer->unit->failed_types, failure);
}

static Class *link_type(Thread *self, Class *referrer, uint32_t type_index, bool by_component) {
    MetadataId *slot = &referrer->unit->types[type_index];
    if (LOAD_SLOT(slot)) return metadata_at(*slot);
    if (referrer->unit->failed_types && !repeat_failure(self, referrer, type_index)) return NULL;
    const char *descriptor = dex_type_descriptor(class_dex(referrer), type_index);
    Class *class = class_resolve_from(self, referrer, by_component ? descriptor + 1 : descriptor);
    if (class && by_component) class = class_array_of(self, class);
    bool is_apps_own = is_checked(referrer) && !referrer->skips_access_checks;
    if (class && is_apps_own && !package_access_check(self, referrer->loader, referrer, class)) return NULL;
    bool is_usable = class && (!is_checked(referrer) || class_check_access(self, referrer, class));
    if (!is_usable && !exception_is(self, CLASS_LINKAGE_ERROR)) return NULL;
    settle_outcome(self, referrer, type_index, is_usable ? class : NULL);
    if (is_usable) return repeat_failure(self, referrer, type_index) ? class : NULL;
    if (class || !LOAD_SLOT(slot)) return NULL;
    (void)exception_take(self);
    return metadata_at(*slot);
}

Class *resolve_type(Thread *self, Class *referrer, uint32_t type_index) {
    return link_type(self, referrer, type_index, false);
}

Class *resolve_new_array_type(Thread *self, Class *referrer, uint32_t type_index) {
    return link_type(self, referrer, type_index, true);
}

Object *resolve_string(Thread *self, DexUnit *unit, uint32_t string_index) {
    Ref *slot = &unit->strings[string_index];
    if (LOAD_SLOT(slot)) return ref_decode(*slot);
    link_log_string(unit, string_index);
    const Object *string = string_intern_utf8(self, dex_string(&unit->dex, string_index));
    return string ? group_publish(unit->group, slot, string) : NULL;
}

static bool check_member_access(Thread *self, Class *referrer, const Class *named, Class *declaring,
                                uint32_t access_flags, const Field *field, const Method *method) {
    if (member_is_accessible(self, referrer, named, declaring, access_flags)) return true;
    if (exception_is_pending(self)) return false;
    SCOPED_ARENA(arena);
    const char *member = field ? arena_format(&arena, "field %s.%s", class_name(&arena, declaring), field->name)
                               : arena_format(&arena, "method '%s'", method_full_name(&arena, method));
    return throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s%s (%s)",
                     class_name(&arena, referrer), access_flags & ACC_ABSTRACT ? "abstract " : "",
                     access_flags & ACC_PROTECTED ? "protected " : "", access_flags & ACC_PRIVATE ? "private " : "",
                     member, classes_whereabouts(&arena, referrer, declaring));
}

/* Fields */

static Field *find_field(const DexUnit *unit, uint32_t field_index, const Class *named) {
    Field *field = named->unit == unit ? class_field_by_index(named, field_index) : NULL;
    if (field) return field;
    return class_find_field(named, dex_field_name(&unit->dex, field_index),
                            dex_field_descriptor(&unit->dex, field_index));
}

/* A store may skip the slow path if it needs no fence, and whoever can make it through this unit is allowed to. */
static InstanceFieldSlot offsets_of(const DexUnit *unit, const Field *field) {
    uint16_t offset = field->offset_bytes <= UINT16_MAX ? (uint16_t)field->offset_bytes : 0;
    bool is_guarded =
        field->access_flags & ACC_FINAL && (field->class->unit != unit || field->class->stores_finals_late);
    return (InstanceFieldSlot){offset, field->access_flags & ACC_VOLATILE || is_guarded ? 0 : offset};
}

static void fill_field_slots(DexUnit *unit, uint32_t field_index, const Field *field) {
    /* An odex may have it already, on a page that is still shared. */
    if (!field_is_static(field) && !unit->instance_fields[field_index].get_offset) {
        unit->instance_fields[field_index] = offsets_of(unit, field);
    }
    STORE_SLOT(&unit->fields[field_index], metadata_id(field));
}

static Field *link_field(Thread *self, Class *referrer, uint32_t field_index) {
    DexUnit *unit = referrer->unit;
    if (LOAD_SLOT(&unit->fields[field_index])) return metadata_at(unit->fields[field_index]);
    const Class *named = resolve_type(self, referrer, unit->dex.fields[field_index].class_index);
    if (!named) return NULL;
    Field *field = find_field(unit, field_index, named);
    if (!field) {
        throw_new(self, CLASS_NO_SUCH_FIELD_ERROR, "%s", dex_field_name(&unit->dex, field_index));
        return NULL;
    }
    if (is_checked(referrer) &&
        (!check_member_access(self, referrer, named, field->class, field->access_flags, field, NULL) ||
         !loader_constrain_field(self, referrer, field))) {
        return NULL;
    }
    fill_field_slots(unit, field_index, field);
    return field;
}

static bool may_store_final(const Method *referrer, const Field *field) {
    const Class *class = referrer->class;
    if (class->skips_access_checks) return true;
    if (field->class != class) return false;
    bool is_initializer =
        referrer->access_flags & ACC_CONSTRUCTOR && method_is_static(referrer) == field_is_static(field);
    return is_initializer || dex_class_notes(class_dex(class), class->definition).major_version < STRICT_FINAL_VERSION;
}

static bool check_final_store(Thread *self, const Method *referrer, const Field *field) {
    if (may_store_final(referrer, field)) return true;
    const Class *class = referrer->class;
    SCOPED_ARENA(arena);
    const char *culprit =
        field->class == class ? arena_format(&arena, "method (%s) than the initializer method %s ", referrer->name,
                                             field_is_static(field) ? "<clinit>" : "<init>")
                              : arena_format(&arena, "class (%s) than the field's declaring class",
                                             class_name(&arena, class));
    return throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "Update to %s final field %s.%s attempted from a different %s",
                     field_is_static(field) ? "static" : "non-static", class_name(&arena, field->class), field->name,
                     culprit);
}

Field *resolve_field(Thread *self, const Method *referrer, uint32_t field_index, bool is_static, FieldAccess access) {
    Field *field = link_field(self, referrer->class, field_index);
    if (!field) return NULL;
    if (field_is_static(field) != is_static) {
        SCOPED_ARENA(arena);
        throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Expected %s field %s.%s",
                  is_static ? "static" : "non-static", class_name(&arena, field->class), field->name);
        return NULL;
    }
    return access == FIELD_PUT && field->access_flags & ACC_FINAL && !check_final_store(self, referrer, field) ? NULL
                                                                                                               : field;
}

static void fill_static_field_slot(DexUnit *unit, uint32_t field_index, const Field *field) {
    StaticFieldSlot *slot = &unit->static_fields[field_index];
    if (slot->holder || !class_is_initialized(field->class)) return;
    group_publish(unit->group, &slot->holder, class_mirror(field->class));
    /* The interpreter tests the offset, so that comes last. */
    InstanceFieldSlot offsets = offsets_of(unit, field);
    STORE_SLOT(&slot->offsets.get_offset, offsets.get_offset);
    STORE_SLOT(&slot->offsets.put_offset, field->access_flags & ACC_FINAL ? 0 : offsets.put_offset);
}

bool resolve_initialize_field(Thread *self, DexUnit *unit, uint32_t field_index, const Field *field) {
    if (!class_initialize(self, field->class)) return false;
    fill_static_field_slot(unit, field_index, field);
    return true;
}

/* Methods */

static Method *unless_inherited_constructor(Method *method, const Class *named) {
    return method && method->access_flags & ACC_CONSTRUCTOR && method->class != named ? NULL : method;
}

static Method *find_method(const DexUnit *unit, uint32_t method_index, const Class *named) {
    Method *method = named->unit == unit ? class_method_by_index(named, method_index) : NULL;
    if (method) return method;
    Signature signature = signature_of_reference(&unit->dex, method_index);
    return unless_inherited_constructor(class_find_signature(named, &signature), named);
}

uint32_t method_vtable_index_in(const Class *class, const Method *method) {
    if (!class_is_interface(method->class)) return method->vtable_index;
    return class_find_interface(class, method->class)->vtable_indexes[method->vtable_index];
}

static void fill_method_slots(DexUnit *unit, uint32_t method_index, const Class *named, const Method *method) {
    MetadataId slot = metadata_id(method);
    if (method_is_static(method)) {
        if (class_is_initialized(method->class)) slot |= METHOD_SLOT_READY_STATIC;
    } else {
        slot |= METHOD_SLOT_INSTANCE;
    }
    if (method->vtable_index != NO_VTABLE_INDEX) {
        if (class_is_interface(named)) {
            if (class_is_interface(method->class)) slot |= METHOD_SLOT_INTERFACE;
        } else if (!unit->vtable_indexes[method_index]) {
            unit->vtable_indexes[method_index] = (uint16_t)(method_vtable_index_in(named, method) + 1);
        }
    }
    STORE_SLOT(&unit->methods[method_index], slot);
}

static bool throw_no_such_method(Thread *self, const Class *named, const char *name, const char *descriptor) {
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "'%s'",
                     method_reference_name(&arena, class_name(&arena, named), name, descriptor));
}

static bool is_open_to_all(const Class *named, const Method *method) {
    return (class_is_array(named) && strcmp(method->name, "clone") == 0) ||
           method == known_method(METHOD_REFLECT_ARRAY_NEW_NESTED); /* it stands for multianewarray */
}

static bool check_method_access(Thread *self, Class *referrer, const Class *named, const Method *method) {
    if (is_open_to_all(named, method)) return true;
    return check_member_access(self, referrer, named, method->class, method->access_flags, NULL, method) &&
           loader_constrain_method(self, referrer, method);
}

/* `owner` is what the reference itself says, which matters for calls that are not dispatched. */
static bool is_right_owner_kind(const Class *named, InvokeKind kind, DexOwnerKind owner) {
    if (kind == INVOKE_VIRTUAL) owner = DEX_OWNER_CLASS;
    if (kind == INVOKE_INTERFACE) owner = DEX_OWNER_INTERFACE;
    return owner == DEX_OWNER_UNKNOWN || (owner == DEX_OWNER_INTERFACE) == class_is_interface(named);
}

static bool check_owner_kind(Thread *self, const Class *named, InvokeKind kind, DexOwnerKind owner) {
    if (is_right_owner_kind(named, kind, owner)) return true;
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Found %s %s, but %s was expected",
                     class_is_interface(named) ? "interface" : "class", class_name(&arena, named),
                     class_is_interface(named) ? "class" : "interface");
}

static Method *link_method(Thread *self, Class *referrer, uint32_t method_index, InvokeKind kind) {
    DexUnit *unit = referrer->unit;
    const Class *named = resolve_type(self, referrer, unit->dex.methods[method_index].class_index);
    if (!named) return NULL;
    MetadataId slot = LOAD_SLOT(&unit->methods[method_index]);
    DexOwnerKind owner = DEX_OWNER_UNKNOWN;
    if (!slot && is_checked(referrer))
        owner = dex_class_method_owner_kind(&unit->dex, referrer->definition, method_index);
    if (!check_owner_kind(self, named, kind, owner)) return NULL;
    if (slot) return metadata_at(slot & ~METHOD_SLOT_BITS);
    Method *method = find_method(unit, method_index, named);
    if (!method) {
        SCOPED_ARENA(arena);
        throw_no_such_method(self, named, dex_method_name(&unit->dex, method_index),
                             dex_proto_descriptor(&unit->dex, unit->dex.methods[method_index].proto_index, &arena));
        return NULL;
    }
    if (is_checked(referrer) && !check_method_access(self, referrer, named, method)) return NULL;
    fill_method_slots(unit, method_index, named, method);
    return method;
}

static bool check_static(Thread *self, const Method *method, InvokeKind kind) {
    if (method_is_static(method) == (kind == INVOKE_STATIC)) return true;
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s method '%s'",
                     kind == INVOKE_STATIC ? "Expected static" : "Expecting non-static",
                     method_full_name(&arena, method));
}

Method *resolve_method(Thread *self, Class *referrer, uint32_t method_index, InvokeKind kind) {
    Method *method = link_method(self, referrer, method_index, kind);
    return method && check_static(self, method, kind) ? method : NULL;
}

Method *resolve_named_method(Thread *self, Class *referrer, const Class *named, const char *name,
                             const char *descriptor, InvokeKind kind) {
    if (!check_owner_kind(self, named, kind, DEX_OWNER_UNKNOWN)) return NULL;
    Method *method = unless_inherited_constructor(class_find_method(named, name, descriptor), named);
    if (!method) throw_no_such_method(self, named, name, descriptor);
    if (!method || (referrer && is_checked(referrer) && !check_method_access(self, referrer, named, method)))
        return NULL;
    return check_static(self, method, kind) ? method : NULL;
}

bool resolve_initialize_method(Thread *self, DexUnit *unit, uint32_t method_index, const Method *method) {
    if (!class_initialize(self, method->class)) return false;
    if (class_is_initialized(method->class)) {
        STORE_SLOT(&unit->methods[method_index], metadata_id(method) | METHOD_SLOT_READY_STATIC);
    }
    return true;
}

Method *method_select_quietly(const Class *class, Method *method) {
    if (class_is_interface(method->class) && !class_find_interface(class, method->class)) return NULL;
    if (method->vtable_index == NO_VTABLE_INDEX) return method;
    return class_vtable_method(class, method_vtable_index_in(class, method));
}

Method *method_select(Thread *self, const Class *class, Method *method) {
    Method *selected = method_select_quietly(class, method);
    if (selected) return selected;
    SCOPED_ARENA(arena);
    throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Class %s does not implement the requested interface %s",
              class_name(&arena, class), class_name(&arena, method->class));
    return NULL;
}

/* Quietly */

static Class *find_type_quietly(const Class *referrer, uint32_t type_index, bool checks_access) {
    MetadataId slot = LOAD_SLOT(&referrer->unit->types[type_index]);
    if (slot) return metadata_at(slot);
    if (find_failure(referrer, type_index)) return NULL;
    const char *descriptor = dex_type_descriptor(class_dex(referrer), type_index);
    const char *element = descriptor + strspn(descriptor, "[");
    if (referrer->is_hidden && strcmp(element, dex_class_descriptor(class_dex(referrer), referrer->definition)) == 0) {
        return element == descriptor ? (Class *)referrer : NULL;
    }
    Class *class = class_find_loaded(referrer->loader, descriptor);
    if (class && is_checked(referrer) && package_access_needs_check(referrer->loader, class)) return NULL;
    return class && checks_access && !class_can_access(referrer, class) ? NULL : class;
}

Class *resolve_type_quietly(const Class *referrer, uint32_t type_index) {
    return find_type_quietly(referrer, type_index, is_checked(referrer));
}

static bool is_surely_usable(Class *referrer, const Class *named, Class *declaring, uint32_t access_flags) {
    return !loaders_can_disagree(referrer, declaring) &&
           member_is_accessible(NULL, referrer, named, declaring, access_flags);
}

static Field *find_field_quietly(Class *referrer, uint32_t field_index) {
    const DexUnit *unit = referrer->unit;
    MetadataId slot = LOAD_SLOT(&unit->fields[field_index]);
    if (slot) return metadata_at(slot);
    /* An odex has offsets only for what it has checked. */
    bool checks_access = is_checked(referrer) && !unit->instance_fields[field_index].get_offset;
    const Class *named = find_type_quietly(referrer, unit->dex.fields[field_index].class_index, checks_access);
    Field *field = named ? find_field(unit, field_index, named) : NULL;
    return field && checks_access && !is_surely_usable(referrer, named, field->class, field->access_flags) ? NULL
                                                                                                           : field;
}

Field *resolve_field_quietly(const Method *referrer, uint32_t field_index, bool is_static, FieldAccess access) {
    Field *field = find_field_quietly(referrer->class, field_index);
    if (!field || field_is_static(field) != is_static) return NULL;
    return access == FIELD_PUT && field->access_flags & ACC_FINAL && !may_store_final(referrer, field) ? NULL : field;
}

static bool may_call(Class *referrer, uint32_t method_index, InvokeKind kind, const Class *named,
                     const Method *method) {
    DexOwnerKind owner = dex_class_method_owner_kind(class_dex(referrer), referrer->definition, method_index);
    return is_right_owner_kind(named, kind, owner) &&
           (is_open_to_all(named, method) || is_surely_usable(referrer, named, method->class, method->access_flags));
}

Method *resolve_method_quietly(Class *referrer, uint32_t method_index, InvokeKind kind, Class **named) {
    const DexUnit *unit = referrer->unit;
    MetadataId slot = LOAD_SLOT(&unit->methods[method_index]);
    bool checks_access = is_checked(referrer) && !slot && !unit->vtable_indexes[method_index];
    *named = find_type_quietly(referrer, unit->dex.methods[method_index].class_index, checks_access);
    if (!*named || !is_right_owner_kind(*named, kind, DEX_OWNER_UNKNOWN)) return NULL;
    Method *method = slot ? metadata_at(slot & ~METHOD_SLOT_BITS) : find_method(unit, method_index, *named);
    if (!method || method_is_static(method) != (kind == INVOKE_STATIC)) return NULL;
    return !checks_access || may_call(referrer, method_index, kind, *named, method) ? method : NULL;
}

/* Ahead of time */

void resolve_loaded_entries(DexUnit *unit) {
    const DexFile *dex = &unit->dex;
    for (uint32_t i = 0; i < dex->type_count; i++) {
        const Class *class = class_find_loaded(unit->loader, dex_type_descriptor(dex, i));
        if (class) unit->types[i] = metadata_id(class);
    }
    for (uint32_t i = 0; i < dex->field_count; i++) {
        MetadataId named = unit->types[dex->fields[i].class_index];
        const Field *field = named ? find_field(unit, i, metadata_at(named)) : NULL;
        if (field) fill_field_slots(unit, i, field);
        if (field && field_is_static(field)) fill_static_field_slot(unit, i, field);
    }
    for (uint32_t i = 0; i < dex->method_count; i++) {
        MetadataId named = unit->types[dex->methods[i].class_index];
        const Method *method = named ? find_method(unit, i, metadata_at(named)) : NULL;
        if (method) fill_method_slots(unit, i, metadata_at(named), method);
    }
}
