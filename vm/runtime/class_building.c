/* Makes a class's record from its DEX definition. Nothing here collects. */
#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "runtime/class_internal.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"
#include "runtime/stack.h"

#include <inttypes.h>

static void read_fields(Class *class, DexMembers *members, DexClassNotes *notes) {
    const DexFile *dex = class_dex(class);
    class->field_count = dex_members_field_count(members);
    class->fields = ARENA_ARRAY(&class->group->records, Field, class->field_count);
    DexMember member;
    for (Field *field = class->fields; dex_members_next_field(members, &member); field++) {
        uint16_t flags = notes ? dex_notes_next_member(notes).flags : 0;
        *field = (Field){
            .name = dex_field_name(dex, member.index),
            .descriptor = dex_field_descriptor(dex, member.index),
            .is_stable = flags & DEX_NOTE_STABLE,
            .field_index = (uint16_t)member.index,
            .access_flags = (uint16_t)member.access_flags,
        };
    }
}

static void read_method(Class *class, const DexMember *member, Method *method) {
    const char *name = dex_method_name(class_dex(class), member->index);
    *method = (Method){
        .entry_point = (const void *)STUBS_BASE,
        .unit = class->unit,
        .class = class,
        .name = name,
        .access_flags = member->access_flags,
        .name_hash = hash_text(name),
        .vtable_index = NO_VTABLE_INDEX,
        .method_index = (uint16_t)member->index,
        .is_hidden = class->is_hidden,
    };
    if (member->code) {
        method->instructions = member->code->insns;
        method->register_count = member->code->registers_size;
        method->argument_words = member->code->ins_size;
        if (!class->super && member->access_flags & ACC_CONSTRUCTOR && !method_is_static(method)) {
            method->kind = METHOD_IS_OBJECT_CONSTRUCTOR;
        }
    } else {
        method->argument_words = (uint16_t)(descriptor_shorty_words(method_shorty(method)) + !method_is_static(method));
        method->register_count = method->argument_words;
        method->kind = member->access_flags & ACC_NATIVE ? METHOD_IS_JNI : METHOD_IS_ABSTRACT;
        if (method->kind == METHOD_IS_JNI) method->native_index = VM->jni_method_count++;
    }
    method->frame_bytes = frame_bytes_for(method->register_count);
    method->call_shape = bridges_call_shape(method);
}

static void note_what_it_declares(Class *class, const Method *method) {
    if (method_is_static(method)) return;
    if (class_is_interface(class)) {
        class->declares_defaults |= !(method->access_flags & ACC_ABSTRACT);
    } else if (strcmp(method->name, "finalize") == 0 && strcmp(method_shorty(method), "V") == 0) {
        class->has_finalizer = !method->instructions || method->instructions[0] != OP_RETURN_VOID;
    }
}

static void read_methods(Class *class, DexMembers *members, DexClassNotes *notes) {
    class->method_count = dex_members_method_count(members);
    class->methods = ARENA_ARRAY(&class->group->records, Method, class->method_count);
    DexMember member;
    for (Method *method = class->methods; dex_members_next_method(members, &member); method++) {
        read_method(class, &member, method);
        note_what_it_declares(class, method);
        uint16_t flags = notes ? dex_notes_next_member(notes).flags : 0;
        method->is_caller_sensitive = flags & DEX_NOTE_CALLER_SENSITIVE;
        method->forces_inlining = flags & DEX_NOTE_FORCE_INLINE;
        method->forbids_inlining = flags & DEX_NOTE_DONT_INLINE;
        method->is_hidden |= (flags & DEX_NOTE_HIDDEN) != 0;
    }
}

static void read_members(Class *class) {
    DexClassNotes notes = dex_class_notes(class_dex(class), class->definition);
    class->is_sealed = notes.is_sealed;
    bool is_privileged = class->loader == VM->boot_loader || class->loader == VM->platform_loader;
    DexMembers members = dex_class_members(class_dex(class), class->definition);
    read_fields(class, &members, is_privileged ? &notes : NULL);
    read_methods(class, &members, is_privileged ? &notes : NULL);
}

static void fill_display(Class *class) {
    for (uint32_t depth = 0; depth <= class->depth && depth < DISPLAY_SELF; depth++) {
        class->display[depth] = metadata_id(class->ancestors[depth]);
    }
    class->display[DISPLAY_SELF] = metadata_id(class);
    bool is_ordinary = class->descriptor[0] == 'L' && !class_is_interface(class);
    class->display_index = is_ordinary ? MIN(class->depth, DISPLAY_SELF) : DISPLAY_SELF;
}

/* Moves a draft to its place, which cannot be chosen until the size of the vtable is known. */
static Class *settle(const Class *draft, const DispatchTables *tables) {
    Arena *records = &draft->group->records;
    Class *class = arena_allocate(records, 1, sizeof(Class) + tables->vtable.count * sizeof(MetadataId));
    *class = *draft;
    class->layout.is_unloadable = class->group->is_unloadable;
    for (uint32_t i = 0; i < class->field_count; i++) class->fields[i].class = class;
    for (uint32_t i = 0; i < class->method_count; i++) class->methods[i].class = class;
    class->interfaces = arena_copy(records, draft->interfaces, draft->interface_count * sizeof(Class *));

    class->vtable_count = (uint16_t)tables->vtable.count;
    for (size_t i = 0; i < tables->vtable.count; i++) class->vtable[i] = metadata_id(tables->vtable.items[i]);
    class->itable_count = (uint32_t)tables->itable.count;
    class->itable = class->super && class->super->itable_count == class->itable_count
                        ? class->super->itable
                        : arena_copy(records, tables->itable.items, class->itable_count * sizeof(InterfaceEntry));

    class->depth = class->super ? class->super->depth + 1 : 0;
    class->ancestors = ARENA_ARRAY(records, Class *, class->depth + 1U);
    for (Class *ancestor = class; ancestor; ancestor = ancestor->super) class->ancestors[ancestor->depth] = ancestor;
    fill_display(class);
    return class;
}

Class *class_build(const Class *given, const Method *clash[2]) {
    SCOPED_ARENA(scratch);
    Class draft = *given;
    draft.has_finalizer = draft.super && draft.super->has_finalizer;
    read_members(&draft);
    DispatchTables tables = {0};
    if (!dispatch_tables_build(&draft, &scratch, &tables, clash)) return NULL;
    Class *class = settle(&draft, &tables);
    if (class->is_hidden) {
        class->descriptor = arena_format(&class->group->records, "%.*s+0x%016" PRIxPTR ";",
                                         (int)strlen(draft.descriptor) - 1, draft.descriptor, (uintptr_t) class);
    }
    layout_instance_fields(class);
    if (class->is_from_jdk) natives_bind(class);
    return class;
}

Class *class_build_array(Class *component) {
    SCOPED_ARENA(scratch);
    char type = component->descriptor[0];
    Class *interfaces[] = {known_class(CLASS_CLONEABLE), known_class(CLASS_SERIALIZABLE)};
    Class draft = {
        .layout = {.kind = type_is_reference(type) ? LAYOUT_REFERENCE_ARRAY : LAYOUT_PRIMITIVE_ARRAY,
                   .element_shift = type_size_shift(type),
                   .instance_bytes = sizeof(Array)},
        .state = CLASS_STATE_INITIALIZED,
        .access_flags = ACC_ABSTRACT | ACC_FINAL | (component->access_flags & ACC_PUBLIC),
        .interface_count = COUNT_OF(interfaces),
        .interfaces = interfaces,
        .super = known_class(CLASS_OBJECT),
        .component = component,
        .descriptor = arena_format(&component->group->records, "[%s", component->descriptor),
        .loader = component->loader,
        .group = component->group,
        .package = component->package,
    };
    DispatchTables tables = {0};
    CHECK(dispatch_tables_build(&draft, &scratch, &tables, NULL));
    return settle(&draft, &tables);
}

Class *class_build_primitive(char type) {
    ClassGroup *group = VM->boot_loader->group;
    Class draft = {
        .state = CLASS_STATE_INITIALIZED,
        .access_flags = ACC_ABSTRACT | ACC_FINAL | ACC_PUBLIC,
        .descriptor = arena_copy_text(&group->records, &type, 1),
        .loader = VM->boot_loader,
        .group = group,
        .package = known_class(CLASS_OBJECT)->package,
    };
    return settle(&draft, &(DispatchTables){0});
}
