/* The rules for instructions that name no field or method. Most are covered by their roles in the opcode table. */
#include "verifier/checker.h"

#include "dex/descriptor.h"

static bool check_roles(const Checker *checker) {
    const OpcodeInfo *info = step_info(checker->step);
    for (size_t i = 0; i < COUNT_OF(info->roles); i++) {
        if (!(info->roles[i] & ROLE_READS)) continue;
        uint32_t number = checker->step->instruction.registers[i];
        if (!checker_require_operand(checker, number, role_type(info->roles[i]))) return false;
    }
    return true;
}

static bool require_initialized(const Checker *checker, uint32_t number) {
    return checker_require_value(checker, number, checker->subtyping->object_type);
}

static bool check_move_result(const Checker *checker) {
    Type result = type_flow_result(checker->flow, checker->step);
    if (result == TYPE_CONFLICT) return CHECKER_REJECT(checker, "it does not directly follow a result");
    if (type_fits_operand(result, role_type(step_info(checker->step)->roles[0]))) return true;
    return CHECKER_REJECT(checker, "the result is %s", type_describe(checker->table, result));
}

static bool check_move_exception(const Checker *checker) {
    const Block *block = checker->flow->block;
    /* The first block counts as a branch target, and a reachable block that nothing else enters is a handler. */
    if (checker->step == block->first && !block->is_branch_target) {
        uint32_t before = checker->step->block - 1;
        if (block[-1].next == NO_BLOCK || !checker->flow->entry_types[before]) return true;
    }
    return CHECKER_REJECT(checker, "it can be reached without an exception");
}

static bool check_return(const Checker *checker, const Instruction *instruction) {
    const DexFile *dex = checker->dex;
    uint32_t type_index = dex->protos[dex->methods[checker->method->index].proto_index].return_type_index;
    Type declared = type_of_index(checker->table, type_index);
    bool suits = instruction->opcode == OP_RETURN_VOID
                     ? declared == TYPE_CONFLICT
                     : type_fits_operand(declared, role_type(step_info(checker->step)->roles[0]));
    if (!suits) {
        const char *name = descriptor_to_type_name(&checker->table->arena, dex_type_descriptor(dex, type_index));
        return CHECKER_REJECT(checker, "the method returns %s", name);
    }
    if (!type_flow_is_this_initialized(checker->flow)) {
        return CHECKER_REJECT(checker, "the constructor must call super() or this() before it returns");
    }
    return declared == TYPE_CONFLICT || checker_require_value(checker, instruction->a, declared);
}

/* `firsts` has the characters that the type's descriptor may start with. */
static bool require_named_type(const Checker *checker, const char *firsts, const char *expected) {
    const char *descriptor = dex_type_descriptor(checker->dex, checker->step->instruction.index);
    if (strchr(firsts, *descriptor)) return true;
    const char *name = descriptor_to_type_name(&checker->table->arena, descriptor);
    return CHECKER_REJECT(checker, "%s is not %s", name, expected);
}

static bool check_filled_array(const Checker *checker, const Instruction *instruction) {
    if (!require_named_type(checker, "[", "an array")) return false;
    const char *element = dex_type_descriptor(checker->dex, instruction->index) + 1;
    if (*element != 'I' && !descriptor_is_reference(*element)) {
        return CHECKER_REJECT(checker, "the elements are neither ints nor references");
    }
    Type declared = type_of_descriptor(checker->table, element);
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        if (!checker_require_value(checker, instruction_argument(instruction, i), declared)) return false;
    }
    return true;
}

static uint32_t primitive_bytes(char descriptor) {
    switch (descriptor) {
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'I':
    case 'F': return 4;
    case 'J':
    case 'D': return 8;
    default: return 0;
    }
}

static bool suits_element(const Checker *checker, const Instruction *instruction, const char *element) {
    switch (instruction->opcode) {
    case OP_AGET ... OP_AGET_SHORT: return checker_opcode_suits(instruction->opcode, OP_AGET, element);
    case OP_APUT ... OP_APUT_SHORT: return checker_opcode_suits(instruction->opcode, OP_APUT, element);
    case OP_FILL_ARRAY_DATA: {
        ArrayData data = payload_array_data(code_graph_payload(checker->flow->graph, checker->step));
        return data.element_bytes && data.element_bytes == primitive_bytes(*element);
    }
    default: return true;
    }
}

/* Null suits every instruction on arrays. */
static bool require_array(const Checker *checker, const Instruction *instruction, uint32_t number) {
    Type type = checker_type(checker, number);
    if (type == TYPE_ZERO) return true;
    if (!type_has_record(type)) return checker_reject_register(checker, number, "an array");
    const TypeRecord *record = type_record(checker->table, type);
    type_table_charge(checker->table, record->member_count);
    for (uint32_t i = 0; i < record->member_count; i++) {
        const char *descriptor = type_record(checker->table, record->members[i])->descriptor;
        if (*descriptor != '[') return checker_reject_register(checker, number, "an array");
        if (!suits_element(checker, instruction, descriptor + 1)) {
            return checker_reject_register(checker, number, "an array of the instruction's kind");
        }
    }
    return true;
}

static bool check_array_store(const Checker *checker, const Instruction *instruction) {
    if (!require_array(checker, instruction, instruction->b)) return false;
    if (instruction->opcode == OP_APUT_OBJECT) return require_initialized(checker, instruction->a);
    Type element = type_element(checker->table, checker_type(checker, instruction->b));
    if (element == TYPE_CONFLICT) return checker_reject_register(checker, instruction->b, "one kind of array");
    return element == TYPE_ZERO || checker_require_value(checker, instruction->a, element);
}

static bool check_comparison(const Checker *checker, const Instruction *instruction) {
    Type left = checker_type(checker, instruction->a);
    if (left == TYPE_ZERO) return true;
    return checker_require_operand(checker, instruction->b, left >= TYPE_REFERENCE ? OPERAND_REF : OPERAND_INT);
}

/* ART lets one register be copied even if it holds nothing usable. Nor does the copy. */
static bool copies_conflict(const Checker *checker, const Instruction *move) {
    bool is_narrow = (move->opcode >= OP_MOVE && move->opcode <= OP_MOVE_16) ||
                     (move->opcode >= OP_MOVE_OBJECT && move->opcode <= OP_MOVE_OBJECT_16);
    return checker->table->is_foreign && is_narrow && checker_type(checker, move->b) == TYPE_CONFLICT;
}

bool checker_check_instruction(const Checker *checker) {
    const Instruction *instruction = &checker->step->instruction;
    if (step_info(checker->step)->flow & FLOW_INVOKES) return checker_check_call(checker);
    if (!check_roles(checker)) return copies_conflict(checker, instruction);
    switch (instruction->opcode) {
    case OP_MOVE_RESULT ... OP_MOVE_RESULT_OBJECT: return check_move_result(checker);
    case OP_MOVE_EXCEPTION: return check_move_exception(checker);
    case OP_RETURN_VOID ... OP_RETURN_OBJECT: return check_return(checker, instruction);
    case OP_CHECK_CAST:
        return require_named_type(checker, "L[", "a reference type") && require_initialized(checker, instruction->a);
    case OP_INSTANCE_OF:
        return require_named_type(checker, "L[", "a reference type") && require_initialized(checker, instruction->b);
    case OP_NEW_INSTANCE: return require_named_type(checker, "L", "a class");
    case OP_NEW_ARRAY: return require_named_type(checker, "[", "an array");
    case OP_FILLED_NEW_ARRAY:
    case OP_FILLED_NEW_ARRAY_RANGE: return check_filled_array(checker, instruction);
    case OP_FILL_ARRAY_DATA: return require_array(checker, instruction, instruction->a);
    case OP_ARRAY_LENGTH:
    case OP_AGET ... OP_AGET_SHORT: return require_array(checker, instruction, instruction->b);
    case OP_APUT ... OP_APUT_SHORT: return check_array_store(checker, instruction);
    case OP_THROW:
        return checker_require_value(checker, instruction->a,
                                     type_of_descriptor(checker->table, "Ljava/lang/Throwable;"));
    case OP_IF_EQ:
    case OP_IF_NE: return check_comparison(checker, instruction);
    case OP_IGET ... OP_SPUT_SHORT: return checker_check_field_access(checker);
    default: return true;
    }
}
