/* Does ahead of time what loading an app's classes would do in each launch. It runs none of the app's code.
 *
 * Resolving an instruction's field or method fills the odex's own tables of offsets and vtable indexes. The slots that
 * would spare the next class its access check are emptied again after each class, so that every class is checked. */
#include "cache/app_odex.h"
#include "cache/class_path_table.h"
#include "dex/instruction.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/resolve.h"

static const Odex *optimized;
static DexUnit **units;

static Class *load_from_odex(Thread *self, const char *descriptor) {
    OdexClass found;
    if (!odex_find_class(optimized, descriptor, &found) || found.flags & ODEX_CLASS_EXCLUDED) {
        throw_without_message(self, CLASS_CLASS_NOT_FOUND_EXCEPTION);
        return NULL;
    }
    DexUnit *unit = units[found.dex_number];
    return class_define_from_unit(self, unit, &unit->dex.class_defs[found.class_def_index], &(ClassDefinition){0});
}

typedef struct {
    Thread *self;
    Class *class;
    VECTOR(MetadataId *) filled;
    bool is_refused;
} Linking;

/* A class or member that is missing now is missing, or checked, when the app reaches it. */
static void note_outcome(Linking *linking) {
    Thread *self = linking->self;
    linking->is_refused |= exception_is_pending(self) && !exception_is(self, CLASS_NO_CLASS_DEF_FOUND_ERROR) &&
                           !exception_is(self, CLASS_NO_SUCH_FIELD_ERROR) &&
                           !exception_is(self, CLASS_NO_SUCH_METHOD_ERROR);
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

static void link_instruction(Linking *linking, const Method *method, const Instruction *instruction) {
    DexUnit *unit = method->unit;
    uint32_t index = instruction->index;
    Opcode opcode = instruction->opcode;
    DexPool pool = opcode_info[opcode].pool;
    if (pool == DEX_TYPES) {
        link_type(linking, index);
    } else if (pool == DEX_FIELDS && link_type(linking, unit->dex.fields[index].class_index)) {
        VECTOR_PUSH(&linking->filled, &unit->fields[index]);
        if (!resolve_field(linking->self, method, index, opcode_is_static_access(opcode), opcode_field_access(opcode)))
            note_outcome(linking);
    } else if (pool == DEX_METHODS && link_type(linking, unit->dex.methods[index].class_index) &&
               opcode < OP_INVOKE_POLYMORPHIC) {
        VECTOR_PUSH(&linking->filled, &unit->methods[index]);
        if (!resolve_method(linking->self, linking->class, index, opcode_invoke_kind(opcode))) note_outcome(linking);
    }
}

static void link_method(Linking *linking, const Method *method) {
    const DexCode *code = method_code(method);
    for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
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
        exception_take(self); /* the launch will verify it, and may find classes that are not here */
        return 0;
    }
    Linking linking = {.self = self, .class = class};
    for (uint32_t i = 0; i < class->method_count; i++) link_method(&linking, &class->methods[i]);
    VECTOR_FOR_EACH (slot, &linking.filled) **slot = 0;
    VECTOR_FREE(&linking.filled);
    unit->failed_types = NULL;
    return linking.is_refused ? ODEX_CLASS_HAS_OWN_SLOTS : ODEX_CLASS_VERIFIED;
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
            dex.class_flags[j] |= optimize_class(self, units[i], &dex.file.class_defs[j]);
        }
    }
}
