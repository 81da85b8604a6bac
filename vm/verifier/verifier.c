/* For each method: decode it, find its types, and then check every reachable instruction once. */
#include "verifier/verifier.h"

#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "verifier/checker.h"

/* The work allowed for one class. A step takes about a nanosecond, and keeps at most half a byte. */
#define STEP_LIMIT (INT64_C(1) << 30)

static bool check_catch_types(const Checker *checker) {
    const DexCode *code = checker->method->code;
    const DexTry *tries = dex_code_tries(code);
    for (uint32_t i = 0; i < code->tries_size; i++) {
        Type throwable = type_of_descriptor(checker->table, "Ljava/lang/Throwable;");
        DexHandler handler;
        for (DexHandlers handlers = dex_try_handlers(code, &tries[i]); dex_handlers_next(&handlers, &handler);) {
            if (handler.type_index == DEX_NO_INDEX) continue;
            Type caught = type_of_index(checker->table, handler.type_index);
            if (subtyping_is_assignable(checker->subtyping, caught, throwable)) continue;
            return step_reject(checker->flow->graph->step_at[handler.pc], checker->error,
                               "the caught type, %s, is not a Throwable", type_describe(checker->table, caught));
        }
    }
    return true;
}

/* The translator turns ill-formed bytecode into a method that throws a string, which says what was wrong. */
static const char *find_translator_complaint(const Checker *checker, const CodeGraph *graph) {
    if (checker->table->is_foreign || graph->step_count != 2) return NULL;
    const Instruction *load = &graph->steps[0].instruction;
    bool loads_string = load->opcode == OP_CONST_STRING || load->opcode == OP_CONST_STRING_JUMBO;
    return loads_string && graph->steps[1].instruction.opcode == OP_THROW ? dex_string(checker->dex, load->index)
                                                                          : NULL;
}

static bool check_block(Checker *checker, TypeFlow *flow) {
    const Block *block = flow->block;
    for (const Step *step = block->first; step <= block->last; step++) {
        checker->step = step;
        if (!checker_check_instruction(checker) || !type_table_charge(checker->table, 0)) return false;
        type_flow_apply(flow, step);
    }
    if (block->next != NO_BLOCK || !(step_info(block->last)->flow & FLOW_NEXT)) return true;
    return CHECKER_REJECT(checker, "execution runs off the end of the code");
}

static bool check_method(Checker checker) {
    SCOPED_ARENA(arena);
    const DexCode *code = checker.method->code;
    CodeGraph graph;
    TypeFlow flow;
    if (!code_graph_build(&graph, checker.table, code, &arena, checker.error)) return false;
    const char *complaint = find_translator_complaint(&checker, &graph);
    if (complaint) return error_set_kind(checker.error, ERROR_VERIFY, "%s", complaint);
    /* This pays for the method's reference map, which will be made without a limit, at a bit for each register. */
    if (!type_table_charge(checker.table, (size_t)graph.step_count * code->registers_size / 4)) return false;
    if (!type_flow_solve(&flow, &graph, checker.method, &arena)) return false;
    checker.flow = &flow;
    if (!check_catch_types(&checker)) return false;
    for (uint32_t block = 0; block < graph.block_count; block++) {
        if (type_flow_enter(&flow, block) && !check_block(&checker, &flow)) return false;
    }
    return true;
}

static COLD void name_method(const Checker *checker) {
    const DexFile *dex = checker->dex;
    Arena *arena = &checker->table->arena;
    uint32_t index = checker->method->index;
    /* Whatever rule was being checked when the work ran out, that is not the cause. */
    if (checker->table->steps_left < 0) code_graph_reject_complexity(checker->error);
    error_prefix(checker->error, "%.200s.%.100s%.200s",
                 descriptor_to_class_name(arena, dex_class_descriptor(dex, checker->class_def)),
                 dex_method_name(dex, index), dex_proto_descriptor(dex, dex->methods[index].proto_index, arena));
}

VerifyResult verify_class(const DexFile *dex, const DexClassDef *class_def, const VerifierHierarchy *hierarchy,
                          Error *error) {
    CLEANUP(type_table_free)
    TypeTable table = {.dex = dex, .is_foreign = dex_class_is_foreign(dex, class_def), .steps_left = STEP_LIMIT};
    Subtyping subtyping = {
        .types = &table,
        .hierarchy = hierarchy,
        .this_type = type_of_index(&table, class_def->class_index),
        .object_type = type_of_descriptor(&table, "Ljava/lang/Object;"),
    };
    DexMember method;
    Checker checker = {
        .dex = dex,
        .class_def = class_def,
        .table = &table,
        .subtyping = &subtyping,
        .method = &method,
        .error = error,
    };
    for (DexMembers members = dex_class_members(dex, class_def); dex_members_next_method(&members, &method);) {
        bool passes = !method.code || check_method(checker);
        if (subtyping.has_failed_to_load) return VERIFY_UNRESOLVED;
        if (passes) continue;
        name_method(&checker);
        return VERIFY_REJECTED;
    }
    return VERIFY_PASSED;
}
