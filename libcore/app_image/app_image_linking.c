#include "libcore/app_image/app_image_linking.h"

#include "base/texts.h"
#include "dex/instruction.h"
#include "dex/mutf8.h"
#include "libcore/android/android_classes.h"
#include "libcore/class_path/odex_classes.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/dynamic_link.h"
#include "runtime/exception.h"
#include "runtime/module.h"
#include "runtime/resolve.h"
#include "runtime/string.h"

/* More than any one step takes. */
#define HEAP_MARGIN_BYTES MIB
#define METADATA_MARGIN_BYTES (APP_METADATA_RESERVED_BYTES / 2)

static const Odex *app_odex;
static const AppProfile *app_profile;
static bool links_all;
static Arena arena;
static HashTable split_packages; /* names */
static bool has_opaque_place;
static Classes site_classes;

static bool has_room(const Thread *self) {
    return (size_t)(self->allocation.end - self->allocation.next) > HEAP_MARGIN_BYTES &&
           metadata_space_app_image_bytes() < APP_METADATA_RESERVED_BYTES - METADATA_MARGIN_BYTES;
}

/* Which classes may be loaded early */

typedef struct {
    const char *name;
    const Place *place;
} PackageHome;

static bool is_home_of(const void *home, const void *name) {
    return text_equals(((const PackageHome *)home)->name, name);
}

static const char *package_name_of(Arena *scratch, const char *descriptor) {
    return arena_copy_text(scratch, descriptor + 1, package_name_length(descriptor));
}

static bool is_split(const char *name) {
    return hash_table_find(&split_packages, hash_text(name), is_home_of, name);
}

/* Where a package has classes in two places, the one that a run loads from first decides what describes it. */
static void find_split_packages(void) {
    const ClassPathTable *table = class_path_table(app_odex);
    for (uint32_t i = 0; i < table->count; i++) has_opaque_place |= table->places[i].kind == PLACE_OPAQUE;
    HashTable homes = {0};
    for (uint32_t number = 0; number < app_odex->dex_count; number++) {
        OdexDex dex;
        odex_dex(app_odex, number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            PackageHome here = {package_name_of(&arena, dex_class_descriptor(&dex.file, &dex.file.class_defs[i])),
                                class_path_place_of(table, number)};
            uint32_t hash = hash_text(here.name);
            PackageHome *home = hash_table_find(&homes, hash, is_home_of, here.name);
            if (!home) {
                hash_table_add(&homes, &arena, hash, arena_copy(&arena, &here, sizeof here));
            } else if (home->place != here.place && (home->place->manifest || here.place->manifest) &&
                       !is_split(here.name)) {
                hash_table_add(&split_packages, &arena, hash, home);
            }
        }
    }
}

static bool package_could_tell(const char *descriptor, const Place *place) {
    SCOPED_ARENA(scratch);
    const char *name = package_name_of(&scratch, descriptor);
    return *name && (is_split(name) || (has_opaque_place && place->manifest) ||
                     app_profile_has_text(app_profile, ENTRY_WATCHED_PACKAGE, name));
}

static Class *load_app_class(Thread *self, const char *descriptor) {
    OdexClass found;
    const ClassPathTable *table = class_path_table(app_odex);
    if (!odex_find_class(app_odex, descriptor, &found)) return android_classes_find(self, table, descriptor);
    if (found.flags & ODEX_CLASS_EXCLUDED) return NULL;
    const Place *place = class_path_place_of(table, found.dex_number);
    if (text_after(descriptor, "Ljava/") || package_could_tell(descriptor, place) || !has_room(self)) return NULL;
    if (app_profile_has_text(app_profile, ENTRY_CONTESTED_CLASS, descriptor)) return NULL;
    return odex_classes_define(self, &found, class_path_text(table, place->path), false);
}

/* Loading */

static void load(Thread *self, const char *descriptor) {
    if (!descriptor || !has_room(self)) return;
    Class *class = class_load(self, VM->app_loader, descriptor);
    if (!class || !class_link(self, class_element(class))) exception_take(self);
}

static void load_whole_odex(Thread *self) {
    for (uint32_t number = 0; number < app_odex->dex_count; number++) {
        OdexDex dex;
        odex_dex(app_odex, number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            load(self, dex_class_descriptor(&dex.file, &dex.file.class_defs[i]));
        }
    }
}

static Classes list_app_classes(void) {
    Classes classes = {0};
    HASH_TABLE_FOR_EACH (bucket, &VM->app_loader->classes) {
        Class *class = bucket->entry;
        if (!class->is_from_jdk && class->state == CLASS_STATE_VERIFIED) VECTOR_PUSH_IN(&arena, &classes, class);
    }
    return classes;
}

/* Filling slots */

static bool may_resolve(const Method *method, uint32_t type_index) {
    return links_all || resolve_type_quietly(method->class, type_index);
}

static const DynamicLink *link_site(Thread *self, Method *caller, uint32_t index) {
    const DynamicLink *link = link_call_site_ahead(self, caller, index);
    if (!metadata_is_in_app_image(link)) return link;
    Class *class = link->target     ? link->target->class
                   : link->appendix ? object_class(ref_decode(link->appendix))
                                    : NULL;
    if (class && class->is_hidden) VECTOR_PUSH_IN(&arena, &site_classes, class);
    return link;
}

static const void *link_member(Thread *self, Method *method, const Instruction *instruction) {
    const DexUnit *unit = method->unit;
    uint32_t index = instruction->index;
    Opcode opcode = instruction->opcode;
    switch (opcode_info[opcode].pool) {
    case DEX_TYPES: return may_resolve(method, index) ? resolve_type(self, method->class, index) : NULL;
    case DEX_FIELDS:
        if (!may_resolve(method, unit->dex.fields[index].class_index)) return NULL;
        return resolve_field(self, method, index, opcode_is_static_access(opcode), opcode_field_access(opcode));
    case DEX_METHODS:
        if (opcode >= OP_INVOKE_POLYMORPHIC || !may_resolve(method, unit->dex.methods[index].class_index)) return NULL;
        return resolve_method(self, method->class, index, opcode_invoke_kind(opcode));
    case DEX_CALL_SITES: return links_all ? link_site(self, method, index) : NULL;
    default: return NULL;
    }
}

static const Object *link_literal(Thread *self, DexUnit *unit, uint32_t index) {
    uint32_t hash = interned_strings_hash(dex_string(&unit->dex, index));
    return app_profile_has_number(app_profile, ENTRY_CONTESTED_STRING, hash) ? NULL : resolve_string(self, unit, index);
}

static const void *link_string(Thread *self, Method *method, const Instruction *instruction) {
    if (opcode_info[instruction->opcode].pool != DEX_STRINGS) return NULL;
    return link_literal(self, method->unit, instruction->index);
}

static void link_instructions(Thread *self, Method *method,
                              const void *(*link)(Thread *self, Method *method, const Instruction *instruction)) {
    const DexCode *code = method_code(method);
    for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        if (opcode_info[code->insns[pc] & UINT8_MAX].pool == DEX_NO_POOL || !has_room(self)) continue;
        Instruction instruction;
        instruction_decode(code->insns + pc, &instruction);
        if (!link(self, method, &instruction)) exception_take(self);
    }
}

void app_image_link_strings(Thread *self, Method *method) {
    link_instructions(self, method, link_string);
}

static void link_handlers(Thread *self, const Method *method) {
    const DexCode *code = method_code(method);
    for (uint32_t i = 0; code && i < code->tries_size; i++) {
        DexHandlers handlers = dex_try_handlers(code, &dex_code_tries(code)[i]);
        for (DexHandler handler; dex_handlers_next(&handlers, &handler);) {
            if (handler.type_index == DEX_NO_INDEX || !may_resolve(method, handler.type_index)) continue;
            if (!resolve_type(self, method->class, handler.type_index)) exception_take(self);
        }
    }
}

static void link_app_class(Thread *self, Class *class) {
    /* The profile's strings are those of the units that classes share. */
    bool needs_strings = links_all || !odex_classes_is_shared(class->unit);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        link_instructions(self, method, link_member);
        link_handlers(self, method);
        if (needs_strings) app_image_link_strings(self, method);
    }
}

static void link_listed_string(Thread *self, const ProfileEntry *entry) {
    const Odex *odex = entry->kind == ENTRY_JDK_STRING ? &VM->boot_odex : app_odex;
    DexUnit *const *units = entry->kind == ENTRY_JDK_STRING ? VM->boot_units : odex_classes_shared_units();
    Reader reader = reader_over(entry->body);
    uint32_t offset_bytes = reader_u32(&reader), index = reader_u32(&reader);
    for (uint32_t number = 0; odex && number < odex->dex_count; number++) {
        DexUnit *unit = units[number];
        if (!unit || unit->dex.bytes - odex->bytes.bytes != offset_bytes) continue;
        if (index < unit->dex.string_count && !link_literal(self, unit, index)) exception_take(self);
    }
}

/* The linked class that the rest of an entry names, or NULL. */
static const Class *read_class(Thread *self, Reader *reader) {
    const char *descriptor = app_profile_read_descriptor(reader);
    const Class *class = descriptor && *descriptor == 'L' ? class_load(self, VM->app_loader, descriptor) : NULL;
    exception_take(self);
    return class && class->state >= CLASS_STATE_VERIFIED ? class : NULL;
}

static void link_listed_literal(Thread *self, const ProfileEntry *entry) {
    Reader reader = reader_over(entry->body);
    const char *text = (const char *)entry->body.bytes;
    size_t length = strnlen(text, entry->body.size);
    const Class *class = reader_take(&reader, length + 1) ? read_class(self, &reader) : NULL;
    uint32_t index = class && mutf8_is_valid(text, length) ? dex_find_string(&class->unit->dex, text) : DEX_NO_INDEX;
    if (index != DEX_NO_INDEX && !link_literal(self, class->unit, index)) exception_take(self);
}

static void link_listed_site(Thread *self, const ProfileEntry *entry) {
    Reader reader = reader_over(entry->body);
    uint32_t site_pc = reader_u32(&reader), place = reader_u32(&reader);
    const Class *class = read_class(self, &reader);
    const DexCode *code = class && place < class->method_count ? method_code(&class->methods[place]) : NULL;
    if (!code || site_pc >= code->insns_size) return;
    uint32_t pc = 0;
    while (pc < site_pc) pc += instruction_size_units(code->insns + pc);
    if (pc == site_pc && opcode_info[code->insns[pc] & UINT8_MAX].pool == DEX_CALL_SITES)
        link_site(self, &class->methods[place], code->insns[pc + 1]);
}

LinkedClasses app_image_link(Thread *self, const Odex *odex, const AppProfile *profile, bool takes_all) {
    app_odex = odex;
    app_profile = profile;
    links_all = takes_all && odex;
    if (odex) {
        find_split_packages();
        app_classes = (AppClasses){.find = load_app_class};
    }
    /* In the order of the runs, so that what a launch touches lies together: first the mirrors, which it writes. */
    VECTOR_FOR_EACH (entry, &profile->entries) {
        Reader reader = reader_over((*entry)->body);
        if ((*entry)->kind == ENTRY_CLASS) load(self, app_profile_read_descriptor(&reader));
    }
    if (links_all) load_whole_odex(self);
    VECTOR_FOR_EACH (entry, &profile->entries) {
        ProfileEntryKind kind = (*entry)->kind;
        if (!has_room(self)) break;
        if (kind == ENTRY_JDK_STRING || kind == ENTRY_APP_STRING) link_listed_string(self, *entry);
        if (kind == ENTRY_APP_LITERAL) link_listed_literal(self, *entry);
        if (kind == ENTRY_CALL_SITE) link_listed_site(self, *entry);
    }
    Classes classes = list_app_classes();
    VECTOR_FOR_EACH (class, &classes) link_app_class(self, *class);
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        if (VM->boot_units[number]) resolve_loaded_entries(VM->boot_units[number]);
    }
    return (LinkedClasses){classes, site_classes};
}
