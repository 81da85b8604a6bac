#include "tests/fuzz/support/dex_use.h"

#include "base/file.h"
#include "base/paths.h"
#include "dex/attributes.h"
#include "tests/fuzz/support/fuzz.h"
#include "verifier/dex_hierarchy.h"
#include "verifier/reference_map.h"

static const Odex *boot_odex(void) {
    static Odex odex;
    if (odex.dex_count) return &odex;
    SCOPED_ARENA(arena);
    Error error;
    Bytes bytes;
    const char *folder = paths_private_folder(&arena, &error);
    if (!folder || !file_map(arena_format(&arena, "%s/boot.odex", folder), &bytes, &error) ||
        !odex_open(bytes, &odex, &error)) {
        fatal("%s", error.message);
    }
    return &odex;
}

static void touch_bytes(Bytes bytes) {
    volatile uint8_t last = bytes.size ? bytes.bytes[bytes.size - 1] : 0;
    (void)last;
}

static void touch_classes(DexClassList list) {
    for (uint32_t i = 0; i < list.count; i++) CHECK(strlen(list.descriptors[i]) > 0);
}

static void touch_members(const DexMemberAttributes *members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const DexMemberAttributes *member = &members[i];
        fuzz_touch_text(member->signature);
        touch_bytes(member->annotations);
        touch_bytes(member->type_annotations);
        touch_bytes(member->parameter_annotations);
        touch_bytes(member->annotation_default);
        touch_classes(member->exceptions);
        for (uint32_t j = 0; j < member->parameter_count; j++) fuzz_touch_text(member->parameters[j].name);
    }
}

static void decode_attributes(const DexFile *dex, const DexClassDef *class_def) {
    SCOPED_ARENA(arena);
    DexClassAttributes attributes = dex_class_attributes(dex, class_def, &arena);
    fuzz_touch_text(attributes.signature);
    fuzz_touch_text(attributes.enclosing_method_descriptor);
    touch_classes(attributes.nest_members);
    touch_classes(attributes.permitted_subclasses);
    touch_classes(attributes.member_classes);
    const DexReflection *reflection = dex_class_reflection(dex, class_def, &arena);
    DexMembers members = dex_class_members(dex, class_def);
    touch_members(reflection->fields, dex_members_field_count(&members));
    touch_members(reflection->methods, dex_members_method_count(&members));
    touch_bytes(reflection->of_class.annotations);
    for (uint32_t i = 0; i < reflection->of_class.component_count; i++)
        fuzz_touch_text(reflection->of_class.components[i].descriptor);
    const DexPoolEntry *entry = dex_reflection_find_pool_entry(reflection, 1);
    if (entry && entry->kind == DEX_VALUE_STRING) fuzz_touch_text(entry->text);
    if (dex->method_count) dex_class_method_owner_kind(dex, class_def, dex->method_count - 1);
}

static void decode_call_sites(const DexFile *dex) {
    for (uint32_t i = 0; i < dex->call_site_count; i++) {
        DexCallSite site = dex_call_site(dex, i);
        CHECK(site.bootstrap_handle_index < dex->method_handle_count);
        CHECK(site.name_index < dex->string_count && site.proto_index < dex->proto_count);
        for (DexValue argument; dex_call_site_next_argument(&site, &argument);)
            CHECK(argument.kind != DEX_VALUE_DYNAMIC_CONSTANT || argument.index < dex->call_site_count);
    }
}

static void map_verified_methods(const DexFile *dex, const DexClassDef *class_def) {
    DexClassNotes notes = dex_class_notes(dex, class_def);
    DexMembers members = dex_class_members(dex, class_def);
    DexMember member;
    while (dex_members_next_field(&members, &member)) dex_notes_next_member(&notes);
    while (dex_members_next_method(&members, &member)) {
        DexMemberNote note = dex_notes_next_member(&notes);
        if (!member.code) continue;
        free(reference_map_new(dex, &member, note.temporary_count));
        dex_code_line(dex, member.code, member.code->insns_size - 1);
        fuzz_touch_text(dex_code_local_name(dex, member.code, member.code->insns_size / 2, 1));
    }
}

bool dex_use(const DexFile *dex, Error *error) {
    CLEANUP(dex_hierarchy_free) DexHierarchy hierarchy = {.boot = boot_odex()};
    dex_hierarchy_add(&hierarchy, dex);
    decode_call_sites(dex);
    bool is_verified = true;
    for (uint32_t i = 0; i < dex->class_def_count; i++) {
        const DexClassDef *class_def = &dex->class_defs[i];
        decode_attributes(dex, class_def);
        if (dex_hierarchy_verify(&hierarchy, dex, class_def, error)) {
            map_verified_methods(dex, class_def);
        } else {
            is_verified = false;
        }
    }
    return is_verified;
}
