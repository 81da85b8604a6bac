#include "verifier/type_flow.h"

#include "base/texts.h"
#include "dex/attributes.h"

#include <wchar.h>

enum { BITS_PER_WORD = 64 };

typedef struct {
    TypeFlow *flow;
    uint64_t *pending; /* a bit for each block whose entry types changed since it was last replayed */
    uint32_t pending_count;
} Solver;

uint32_t type_flow_call_proto(const TypeFlow *flow, const Instruction *call) {
    const DexFile *dex = flow->graph->types->dex;
    switch (call->opcode) {
    case OP_INVOKE_POLYMORPHIC:
    case OP_INVOKE_POLYMORPHIC_RANGE: return call->proto_index;
    case OP_INVOKE_CUSTOM:
    case OP_INVOKE_CUSTOM_RANGE: return dex_call_site(dex, call->index).proto_index;
    default: return dex->methods[call->index].proto_index;
    }
}

Type type_flow_result(const TypeFlow *flow, const Step *move) {
    if (move == flow->block->first) return TYPE_CONFLICT;
    TypeTable *table = flow->graph->types;
    const Step *before = move - 1;
    if (!(step_info(before)->flow & FLOW_RESULT)) return TYPE_CONFLICT;
    if (!(step_info(before)->flow & FLOW_INVOKES)) return type_of_index(table, before->instruction.index);
    return type_of_index(table, table->dex->protos[type_flow_call_proto(flow, &before->instruction)].return_type_index);
}

Type type_flow_constructed(const TypeFlow *flow, Type uninitialized) {
    if (uninitialized == TYPE_UNINITIALIZED_THIS) return flow->this_type;
    const Step *allocation = flow->graph->step_at[uninitialized - TYPE_FIRST_UNINITIALIZED];
    return type_of_index(flow->graph->types, allocation->instruction.index);
}

/* An element of null is never loaded, so it may pass for anything. */
static Type primitive_element(TypeTable *table, Type array, Type unknown) {
    return type_has_record(array) ? type_element(table, array) : unknown;
}

/* The type that an instruction writes to its register A. */
static Type written_type(const TypeFlow *flow, const Step *step) {
    TypeTable *table = flow->graph->types;
    const Instruction *instruction = &step->instruction;
    switch (role_type(step_info(step)->roles[0])) {
    case OPERAND_INT: return TYPE_INT;
    case OPERAND_FLOAT: return TYPE_FLOAT;
    case OPERAND_LONG: return TYPE_LONG;
    case OPERAND_DOUBLE: return TYPE_DOUBLE;
    default: break;
    }
    switch (instruction->opcode) {
    case OP_MOVE ... OP_MOVE_OBJECT_16: return flow->types[instruction->b];
    case OP_MOVE_RESULT ... OP_MOVE_RESULT_OBJECT: return type_flow_result(flow, step);
    case OP_MOVE_EXCEPTION: return flow->block->exception_type;
    case OP_CONST_4 ... OP_CONST_HIGH16: return instruction->literal ? TYPE_CONSTANT : TYPE_ZERO;
    case OP_CONST_WIDE_16 ... OP_CONST_WIDE_HIGH16: return TYPE_WIDE_CONSTANT;
    case OP_CONST_STRING:
    case OP_CONST_STRING_JUMBO: return type_of_descriptor(table, "Ljava/lang/String;");
    case OP_CONST_CLASS: return type_of_descriptor(table, "Ljava/lang/Class;");
    case OP_CONST_METHOD_HANDLE: return type_of_descriptor(table, "Ljava/lang/invoke/MethodHandle;");
    case OP_CONST_METHOD_TYPE: return type_of_descriptor(table, "Ljava/lang/invoke/MethodType;");
    /* No register can still hold the last object made here: it conflicts with the first path to arrive. */
    case OP_NEW_INSTANCE: return table->is_coarse ? TYPE_REFERENCE : TYPE_FIRST_UNINITIALIZED + step->pc;
    case OP_NEW_ARRAY: return type_of_index(table, instruction->index);
    case OP_AGET: return primitive_element(table, flow->types[instruction->b], TYPE_CONSTANT);
    case OP_AGET_WIDE: return primitive_element(table, flow->types[instruction->b], TYPE_WIDE_CONSTANT);
    case OP_AGET_OBJECT: return type_element(table, flow->types[instruction->b]);
    default:
        ASSERT(step_info(step)->pool == DEX_FIELDS);
        return type_of_index(table, table->dex->fields[instruction->index].type_index);
    }
}

/* Every copy of the receiver becomes usable. */
static void apply_direct_call(TypeFlow *flow, const Instruction *call) {
    Type receiver = call->argument_count ? flow->types[instruction_argument(call, 0)] : TYPE_CONFLICT;
    if (!type_is_uninitialized(receiver) || !method_is_constructor(flow->graph->types->dex, call->index)) return;
    Type constructed = type_flow_constructed(flow, receiver);
    type_table_charge(flow->graph->types, flow->width / REGISTERS_PER_STEP);
    const wchar_t *types = (const wchar_t *)flow->types;
    for (const wchar_t *at = types; (at = wmemchr(at, (wchar_t)receiver, flow->width - (size_t)(at - types))); at++) {
        paged_slots_set(&flow->row, (uint32_t)(at - types), constructed);
    }
}

/* Writing half of a pair leaves its other half as it was. A use of the pair looks at both, and so fails. */
void type_flow_apply(TypeFlow *flow, const Step *step) {
    const Instruction *instruction = &step->instruction;
    OperandRole role = step_info(step)->roles[0];
    if (role & ROLE_WRITES) {
        paged_slots_set(&flow->row, instruction->a, written_type(flow, step));
        if (role_is_wide(role)) paged_slots_set(&flow->row, instruction->a + 1, TYPE_HIGH_HALF);
    } else if (instruction->opcode == OP_CHECK_CAST) {
        paged_slots_set(&flow->row, instruction->a, type_of_index(flow->graph->types, instruction->index));
    } else if (opcode_is_direct_call(instruction->opcode)) {
        apply_direct_call(flow, instruction);
    }
}

bool type_flow_enter(TypeFlow *flow, uint32_t block_index) {
    if (!flow->entry_types[block_index]) return false;
    flow->block = &flow->graph->blocks[block_index];
    paged_slots_load(&flow->row, flow->entry_types[block_index]);
    return true;
}

static Type merge_types(void *table, Type saved, Type arriving) {
    return saved == TYPE_CONFLICT ? saved : type_merge(table, saved, arriving);
}

/* Returns false if the work has passed its limit. */
static bool charge_for_row(TypeFlow *flow) {
    size_t steps = flow->row.visited_count + 2 * flow->row.allocated_bytes;
    flow->row.visited_count = flow->row.allocated_bytes = 0;
    return type_table_charge(flow->graph->types, steps);
}

static void flow_into(Solver *solver, uint32_t block_index) {
    TypeFlow *flow = solver->flow;
    SavedSlots *entry = &flow->entry_types[block_index];
    if (!charge_for_row(flow)) return;
    if (!*entry) {
        *entry = paged_slots_save(&flow->row);
    } else if (!paged_slots_merge(&flow->row, *entry, merge_types, flow->graph->types)) {
        return;
    }
    uint64_t *word = &solver->pending[block_index / BITS_PER_WORD];
    uint64_t bit = UINT64_C(1) << block_index % BITS_PER_WORD;
    solver->pending_count += !(*word & bit);
    *word |= bit;
}

/* The instance-of whose result the block's last instruction, directly after it, branches on; or NULL. */
static const Step *find_type_test(const Block *block) {
    const Instruction *branch = &block->last->instruction;
    if (block->last == block->first || (branch->opcode != OP_IF_EQZ && branch->opcode != OP_IF_NEZ)) return NULL;
    const Instruction *test = &block->last[-1].instruction;
    return test->opcode == OP_INSTANCE_OF && test->a == branch->a && test->a != test->b ? block->last - 1 : NULL;
}

/* instance-of reaches only 16 registers, so the one that its operand was just copied from is narrowed too. */
static void narrow_tested_registers(TypeFlow *flow, const Step *step) {
    TypeTable *table = flow->graph->types;
    const Instruction *test = &step->instruction;
    paged_slots_set(&flow->row, test->b, type_narrow(table, flow->types[test->b], type_of_index(table, test->index)));
    if (step == flow->block->first) return;
    const Instruction *move = &step[-1].instruction;
    if (move->opcode >= OP_MOVE_OBJECT && move->opcode <= OP_MOVE_OBJECT_16 && move->a == test->b &&
        move->b != test->a) {
        paged_slots_set(&flow->row, move->b, flow->types[test->b]);
    }
}

static void flow_into_successors(Solver *solver) {
    TypeFlow *flow = solver->flow;
    const CodeGraph *graph = flow->graph;
    const Block *block = flow->block;
    const Step *test = graph->types->is_foreign && block->next != NO_BLOCK ? find_type_test(block) : NULL;
    if (test) {
        uint32_t target = code_graph_block_at(graph, code_graph_target_pc(graph, block->last, 0));
        bool jumps_if_failed = block->last->instruction.opcode == OP_IF_EQZ;
        flow_into(solver, jumps_if_failed ? target : block->next);
        narrow_tested_registers(flow, test);
        flow_into(solver, jumps_if_failed ? block->next : target);
        return;
    }
    for (uint32_t i = 0, count = code_graph_target_count(graph, block->last); i < count; i++) {
        flow_into(solver, code_graph_block_at(graph, code_graph_target_pc(graph, block->last, i)));
    }
    if (block->next != NO_BLOCK) flow_into(solver, block->next);
}

/* Returns false if the work has passed its limit. */
static bool replay_block(Solver *solver, uint32_t block_index) {
    enum { STEPS_PER_INSTRUCTION = 8 };
    TypeFlow *flow = solver->flow;
    const CodeGraph *graph = flow->graph;
    type_flow_enter(flow, block_index);
    const Block *block = flow->block;
    for (const Step *step = block->first; step <= block->last; step++) {
        if (!type_table_charge(graph->types, STEPS_PER_INSTRUCTION)) return false;
        DexHandler handler;
        for (DexHandlers handlers = code_graph_handlers(graph, step); dex_handlers_next(&handlers, &handler);) {
            flow_into(solver, code_graph_block_at(graph, handler.pc));
        }
        type_flow_apply(flow, step);
    }
    flow_into_successors(solver);
    return charge_for_row(flow);
}

static void set_argument_types(TypeFlow *flow, const DexMember *method) {
    TypeTable *table = flow->graph->types;
    const DexFile *dex = table->dex;
    bool starts_uninitialized = !table->is_coarse && method_is_constructor(dex, method->index) &&
                                !text_equals(dex_method_class_descriptor(dex, method->index), "Ljava/lang/Object;");
    Type receiver = starts_uninitialized ? TYPE_UNINITIALIZED_THIS : flow->this_type;
    paged_slots_set(&flow->row, flow->width - 1, receiver);
    uint32_t next = method->code->registers_size - method->code->ins_size;
    if (!(method->access_flags & ACC_STATIC)) paged_slots_set(&flow->row, next++, receiver);
    DexTypeList parameters = dex_proto_parameters(dex, dex->methods[method->index].proto_index);
    for (uint32_t i = 0; i < parameters.count; i++) {
        Type type = type_of_index(table, parameters.type_indexes[i]);
        paged_slots_set(&flow->row, next++, type);
        if (type_is_wide(type)) paged_slots_set(&flow->row, next++, TYPE_HIGH_HALF);
    }
}

bool type_flow_solve(TypeFlow *flow, const CodeGraph *graph, const DexMember *method, Arena *arena) {
    TypeTable *table = graph->types;
    uint32_t width = graph->code->registers_size + 1U;
    *flow = (TypeFlow){
        .graph = graph,
        .this_type = type_of_index(table, table->dex->methods[method->index].class_index),
        .width = width,
        .entry_types = ARENA_ARRAY(arena, SavedSlots, graph->block_count),
        .row = paged_slots_new(width, arena),
    };
    flow->types = flow->row.slots;
    set_argument_types(flow, method);
    size_t word_count = graph->block_count / BITS_PER_WORD + 1;
    Solver solver = {.flow = flow, .pending = ARENA_ARRAY(arena, uint64_t, word_count)};
    flow_into(&solver, 0);
    /* Sweeping in order of pc settles a compiler's output in a sweep or two for each level of loops. */
    while (solver.pending_count && type_table_charge(table, word_count)) {
        for (size_t word = 0; word < word_count; word++) {
            for (uint64_t ahead = UINT64_MAX; solver.pending[word] & ahead;) {
                unsigned bit = (unsigned)__builtin_ctzll(solver.pending[word] & ahead);
                solver.pending[word] &= ~(UINT64_C(1) << bit);
                solver.pending_count--;
                ahead = UINT64_MAX << bit << 1;
                if (!replay_block(&solver, (uint32_t)(word * BITS_PER_WORD + bit))) return false;
            }
        }
    }
    return type_table_charge(table, 0);
}
