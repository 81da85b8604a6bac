/* The rules that an instruction's operands must meet, given the types that the flow found before it.
 * Each function returns false, with `error` filled, for a broken rule. */
#pragma once

#include "verifier/subtyping.h"
#include "verifier/type_flow.h"

typedef struct {
    const DexFile *dex;
    const DexClassDef *class_def;
    TypeTable *table;
    Subtyping *subtyping;
    const DexMember *method;
    const TypeFlow *flow;
    const Step *step;
    Error *error;
} Checker;

#define CHECKER_REJECT(checker, ...) step_reject((checker)->step, (checker)->error, __VA_ARGS__)

static inline Type checker_type(const Checker *checker, uint32_t number) {
    return checker->flow->types[number];
}

/* operand_rules.c */

/* Says that a register does not hold `expected`. */
COLD bool checker_reject_register(const Checker *checker, uint32_t number, const char *expected);
MUST_CHECK bool checker_require_operand(const Checker *checker, uint32_t number, OperandType operand);
/* `declared` is the type of a field, a parameter or a result. If it is wide, the next register exists. */
MUST_CHECK bool checker_require_value(const Checker *checker, uint32_t number, Type declared);
/* Whether one of a family of seven opcodes, such as those from OP_IGET on, is the one for a descriptor. */
bool checker_opcode_suits(Opcode opcode, Opcode first, const char *descriptor);

/* instruction_rules.c */

MUST_CHECK bool checker_check_instruction(const Checker *checker);

/* member_rules.c */

MUST_CHECK bool checker_check_field_access(const Checker *checker);
MUST_CHECK bool checker_check_call(const Checker *checker);
