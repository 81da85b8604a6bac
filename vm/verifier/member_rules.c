/* The rules for field accesses and calls. */
#include "verifier/checker.h"

#include "base/texts.h"
#include "dex/descriptor.h"

enum { OPCODES_PER_FAMILY = OP_IPUT - OP_IGET };

static bool is_array(const Checker *checker, Type type) {
    return type_has_record(type) && type_element(checker->table, type) != TYPE_CONFLICT;
}

/* Whether a use of one of `holder`'s members could break the rule for protected ones. It is cheap, and seldom true.
 * ART has no such rule. */
static bool may_need_protection(const Checker *checker, Type receiver, Type holder) {
    return !checker->table->is_foreign && receiver != checker->subtyping->this_type && receiver != TYPE_ZERO &&
           holder != checker->subtyping->this_type && subtyping_is_superclass(checker->subtyping, holder);
}

/* A protected member from another package may be used only on this class's own kind of object (JVMS 4.10.1.8). */
static bool check_protection(const Checker *checker, Type receiver, Type holder, VerifierMember member) {
    Subtyping *subtyping = checker->subtyping;
    if (!subtyping_is_protected(subtyping, holder, member)) return true;
    if (holder == subtyping->object_type && text_equals(member.name, "clone") && is_array(checker, receiver)) {
        return true;
    }
    bool is_interface = checker->class_def->access_flags & ACC_INTERFACE;
    if (is_interface ? receiver != subtyping->object_type
                     : subtyping_is_assignable(subtyping, receiver, subtyping->this_type)) {
        return true;
    }
    return CHECKER_REJECT(checker, "%s.%s is protected, and %s is not a %s", type_describe(checker->table, holder),
                          member.name, type_describe(checker->table, receiver),
                          type_describe(checker->table, subtyping->this_type));
}

static bool require_holder(const Checker *checker, Type holder) {
    return type_has_record(holder) || CHECKER_REJECT(checker, "a primitive type has no members");
}

/* Fields */

static bool declares_field(const Checker *checker, uint32_t field_index) {
    DexMember field;
    for (DexMembers members = dex_class_members(checker->dex, checker->class_def);
         dex_members_next_field(&members, &field) && type_table_charge(checker->table, 1);) {
        if (field.index == field_index) return true;
    }
    return false;
}

bool checker_check_field_access(const Checker *checker) {
    const Instruction *instruction = &checker->step->instruction;
    const DexFieldId *field = &checker->dex->fields[instruction->index];
    const char *descriptor = dex_field_descriptor(checker->dex, instruction->index);
    Opcode family = instruction->opcode - (instruction->opcode - OP_IGET) % OPCODES_PER_FAMILY;
    if (!checker_opcode_suits(instruction->opcode, family, descriptor)) {
        return CHECKER_REJECT(checker, "the field is %s", descriptor_to_type_name(&checker->table->arena, descriptor));
    }
    if ((family == OP_IPUT || family == OP_SPUT) &&
        !checker_require_value(checker, instruction->a, type_of_index(checker->table, field->type_index))) {
        return false;
    }
    Type holder = type_of_index(checker->table, field->class_index);
    if (!require_holder(checker, holder)) return false;
    if (family == OP_SGET || family == OP_SPUT) return true;

    /* Compilers store captured values before calling the superclass's constructor. */
    Type receiver = checker_type(checker, instruction->b);
    if (receiver == TYPE_UNINITIALIZED_THIS && family == OP_IPUT && declares_field(checker, instruction->index)) {
        return true;
    }
    if (!checker_require_value(checker, instruction->b, holder)) return false;
    if (!may_need_protection(checker, receiver, holder)) return true;
    VerifierMember member = {dex_field_name(checker->dex, instruction->index), descriptor};
    return check_protection(checker, receiver, holder, member);
}

/* Calls */

static bool check_method_protection(const Checker *checker, Type receiver, Type holder) {
    if (!may_need_protection(checker, receiver, holder)) return true;
    const DexFile *dex = checker->dex;
    uint32_t index = checker->step->instruction.index;
    SCOPED_ARENA(arena);
    VerifierMember member = {dex_method_name(dex, index),
                             dex_proto_descriptor(dex, dex->methods[index].proto_index, &arena)};
    type_table_charge(checker->table, strlen(member.descriptor));
    return check_protection(checker, receiver, holder, member);
}

static bool is_direct_superclass(const Checker *checker, Type class) {
    uint32_t index = checker->class_def->superclass_index;
    return index != DEX_NO_INDEX && type_of_index(checker->table, index) == class;
}

static bool is_direct_interface(const Checker *checker, uint32_t type_index) {
    DexTypeList interfaces = dex_class_interfaces(checker->dex, checker->class_def);
    type_table_charge(checker->table, interfaces.count);
    for (uint32_t i = 0; i < interfaces.count; i++) {
        if (interfaces.type_indexes[i] == type_index) return true;
    }
    return false;
}

static bool check_construction(const Checker *checker, uint32_t number, Type holder) {
    Type receiver = checker_type(checker, number);
    if (!type_is_uninitialized(receiver)) return checker_reject_register(checker, number, "an uninitialized object");
    Type class = type_flow_constructed(checker->flow, receiver);
    if (receiver == TYPE_UNINITIALIZED_THIS && is_direct_superclass(checker, holder)) return true;
    if (class == holder) return check_method_protection(checker, class, holder);
    /* ART lets an optimiser leave out constructors that only call their superclass's. */
    if (checker->table->is_foreign && subtyping_is_assignable(checker->subtyping, class, holder)) return true;
    return CHECKER_REJECT(checker, "a constructor of %s cannot initialize a %s", type_describe(checker->table, holder),
                          type_describe(checker->table, class));
}

/* A call that skips overriding methods is for this class's own objects, and for methods that it inherits. */
static bool check_special_call(const Checker *checker, uint32_t number, uint32_t holder_index) {
    Subtyping *subtyping = checker->subtyping;
    Type holder = type_of_index(checker->table, holder_index);
    if (!checker_require_value(checker, number, subtyping->this_type)) return false;
    if (holder == subtyping->this_type || is_direct_superclass(checker, holder) ||
        is_direct_interface(checker, holder_index)) {
        return true;
    }
    if (!subtyping_is_assignable(subtyping, subtyping->this_type, holder)) {
        return CHECKER_REJECT(checker, "%s is not a supertype of this class", type_describe(checker->table, holder));
    }
    if (checker->table->is_foreign || holder == subtyping->object_type || !subtyping_is_interface(subtyping, holder)) {
        return true;
    }
    return CHECKER_REJECT(checker, "%s is not a direct superinterface", type_describe(checker->table, holder));
}

static bool check_polymorphic_receiver(const Checker *checker, uint32_t number, Type holder) {
    const char *descriptor = type_record(checker->table, holder)->descriptor;
    if (!text_equals(descriptor, "Ljava/lang/invoke/MethodHandle;") &&
        !text_equals(descriptor, "Ljava/lang/invoke/VarHandle;")) {
        return CHECKER_REJECT(checker, "%s has no polymorphic methods", type_describe(checker->table, holder));
    }
    return checker_require_value(checker, number, holder);
}

static bool check_receiver(const Checker *checker, const Instruction *call) {
    uint32_t number = instruction_argument(call, 0);
    uint32_t holder_index = checker->dex->methods[call->index].class_index;
    Type holder = type_of_index(checker->table, holder_index);
    switch (call->opcode) {
    case OP_INVOKE_DIRECT:
    case OP_INVOKE_DIRECT_RANGE:
        if (method_is_constructor(checker->dex, call->index)) return check_construction(checker, number, holder);
        if (!checker->table->is_foreign) return check_special_call(checker, number, holder_index);
        return checker_require_value(checker, number, holder);
    case OP_INVOKE_SUPER:
    case OP_INVOKE_SUPER_RANGE: return check_special_call(checker, number, holder_index);
    case OP_INVOKE_INTERFACE:
    case OP_INVOKE_INTERFACE_RANGE: return checker_require_value(checker, number, checker->subtyping->object_type);
    case OP_INVOKE_POLYMORPHIC:
    case OP_INVOKE_POLYMORPHIC_RANGE: return check_polymorphic_receiver(checker, number, holder);
    default:
        return checker_require_value(checker, number, holder) &&
               check_method_protection(checker, checker_type(checker, number), holder);
    }
}

static bool check_callee(const Checker *checker, const Instruction *call) {
    const DexFile *dex = checker->dex;
    if (!require_holder(checker, type_of_index(checker->table, dex->methods[call->index].class_index))) return false;
    const char *name = dex_method_name(dex, call->index);
    if (*name != '<') return true;
    bool is_void = *dex_method_shorty(dex, call->index) == 'V';
    if (opcode_is_direct_call(call->opcode) && method_is_constructor(dex, call->index) && is_void) return true;
    return CHECKER_REJECT(checker, "%s cannot be called this way", name);
}

/* The arguments from word `position` on are the proto's parameters. */
static bool check_arguments(const Checker *checker, const Instruction *call, uint32_t position, uint32_t proto_index) {
    DexTypeList parameters = dex_proto_parameters(checker->dex, proto_index);
    for (uint32_t i = 0; i < parameters.count; i++) {
        Type declared = type_of_index(checker->table, parameters.type_indexes[i]);
        uint32_t number = instruction_argument(call, position++);
        if (type_is_wide(declared) && instruction_argument(call, position++) != number + 1) {
            return CHECKER_REJECT(checker, "a wide argument in v%u does not go on in v%u", number, number + 1);
        }
        if (!checker_require_value(checker, number, declared)) return false;
    }
    return true;
}

/* MethodHandle's linkTo methods are both signature-polymorphic and static. */
static bool is_static_call(const DexFile *dex, const Instruction *call) {
    if (call->opcode == OP_INVOKE_POLYMORPHIC || call->opcode == OP_INVOKE_POLYMORPHIC_RANGE) {
        return text_after(dex_method_name(dex, call->index), "linkTo") &&
               text_equals(dex_method_class_descriptor(dex, call->index), "Ljava/lang/invoke/MethodHandle;");
    }
    return call->opcode == OP_INVOKE_STATIC || call->opcode == OP_INVOKE_STATIC_RANGE;
}

bool checker_check_call(const Checker *checker) {
    const Instruction *call = &checker->step->instruction;
    bool names_method = step_info(checker->step)->pool == DEX_METHODS;
    if (names_method && !check_callee(checker, call)) return false;
    bool has_receiver = names_method && !is_static_call(checker->dex, call);
    uint32_t proto_index = type_flow_call_proto(checker->flow, call);
    uint32_t word_count = has_receiver + descriptor_shorty_words(dex_proto_shorty(checker->dex, proto_index));
    if (call->argument_count != word_count) {
        return CHECKER_REJECT(checker, "it passes %u argument words, not %u", call->argument_count, word_count);
    }
    /* smali leaves call sites out of that count, and nothing of ours relies on it. */
    if (word_count > checker->method->code->outs_size && opcode_info[call->opcode].pool != DEX_CALL_SITES) {
        return CHECKER_REJECT(checker, "it passes more than the %u outgoing words", checker->method->code->outs_size);
    }
    return (!has_receiver || check_receiver(checker, call)) &&
           check_arguments(checker, call, has_receiver, proto_index);
}
