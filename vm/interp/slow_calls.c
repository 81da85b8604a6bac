/* Choosing the method that an invoke runs, in the general case. */
#include "dex/instruction.h"
#include "interp/internal.h"
#include "runtime/dynamic_link.h"
#include "runtime/exception.h"
#include "runtime/object.h"
#include "runtime/resolve.h"

static Method *select_for_receiver(Thread *self, Ref receiver, Method *method, bool dispatches) {
    if (!receiver) {
        throw_null_pointer(self);
        return NULL;
    }
    return dispatches ? method_select(self, object_class(ref_decode(receiver)), method) : method;
}

static Method *select_for_interface(Thread *self, Ref receiver, Method *method) {
    Method *target = select_for_receiver(self, receiver, method, true);
    if (!target || target->access_flags & (ACC_PUBLIC | ACC_PRIVATE)) return target;
    SCOPED_ARENA(arena);
    throw_new(self, CLASS_ILLEGAL_ACCESS_ERROR, "'%s'", method_full_name(&arena, target));
    return NULL;
}

/* invokespecial looks again from the direct superclass, unless it names an interface. */
static Method *select_for_super(const Frame *frame, uint32_t method_index, Method *method) {
    const Class *super = frame->method->class->super;
    uint32_t vtable_slot = frame->method->unit->vtable_indexes[method_index];
    if (vtable_slot && vtable_slot <= super->vtable_count) return class_vtable_method(super, vtable_slot - 1);
    return method;
}

Method *slow_select_callee(Thread *self, Frame *frame) {
    Instruction instruction;
    instruction_decode(frame->pc, &instruction);
    InvokeKind kind = opcode_invoke_kind(instruction.opcode);
    Method *method = resolve_method(self, frame->method->class, instruction.index, kind);
    if (!method) return NULL;
    if (kind == INVOKE_STATIC) {
        return resolve_initialize_method(self, frame->method->unit, instruction.index, method) ? method : NULL;
    }
    Ref receiver = frame->registers[instruction.arguments[0]];
    if (kind == INVOKE_INTERFACE) return select_for_interface(self, receiver, method);
    if (kind == INVOKE_SUPER) method = select_for_super(frame, instruction.index, method);
    return select_for_receiver(self, receiver, method, kind == INVOKE_VIRTUAL);
}

static Method *select_member(Thread *self, LinkKind kind, const uint32_t *words, uint32_t word_count) {
    if (!words[word_count - 1]) return select_for_receiver(self, 0, NULL, false);
    Method *method = member_name_target(ref_decode_nonnull(words[word_count - 1]));
    if (kind == LINK_TO_STATIC) return method;
    if (kind == LINK_TO_INTERFACE) return select_for_interface(self, words[0], method);
    if (words[0] && method_is_signature_polymorphic(method)) return method_handle_entry(ref_decode_nonnull(words[0]));
    return select_for_receiver(self, words[0], method, kind == LINK_TO_VIRTUAL);
}

/* Decoded by hand: every use of a lambda, a concatenation or a var handle comes through here. */
uint32_t gather_arguments(const Frame *frame, uint32_t *words) {
    const uint16_t *pc = frame->pc;
    if (opcode_is_range(instruction_opcode(pc))) {
        uint32_t count = pc[0] >> 8;
        for (uint32_t i = 0; i < count; i++) words[i] = frame->registers[pc[2] + i];
        return count;
    }
    uint32_t count = pc[0] >> 12;
    uint32_t names = pc[2] | (pc[0] & 0xf00U) << 8;
    for (uint32_t i = 0; i < count; i++, names >>= 4) words[i] = frame->registers[names & 0xf];
    return count;
}

static const DynamicLink *find_link(Thread *self, Method *caller, const uint16_t *pc) {
    if (instruction_opcode(pc) >= OP_INVOKE_CUSTOM) {
        const DynamicLink *link = __atomic_load_n(&caller->unit->call_sites[pc[1]], __ATOMIC_ACQUIRE);
        return link && link->kind != LINK_FAILED ? link : link_call_site(self, caller, pc[1]);
    }
    const DynamicLink *link = link_find_polymorphic_call(caller->unit, pc[1], pc[3]);
    return link && link->kind != LINK_FAILED ? link : link_polymorphic_call(self, caller, pc[1], pc[3]);
}

Method *slow_select_dynamic_callee(Thread *self, Frame *frame, Value *result) {
    const DynamicLink *link = find_link(self, frame->method, frame->pc);
    if (!link) return NULL;
    if (link->kind == LINK_CONSTANT) {
        *result = link->is_reference ? (Value){.bits = link->appendix} : link->primitive;
        return NULL;
    }
    uint32_t *words = self->call_words;
    uint32_t count = gather_arguments(frame, words);
    if (link->has_receiver && !words[0]) return select_for_receiver(self, 0, NULL, false);
    if (link->kind == LINK_ADAPTER) {
        words[count] = link->appendix;
        return link->target;
    }
    Method *target = link->kind == LINK_INVOKE_BASIC ? method_handle_entry(ref_decode_nonnull(words[0]))
                                                     : select_member(self, link->kind, words, count);
    if (!target || !method_is_static(target) || class_is_initialized(target->class)) return target;
    if (!class_initialize(self, target->class)) return NULL;
    gather_arguments(frame, words);
    return target;
}
