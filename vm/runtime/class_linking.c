/* Linking: verifying a class, and constraining the loaders of the methods that it overrides. */
#include "dex/instruction.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/loader_constraints.h"
#include "verifier/verifier.h"

typedef struct {
    Thread *self;
    const Class *class;
} Verification;

/* Stands for a class that Android's DEX names and that cannot be loaded. As on ART, only its use is an error. */
static Class missing_class;

static VerifierClass *resolve(void *context, const char *descriptor) {
    const Verification *verification = context;
    Class *class = class_resolve_from(verification->self, verification->class, descriptor);
    return !class && class_forgives_absence(verification->self, verification->class) ? &missing_class : class;
}

static bool is_missing(const VerifierClass *class) {
    return class == &missing_class;
}

static bool is_interface(const VerifierClass *class) {
    return class_is_interface(class);
}

static VerifierClass *superclass(const VerifierClass *class) {
    return ((const Class *)class)->super;
}

/* As its own DEX file has it, which for a hidden class is not its name. */
static const char *descriptor_of(const VerifierClass *opaque) {
    const Class *class = opaque;
    return dex_class_descriptor(class_dex(class), class->definition);
}

static bool is_protected_elsewhere(void *context, const VerifierClass *holder, VerifierMember member) {
    const Package *own = ((const Verification *)context)->class->package;
    if (member.descriptor[0] == '(') {
        const Method *method = class_find_method(holder, member.name, member.descriptor);
        return method && method->access_flags & ACC_PROTECTED && method->class->package != own;
    }
    const Field *field = class_find_field(holder, member.name, member.descriptor);
    return field && field->access_flags & ACC_PROTECTED && field->class->package != own;
}

bool class_verify(Thread *self, const Class *class) {
    Verification verification = {self, class};
    VerifierHierarchy hierarchy = {&verification,          resolve,   is_interface, superclass, descriptor_of,
                                   is_protected_elsewhere, is_missing};
    Error error;
    VerifyResult result = verify_class(class_dex(class), class->definition, &hierarchy, &error);
    return result == VERIFY_REJECTED ? throw_error(self, &error) : result == VERIFY_PASSED;
}

static bool constrain_overrides(Thread *self, const Class *class) {
    if (class_is_interface(class) || class->is_from_jdk) return true;
    for (uint32_t i = 0; i < class->super->vtable_count; i++) {
        if (class->vtable[i] == class->super->vtable[i]) continue;
        if (!loader_constrain_method(self, class, class_vtable_method(class->super, i))) return false;
    }
    for (uint32_t i = class->super->itable_count; i < class->itable_count; i++) {
        const InterfaceEntry *entry = &class->itable[i];
        for (uint32_t j = 0; j < entry->interface->vtable_count; j++) {
            const Method *method = class_vtable_method(class, entry->vtable_indexes[j]);
            if (!loader_constrain_method(self, class, class_vtable_method(entry->interface, j)) ||
                !loader_constrain_method(self, class, method)) {
                return false;
            }
        }
    }
    return true;
}

static bool stores_own_final(const Class *class, const DexCode *code) {
    for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        Opcode opcode = instruction_opcode(code->insns + pc);
        if (opcode < OP_IPUT || opcode > OP_IPUT_SHORT) continue;
        const Field *field = class_field_by_index(class, code->insns[pc + 1]);
        if (field && field->access_flags & ACC_FINAL) return true;
    }
    return false;
}

/* A constructor and the other methods share a field's slot, so its being filled must not let them all store. */
static void note_late_final_stores(Class *class) {
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!(method->access_flags & ACC_CONSTRUCTOR) && stores_own_final(class, method_code(method))) {
            class->stores_finals_late = true;
        }
    }
}

/* Two threads may both verify a class: that changes nothing. */
static bool link_alone(Thread *self, Class *class) {
    if (__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) != CLASS_STATE_DEFINED) return true;
    if ((!class->skips_verification && !class_verify(self, class)) || !constrain_overrides(self, class)) return false;
    if (!class->skips_verification) note_late_final_stores(class);
    ClassState defined = CLASS_STATE_DEFINED;
    __atomic_compare_exchange_n(&class->state, &defined, CLASS_STATE_VERIFIED, false, __ATOMIC_RELEASE,
                                __ATOMIC_RELAXED);
    return true;
}

bool class_link(Thread *self, Class *class) {
    if (__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) != CLASS_STATE_DEFINED) return true;
    for (uint32_t depth = 0; depth < class->depth; depth++) {
        if (!link_alone(self, class->ancestors[depth])) return false;
    }
    for (uint32_t i = 0; i < class->itable_count; i++) {
        if (!link_alone(self, class->itable[i].interface)) return false;
    }
    return link_alone(self, class);
}
