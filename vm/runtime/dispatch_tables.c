/* The vtable and the itable (JVMS 5.4.5 and 5.4.6).
 *
 * Every method that a class can be called by has a vtable slot, those that only its interfaces declare included. An
 * itable entry maps an interface's methods to slots, not to methods, so a subclass inherits it unchanged. */
#include "dex/attributes.h"
#include "dex/hierarchy_limits.h"
#include "runtime/class_internal.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"

enum { TRANSITIVE_OVERRIDE_VERSION = 51 };

typedef struct {
    const Class *class;
    Arena *scratch;
    DispatchTables *tables;
    VECTOR(uint32_t) name_hashes; /* of the vtable, so that a search need not visit each method */
    HashTable interfaces;         /* the first of the itable, once that is long */
} Builder;

static bool is_virtual(const Method *method) {
    return !(method->access_flags & (ACC_STATIC | ACC_PRIVATE | ACC_CONSTRUCTOR));
}

static bool is_package_private(const Method *method) {
    return !(method->access_flags & (ACC_PUBLIC | ACC_PROTECTED));
}

static uint16_t add_slot(Builder *builder, Method *method) {
    VECTOR_PUSH_IN(builder->scratch, &builder->tables->vtable, method);
    VECTOR_PUSH_IN(builder->scratch, &builder->name_hashes, method->name_hash);
    return (uint16_t)(builder->name_hashes.count - 1);
}

static bool slot_has(const Builder *builder, size_t slot, const Signature *signature) {
    return builder->name_hashes.items[slot] == signature->name_hash &&
           method_has_signature(builder->tables->vtable.items[slot], signature);
}

/* A method overrides a slot if it overrides what any superclass has had there. Before Java 7, only the nearest counts.
 */
static bool can_override(const Class *class, size_t slot) {
    for (const Class *ancestor = class->super; ancestor && slot < ancestor->vtable_count; ancestor = ancestor->super) {
        const Method *inherited = class_vtable_method(ancestor, (uint32_t)slot);
        if (!is_package_private(inherited) || inherited->class->package == class->package) return true;
        uint32_t version = dex_class_notes(class_dex(class), class->definition).major_version;
        if (version && version < TRANSITIVE_OVERRIDE_VERSION) return false;
    }
    return false;
}

static bool add_class_method(Builder *builder, Method *method, const Method *clash[2]) {
    const Class *class = builder->class;
    Signature signature = signature_of_method(method);
    for (size_t slot = 0; class->super && slot < class->super->vtable_count; slot++) {
        if (!slot_has(builder, slot, &signature) || !can_override(class, slot)) continue;
        const Method *inherited = builder->tables->vtable.items[slot];
        if (inherited->access_flags & ACC_FINAL) {
            clash[0] = method;
            clash[1] = inherited;
            return false;
        }
        builder->tables->vtable.items[slot] = method;
        /* A narrower method needs a slot of its own, which other packages cannot override. */
        if (!is_package_private(method) || is_package_private(inherited)) method->vtable_index = (uint16_t)slot;
    }
    if (method->vtable_index == NO_VTABLE_INDEX) method->vtable_index = add_slot(builder, method);
    return true;
}

static bool is_same_class(const void *entry, const void *class) {
    return entry == class;
}

static bool has_interface(Builder *builder, const Class *interface) {
    enum { SHORT_ITABLE = 32 };
    const DispatchTables *tables = builder->tables;
    if (tables->itable.count <= SHORT_ITABLE) {
        VECTOR_FOR_EACH (entry, &tables->itable) {
            if (entry->interface == interface) return true;
        }
        return false;
    }
    while (builder->interfaces.count < tables->itable.count) {
        Class *next = tables->itable.items[builder->interfaces.count].interface;
        hash_table_add(&builder->interfaces, builder->scratch, hash_word((uintptr_t)next), next);
    }
    return hash_table_find(&builder->interfaces, hash_word((uintptr_t)interface), is_same_class, interface);
}

static void add_interface(Builder *builder, Class *interface) {
    if (has_interface(builder, interface)) return;
    VECTOR_PUSH_IN(builder->scratch, &builder->tables->itable, (InterfaceEntry){.interface = interface});
}

static Method *select_from_interfaces(Builder *builder, const Signature *signature) {
    DispatchTables *tables = builder->tables;
    Method *rival = NULL;
    Method *chosen = itable_find_signature(tables->itable.items, tables->itable.count, signature, &rival);
    if (!rival) return chosen;
    Method *conflict = arena_copy(&builder->class->group->records, chosen, sizeof *chosen);
    conflict->kind = METHOD_IS_CONFLICT;
    conflict->entry_point = (const void *)STUBS_BASE;
    conflict->native_index = (uint32_t)metadata_id(rival);
    return conflict;
}

static uint16_t slot_for_interface_method(Builder *builder, const Method *method) {
    Signature signature = signature_of_method(method);
    for (size_t slot = builder->name_hashes.count; slot-- > 0;) {
        if (!slot_has(builder, slot, &signature)) continue;
        Method **entry = &builder->tables->vtable.items[slot];
        bool is_own = (*entry)->class == builder->class;
        /* A subclass may be unable to override an inherited method that is not public, and still implement this. */
        if (!is_own && !((*entry)->access_flags & ACC_PUBLIC)) continue;
        if (class_is_interface((*entry)->class)) *entry = select_from_interfaces(builder, &signature);
        return (uint16_t)slot;
    }
    return add_slot(builder, select_from_interfaces(builder, &signature));
}

static void map_interface(Builder *builder, InterfaceEntry *entry) {
    const Class *interface = entry->interface;
    uint16_t *slots = ARENA_ARRAY(&builder->class->group->records, uint16_t, interface->vtable_count);
    for (uint32_t i = 0; i < interface->vtable_count; i++) {
        slots[i] = slot_for_interface_method(builder, class_vtable_method(interface, i));
    }
    entry->vtable_indexes = slots;
}

bool dispatch_tables_build(const Class *draft, Arena *scratch, DispatchTables *tables, const Method *clash[2]) {
    Builder builder = {.class = draft, .scratch = scratch, .tables = tables};
    bool is_interface = class_is_interface(draft);
    const Class *super = is_interface ? NULL : draft->super;
    VECTOR_RESERVE_IN(scratch, &tables->vtable, (super ? super->vtable_count : 0) + draft->method_count);
    VECTOR_RESERVE_IN(scratch, &builder.name_hashes, tables->vtable.capacity);
    for (uint32_t i = 0; super && i < super->vtable_count; i++) add_slot(&builder, class_vtable_method(super, i));
    for (uint32_t i = 0; super && i < super->itable_count; i++)
        VECTOR_PUSH_IN(scratch, &tables->itable, super->itable[i]);
    size_t inherited_count = tables->itable.count;

    for (uint32_t i = 0; i < draft->method_count; i++) {
        Method *method = &draft->methods[i];
        if (!is_virtual(method)) continue;
        if (is_interface) {
            method->vtable_index = add_slot(&builder, method);
        } else if (!add_class_method(&builder, method, clash)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < draft->interface_count; i++) {
        Class *interface = draft->interfaces[i];
        for (uint32_t j = 0; j < interface->itable_count; j++) add_interface(&builder, interface->itable[j].interface);
        add_interface(&builder, interface);
        if (tables->itable.count > INTERFACE_LIMIT) return false;
    }
    for (size_t i = inherited_count; i < tables->itable.count && !is_interface; i++) {
        map_interface(&builder, &tables->itable.items[i]);
    }
    return tables->vtable.count < NO_VTABLE_INDEX;
}
