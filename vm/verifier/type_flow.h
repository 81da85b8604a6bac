/* Finds the type of every register at the start of every block, for the verifier and for reference maps alike.
 *
 * It judges nothing: an instruction with the wrong operands gives some type, perhaps TYPE_CONFLICT, and the flow goes
 * on. Whoever wants the types at an instruction replays its block with type_flow_enter and type_flow_apply. */
#pragma once

#include "base/paged_slots.h"
#include "verifier/code_graph.h"

/* How many registers a scan of them all passes in one step of work. */
enum { REGISTERS_PER_STEP = 16 };

typedef struct {
    const CodeGraph *graph;
    Type this_type;
    /* The registers and one more, which holds TYPE_UNINITIALIZED_THIS until a constructor has called another. */
    uint32_t width;
    SavedSlots *entry_types; /* by block; NULL if it is unreachable */
    PagedSlots row;
    const Type *types;  /* its slots: before the instruction being looked at */
    const Block *block; /* the one that holds it */
} TypeFlow;

/* The flow lives in `arena`. Returns false if the work passes the table's limit. */
MUST_CHECK bool type_flow_solve(TypeFlow *flow, const CodeGraph *graph, const DexMember *method, Arena *arena);
/* Returns false if the block is unreachable. */
bool type_flow_enter(TypeFlow *flow, uint32_t block_index);
void type_flow_apply(TypeFlow *flow, const Step *step);

/* The proto that describes an invoke's arguments, without any receiver, and its result. */
uint32_t type_flow_call_proto(const TypeFlow *flow, const Instruction *call);
/* What a move-result would get: TYPE_CONFLICT unless it directly follows an instruction with a result. */
Type type_flow_result(const TypeFlow *flow, const Step *move);
/* The class of an uninitialised object. */
Type type_flow_constructed(const TypeFlow *flow, Type uninitialized);

static inline bool type_flow_is_this_initialized(const TypeFlow *flow) {
    return flow->types[flow->width - 1] == flow->this_type;
}

static inline bool opcode_is_direct_call(Opcode opcode) {
    return opcode == OP_INVOKE_DIRECT || opcode == OP_INVOKE_DIRECT_RANGE;
}

static inline bool method_is_constructor(const DexFile *dex, uint32_t method_index) {
    const char *name = dex_method_name(dex, method_index);
    return name[0] == '<' && name[1] == 'i'; /* only <init> and <clinit> start with a bracket */
}
