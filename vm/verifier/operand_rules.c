/* What one register must hold. */
#include "verifier/checker.h"

bool checker_reject_register(const Checker *checker, uint32_t number, const char *expected) {
    const char *found = type_describe(checker->table, checker_type(checker, number));
    return CHECKER_REJECT(checker, "v%u holds %s, not %s", number, found, expected);
}

bool checker_require_operand(const Checker *checker, uint32_t number, OperandType operand) {
    static const char *const names[] = {
        [OPERAND_INT] = "int",
        [OPERAND_FLOAT] = "float",
        [OPERAND_NARROW] = "int or float",
        [OPERAND_REF] = "a reference",
        [OPERAND_INT_OR_REF] = "int or a reference",
        [OPERAND_LONG] = "long",
        [OPERAND_DOUBLE] = "double",
        [OPERAND_WIDE] = "long or double",
    };
    if (!type_fits_operand(checker_type(checker, number), operand)) {
        return checker_reject_register(checker, number, names[operand]);
    }
    if (operand < OPERAND_LONG || checker_type(checker, number + 1) == TYPE_HIGH_HALF) return true;
    return checker_reject_register(checker, number + 1, type_describe(checker->table, TYPE_HIGH_HALF));
}

bool checker_require_value(const Checker *checker, uint32_t number, Type declared) {
    switch (declared) {
    case TYPE_INT: return checker_require_operand(checker, number, OPERAND_INT);
    case TYPE_FLOAT: return checker_require_operand(checker, number, OPERAND_FLOAT);
    case TYPE_LONG: return checker_require_operand(checker, number, OPERAND_LONG);
    case TYPE_DOUBLE: return checker_require_operand(checker, number, OPERAND_DOUBLE);
    default:
        return subtyping_is_assignable(checker->subtyping, checker_type(checker, number), declared) ||
               checker_reject_register(checker, number, type_describe(checker->table, declared));
    }
}

bool checker_opcode_suits(Opcode opcode, Opcode first, const char *descriptor) {
    static const char suited[][2] = {{'I', 'F'}, {'J', 'D'}, {'L', '['}, {'Z'}, {'B'}, {'C'}, {'S'}};
    return *descriptor == suited[opcode - first][0] || *descriptor == suited[opcode - first][1];
}
