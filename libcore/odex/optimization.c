/* Does ahead of time what loading an app's classes would do in each launch. It runs none of the app's code.
 *
 * Resolving an instruction's field or method fills the odex's own tables of offsets and vtable indexes. The slots that
 * would spare the next class its access check are emptied again after each class, so that every class is checked. */
#include "libcore/odex/optimization.h"

#include "cache/app_progress.h"
#include "cache/class_path_table.h"
#include "dex/attributes.h"
#include "dex/instruction.h"
#include "libcore/android/android_classes.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/string.h"

static const Odex *optimized;
static DexUnit **units;
/* The definitions that are circular or past a limit, or extend one that is. Each of a long chain would walk it anew. */
static HashTable unloadable;
static Arena unloadable_arena;

static bool is_same_definition(const void *entry, const void *definition) {
    return entry == definition;
}

static Class *define(Thread *self, DexUnit *unit, const DexClassDef *class_def) {
    uint32_t hash = hash_word((uintptr_t)class_def);
    if (hash_table_find(&unloadable, hash, is_same_definition, class_def)) {
        throw_new(self, CLASS_LINKAGE_ERROR, "%s is circular, or past a limit on supertypes or virtual methods",
                  dex_class_descriptor(&unit->dex, class_def));
        return NULL;
    }
    Class *class = class_define_from_unit(self, unit, class_def, &(ClassDefinition){0});
    if (!class && (object_class(ref_decode(self->exception)) == known_class(CLASS_LINKAGE_ERROR) ||
                   exception_is(self, CLASS_CLASS_CIRCULARITY_ERROR))) {
        hash_table_add(&unloadable, &unloadable_arena, hash, (void *)class_def);
    }
    return class;
}

static Class *load_from_odex(Thread *self, const char *descriptor) {
    OdexClass found;
    bool is_listed = odex_find_class(optimized, descriptor, &found);
    Class *android = is_listed ? NULL : android_classes_find(self, class_path_table(optimized), descriptor);
    if (android || exception_is_pending(self)) return android;
    if (!is_listed || found.flags & ODEX_CLASS_EXCLUDED) {
        throw_without_message(self, CLASS_CLASS_NOT_FOUND_EXCEPTION);
        return NULL;
    }
    DexUnit *unit = units[found.dex_number];
    return define(self, unit, &unit->dex.class_defs[found.class_def_index]);
}

typedef struct {
    Thread *self;
    Class *class;
    VECTOR(MetadataId *) filled;
    bool is_refused;  /* some access is illegal */
    bool is_in_doubt; /* some access names a class that is not here, but that a launch may find */
} Linking;

/* Whether the pending NoClassDefFoundError is for a part of Android. An app may have thousands of classes that name
 * one, and a launch that has such a class in a folder distrusts the odex anyway. */
static bool lacks_part_of_android(const Thread *self) {
    SCOPED_ARENA(arena);
    const char *name = string_to_utf8(&arena, object_get_object(ref_decode(self->exception), FIELD_THROWABLE_MESSAGE));
    return name && class_path_has_dex(class_path_table(optimized)) &&
           android_classes_explain_absence(*name == '[' ? name : arena_format(&arena, "L%s;", name));
}

/* A member that is missing stays so, and fills no slot. */
static void note_outcome(Linking *linking) {
    Thread *self = linking->self;
    if (!exception_is_pending(self)) return;
    if (exception_is(self, CLASS_NO_CLASS_DEF_FOUND_ERROR)) {
        linking->is_in_doubt |= !lacks_part_of_android(self);
    } else if (!exception_is(self, CLASS_NO_SUCH_FIELD_ERROR) && !exception_is(self, CLASS_NO_SUCH_METHOD_ERROR)) {
        linking->is_refused = true;
    }
    linking->class->unit->failed_types = NULL; /* the job has no use for the list, and each new name would search it */
    exception_take(self);
}

static bool link_type(Linking *linking, uint32_t type_index) {
    DexUnit *unit = linking->class->unit;
    if (unit->types[type_index]) return true;
    VECTOR_PUSH(&linking->filled, &unit->types[type_index]);
    bool is_resolved = resolve_type(linking->self, linking->class, type_index) != NULL;
    note_outcome(linking);
    return is_resolved;
}

static void link_proto(Linking *linking, uint32_t proto_index) {
    const DexFile *dex = class_dex(linking->class);
    DexTypeList parameters = dex_proto_parameters(dex, proto_index);
    for (uint32_t i = 0; i < parameters.count; i++) link_type(linking, parameters.type_indexes[i]);
    link_type(linking, dex->protos[proto_index].return_type_index);
}

static void link_field(Linking *linking, const Method *user, uint32_t index, bool is_static, FieldAccess access) {
    DexUnit *unit = linking->class->unit;
    if (!link_type(linking, unit->dex.fields[index].class_index)) return;
    if (!unit->fields[index]) VECTOR_PUSH(&linking->filled, &unit->fields[index]);
    if (!resolve_field(linking->self, user, index, is_static, access)) note_outcome(linking);
}

static void link_callee(Linking *linking, uint32_t index, InvokeKind kind) {
    DexUnit *unit = linking->class->unit;
    if (!link_type(linking, unit->dex.methods[index].class_index)) return;
    if (!unit->methods[index]) VECTOR_PUSH(&linking->filled, &unit->methods[index]);
    if (!resolve_method(linking->self, linking->class, index, kind)) note_outcome(linking);
}

/* A handle of a field that is not public, or of a direct method, is linked anew for each class that uses it. */
static void link_handle(Linking *linking, uint32_t index) {
    const DexFile *dex = class_dex(linking->class);
    DexMethodHandle handle = dex->method_handles[index];
    if (dex_method_handle_is_field(handle.kind)) {
        link_type(linking, dex->fields[handle.member_index].class_index);
        link_type(linking, dex->fields[handle.member_index].type_index);
        return;
    }
    link_type(linking, dex->methods[handle.member_index].class_index);
    link_proto(linking, dex->methods[handle.member_index].proto_index);
    if (handle.kind != DEX_HANDLE_INVOKE_DIRECT)
        link_callee(linking, handle.member_index, handle_invoke_kind(handle.kind));
}

static void link_site(Linking *linking, uint32_t index) {
    DexCallSite site = dex_call_site(class_dex(linking->class), index);
    link_handle(linking, site.bootstrap_handle_index);
    link_proto(linking, site.proto_index);
    for (DexValue argument; dex_call_site_next_argument(&site, &argument);) {
        if (argument.kind == DEX_VALUE_TYPE) link_type(linking, argument.index);
        if (argument.kind == DEX_VALUE_METHOD_TYPE) link_proto(linking, argument.index);
        if (argument.kind == DEX_VALUE_METHOD_HANDLE) link_handle(linking, argument.index);
        linking->is_in_doubt |= argument.kind == DEX_VALUE_DYNAMIC_CONSTANT; /* rare, and may be circular */
    }
}

static void link_instruction(Linking *linking, const Method *method, const Instruction *instruction) {
    uint32_t index = instruction->index;
    Opcode opcode = instruction->opcode;
    switch (opcode_info[opcode].pool) {
    case DEX_TYPES: link_type(linking, index); break;
    case DEX_PROTOS: link_proto(linking, index); break;
    case DEX_METHOD_HANDLES: link_handle(linking, index); break;
    case DEX_CALL_SITES: link_site(linking, index); break;
    case DEX_FIELDS:
        link_field(linking, method, index, opcode_is_static_access(opcode), opcode_field_access(opcode));
        break;
    case DEX_METHODS:
        if (opcode < OP_INVOKE_POLYMORPHIC) {
            link_callee(linking, index, opcode_invoke_kind(opcode));
        } else {
            link_proto(linking, instruction->proto_index);
        }
        break;
    default: break;
    }
}

static void link_method(Linking *linking, const Method *method) {
    const DexCode *code = method_code(method);
    for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        if (opcode_info[code->insns[pc] & UINT8_MAX].pool == DEX_NO_POOL) continue;
        Instruction instruction;
        instruction_decode(code->insns + pc, &instruction);
        link_instruction(linking, method, &instruction);
    }
    for (uint32_t i = 0; code && i < code->tries_size; i++) {
        DexHandlers handlers = dex_try_handlers(code, &dex_code_tries(code)[i]);
        for (DexHandler handler; dex_handlers_next(&handlers, &handler);) {
            if (handler.type_index != DEX_NO_INDEX) link_type(linking, handler.type_index);
        }
    }
}

/* Returns the class's ODEX_CLASS_ bits. */
static uint8_t optimize_class(Thread *self, DexUnit *unit, const DexClassDef *class_def) {
    Class *class = class_find_without_loader(self, VM->app_loader, dex_class_descriptor(&unit->dex, class_def));
    if (!class || class->definition != class_def || !class_link(self, class)) {
        bool never_loads = !class && exception_is(self, CLASS_NO_CLASS_DEF_FOUND_ERROR) && lacks_part_of_android(self);
        exception_take(self); /* the launch will verify it, and may find classes that are not here */
        return never_loads ? ODEX_CLASS_SHARES_SLOTS : 0;
    }
    Linking linking = {.self = self, .class = class};
    for (uint32_t i = 0; i < class->method_count; i++) link_method(&linking, &class->methods[i]);
    VECTOR_FOR_EACH (slot, &linking.filled) **slot = 0;
    VECTOR_FREE(&linking.filled);
    if (linking.is_refused) return 0; /* verifying it is also what finds its stores to final fields */
    return ODEX_CLASS_VERIFIED | (linking.is_in_doubt ? 0 : ODEX_CLASS_SHARES_SLOTS);
}

void app_odex_optimize(Thread *self, const Odex *odex) {
    optimized = odex;
    units = vm_allocate_persistent(odex->dex_count, sizeof(DexUnit *));
    runtime_lock();
    for (uint32_t i = 0; i < odex->dex_count; i++) units[i] = dex_unit_from_odex(VM->app_loader, odex, i);
    runtime_unlock();
    app_classes = (AppClasses){.find = load_from_odex};
    for (uint32_t i = 0; i < odex->dex_count; i++) {
        OdexDex dex;
        odex_dex(odex, i, &dex);
        for (uint32_t j = 0; j < dex.file.class_def_count; j++) {
            app_progress_step();
            dex.class_flags[j] |= optimize_class(self, units[i], &dex.file.class_defs[j]);
        }
    }
}
