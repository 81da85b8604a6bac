/* What the rest of the compiler asks about x86-64, and which file answers for each operation. */
#include "arch/x86_64/compiler/emitter.h"

enum { RESERVED_REGISTERS = 1 << RSP | 1 << RBP | 1 << HEAP_REGISTER | 1 << THREAD_REGISTER };
#define ALLOCATABLE (~(RESERVED_REGISTERS | (RegisterSet)1 << SCRATCH_REGISTER))

const Target *target_get(void) {
    static const Target plain = {ALLOCATABLE, .vector_bytes = 0}, with_avx2 = {ALLOCATABLE, .vector_bytes = 32};
    return cpu_features() & CPU_HAS_AVX2 ? &with_avx2 : &plain;
}

bool target_supports(IrOp op) {
    return op != IR_MULTIPLY_ADD || cpu_features() & CPU_HAS_FMA;
}

Family family_of(const Node *node) {
    if (node->lane_count && node->op != IR_PHI) return FAMILY_VECTOR;
    switch (node->op) {
    case IR_CONSTANT:
    case IR_OBJECT:
    case IR_VIRTUAL:
    case IR_PHI: return FAMILY_NONE;
    case IR_LOAD:
    case IR_STORE:
    case IR_X86_UPDATE:
    case IR_COMPARE_EXCHANGE:
    case IR_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_FENCE: return FAMILY_MEMORY;
    case IR_GOTO:
    case IR_IF:
    case IR_CHECK:
    case IR_SELECT:
    case IR_COMPARE: return FAMILY_CONDITIONAL;
    case IR_SWITCH: return FAMILY_SWITCH;
    case IR_INSTANCE_OF:
    case IR_IS_SUBTYPE:
    case IR_CHECK_TYPE:
    case IR_CHECK_STORE:
    case IR_INTERFACE_METHOD: return FAMILY_TYPED;
    case IR_NEW:
    case IR_NEW_ARRAY:
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
    case IR_CHECK_INITIALIZED:
    case IR_INITIALIZE:
    case IR_POLL: return FAMILY_SERVICE;
    case IR_PARAMETER:
    case IR_CALL:
    case IR_CALL_SLOW:
    case IR_CALL_LEAF:
    case IR_KEEP_ALIVE:
    case IR_RETURN:
    case IR_THROW:
    case IR_DEOPTIMIZE: return FAMILY_LINKAGE;
    case IR_CONVERT:
    case IR_BIT_CAST:
        return type_is_floating(node->type) || type_is_floating(operand_type(node, 0)) ? FAMILY_FLOATING
                                                                                       : FAMILY_INTEGER;
    default: return type_is_floating(node->type) ? FAMILY_FLOATING : FAMILY_INTEGER;
    }
}

void target_constrain(const Graph *graph, const Node *node, Constraints *constraints) {
    switch (family_of(node)) {
    case FAMILY_NONE: break;
    case FAMILY_INTEGER: constrain_integer(node, constraints); break;
    case FAMILY_FLOATING: constrain_floating(node, constraints); break;
    case FAMILY_VECTOR: constrain_vector(node, constraints); break;
    case FAMILY_MEMORY: constrain_memory(node, constraints); break;
    case FAMILY_CONDITIONAL: constrain_conditional(node, constraints); break;
    case FAMILY_SWITCH: constrain_switch(node, constraints); break;
    case FAMILY_TYPED: constrain_typed(node, constraints); break;
    case FAMILY_SERVICE: constrain_service(node, constraints); break;
    case FAMILY_LINKAGE: constrain_linkage(graph, node, constraints); break;
    }
}
