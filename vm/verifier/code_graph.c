#include "verifier/code_graph.h"

#include <stdarg.h>
#include <stdio.h>

/* Many times the translation of the longest JVM method. */
enum { LONGEST_METHOD_UNITS = 1 << 21 };
/* Values of Step's `block` until the blocks are numbered. */
enum { STARTS_BLOCK, STARTS_BRANCH_TARGET };

bool step_reject(const Step *step, Error *error, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set_kind(error, ERROR_VERIFY, "pc %u (%s): %s", step->pc, step_info(step)->text, cause);
}

bool code_graph_reject_complexity(Error *error) {
    return error_set_kind(error, ERROR_VERIFY, "the code is too complex to verify");
}

static bool count_steps(CodeGraph *graph, Error *error) {
    const DexCode *code = graph->code;
    for (uint32_t pc = 0, size_units; pc < code->insns_size; pc += size_units) {
        size_units = instruction_checked_size(code->insns + pc, code->insns_size - pc);
        if (!size_units) {
            Opcode opcode = instruction_opcode(code->insns + pc);
            if (!opcode_info[opcode].text) {
                return error_set_kind(error, ERROR_VERIFY, "pc %u: opcode 0x%02x is unused", pc, opcode);
            }
            return error_set_kind(error, ERROR_VERIFY, "pc %u: the instruction runs past the end of the code", pc);
        }
        graph->step_count += !instruction_is_payload(code->insns + pc);
    }
    if (code->insns_size && !instruction_is_payload(code->insns)) return true;
    return error_set_kind(error, ERROR_VERIFY, "pc 0: there is no instruction");
}

/* Also marks where payloads start. */
static void decode_steps(const CodeGraph *graph, bool *is_payload) {
    const DexCode *code = graph->code;
    Step *step = graph->steps;
    for (uint32_t pc = 0; pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        is_payload[pc] = instruction_is_payload(code->insns + pc);
        if (is_payload[pc]) continue;
        instruction_decode(code->insns + pc, &step->instruction);
        step->pc = pc;
        step->block = NO_BLOCK;
        graph->step_at[pc] = step++;
    }
}

static bool check_register(const CodeGraph *graph, const Step *step, uint32_t number, Error *error) {
    if (number < graph->code->registers_size) return true;
    return step_reject(step, error, "v%u is not among the %u registers", number, graph->code->registers_size);
}

static bool check_operands(const CodeGraph *graph, const Step *step, Error *error) {
    const Instruction *instruction = &step->instruction;
    const OpcodeInfo *info = step_info(step);
    for (size_t i = 0; i < COUNT_OF(info->roles); i++) {
        if (!role_is_register(info->roles[i])) continue;
        if (!check_register(graph, step, instruction->registers[i] + role_is_wide(info->roles[i]), error)) return false;
    }
    if (info->pool == DEX_NO_POOL) return true;
    const DexFile *dex = graph->types->dex;
    if (instruction->index >= dex_pool_size(dex, info->pool)) {
        return step_reject(step, error, "index %u is out of range", instruction->index);
    }
    if (instruction->proto_index && instruction->proto_index >= dex->proto_count) {
        return step_reject(step, error, "proto index %u is out of range", instruction->proto_index);
    }
    if (instruction->argument_count > INSTRUCTION_MAX_LISTED_ARGUMENTS && !opcode_is_range(instruction->opcode)) {
        return step_reject(step, error, "%u arguments cannot be listed", instruction->argument_count);
    }
    for (uint32_t i = 0; i < instruction->argument_count; i++) {
        if (!check_register(graph, step, instruction_argument(instruction, i), error)) return false;
    }
    type_table_charge(graph->types, instruction->argument_count);
    return true;
}

static bool check_payload(const CodeGraph *graph, const Step *step, const bool *is_payload, Error *error) {
    Opcode opcode = step->instruction.opcode;
    uint16_t ident = opcode == OP_PACKED_SWITCH   ? PAYLOAD_PACKED_SWITCH
                     : opcode == OP_SPARSE_SWITCH ? PAYLOAD_SPARSE_SWITCH
                                                  : PAYLOAD_ARRAY_DATA;
    uint32_t pc = step->pc + step->instruction.offset;
    if (pc >= graph->code->insns_size || pc % 2 != 0 || !is_payload[pc] || graph->code->insns[pc] != ident) {
        return step_reject(step, error, "there is no aligned payload of its kind at pc %d", (int32_t)pc);
    }
    const uint16_t *payload = code_graph_payload(graph, step);
    for (uint32_t i = 1; i < code_graph_target_count(graph, step); i++) {
        if (switch_case_key(payload, i - 1) >= switch_case_key(payload, i)) {
            return step_reject(step, error, "the keys do not ascend");
        }
    }
    return true;
}

static Step *find_step(const CodeGraph *graph, uint32_t pc) {
    return pc < graph->code->insns_size ? graph->step_at[pc] : NULL;
}

static void start_block(Step *step) {
    if (step->block == NO_BLOCK) step->block = STARTS_BLOCK;
}

/* NULL at a payload or the end of the code. */
static Step *following_step(const CodeGraph *graph, const Step *step) {
    return find_step(graph, step->pc + step_info(step)->size_units);
}

static bool check_steps(const CodeGraph *graph, const bool *is_payload, Error *error) {
    graph->steps->block = STARTS_BRANCH_TARGET; /* the method's entry */
    for (Step *step = graph->steps, *end = step + graph->step_count; step < end; step++) {
        const OpcodeInfo *info = step_info(step);
        if (!check_operands(graph, step, error)) return false;
        if (info->roles[1] == ROLE_PAYLOAD && !check_payload(graph, step, is_payload, error)) return false;
        uint32_t target_count = code_graph_target_count(graph, step);
        if (!type_table_charge(graph->types, target_count)) return code_graph_reject_complexity(error);
        for (uint32_t i = 0; i < target_count; i++) {
            uint32_t pc = code_graph_target_pc(graph, step, i);
            Step *target = find_step(graph, pc);
            if (!target) return step_reject(step, error, "no instruction starts at its target, pc %d", (int32_t)pc);
            target->block = STARTS_BRANCH_TARGET;
        }
        bool ends_block = target_count || !(info->flow & FLOW_NEXT) || !following_step(graph, step);
        if (ends_block && step + 1 < end) start_block(step + 1);
    }
    return true;
}

static bool check_tries(const CodeGraph *graph, Error *error) {
    const DexTry *tries = dex_code_tries(graph->code);
    for (uint32_t i = 0; i < graph->code->tries_size; i++) {
        if (!find_step(graph, tries[i].start_pc)) {
            return error_set_kind(error, ERROR_VERIFY, "pc %u: a try starts at no instruction", tries[i].start_pc);
        }
        DexHandler handler;
        for (DexHandlers handlers = dex_try_handlers(graph->code, &tries[i]); dex_handlers_next(&handlers, &handler);) {
            Step *target = find_step(graph, handler.pc);
            if (!target)
                return error_set_kind(error, ERROR_VERIFY, "pc %u: a handler is at no instruction", handler.pc);
            if (!type_table_charge(graph->types, 1)) return code_graph_reject_complexity(error);
            start_block(target);
        }
    }
    return true;
}

static void divide_blocks(CodeGraph *graph, Arena *arena) {
    Step *end = graph->steps + graph->step_count;
    uint32_t count = 0;
    for (const Step *step = graph->steps; step < end; step++) count += step->block != NO_BLOCK;
    graph->blocks = ARENA_ARRAY(arena, Block, count);
    for (Step *step = graph->steps; step < end;) {
        Block *block = &graph->blocks[graph->block_count];
        block->first = step;
        block->is_branch_target = step->block == STARTS_BRANCH_TARGET;
        step->block = graph->block_count++;
        do {
            block->last = step++;
        } while (step < end && step->block == NO_BLOCK);
        bool falls = step_info(block->last)->flow & FLOW_NEXT && following_step(graph, block->last);
        block->next = falls ? graph->block_count : NO_BLOCK;
    }
}

static void type_handlers(const CodeGraph *graph) {
    TypeTable *types = graph->types;
    const DexTry *tries = dex_code_tries(graph->code);
    for (uint32_t i = 0; i < graph->code->tries_size; i++) {
        DexHandler handler;
        for (DexHandlers handlers = dex_try_handlers(graph->code, &tries[i]); dex_handlers_next(&handlers, &handler);) {
            Type caught = handler.type_index == DEX_NO_INDEX ? type_of_descriptor(types, "Ljava/lang/Throwable;")
                                                             : type_of_index(types, handler.type_index);
            Type *merged = &graph->blocks[code_graph_block_at(graph, handler.pc)].exception_type;
            *merged = *merged == TYPE_CONFLICT ? caught : type_merge(types, *merged, caught);
        }
    }
}

bool code_graph_build(CodeGraph *graph, TypeTable *types, const DexCode *code, Arena *arena, Error *error) {
    enum { STEPS_PER_UNIT = 16 }; /* for the passes that visit each instruction once */
    *graph = (CodeGraph){.types = types, .code = code};
    if (code->insns_size > LONGEST_METHOD_UNITS || !type_table_charge(types, code->insns_size * STEPS_PER_UNIT)) {
        return code_graph_reject_complexity(error);
    }
    if (!count_steps(graph, error)) return false;
    graph->steps = ARENA_ARRAY(arena, Step, graph->step_count);
    graph->step_at = ARENA_ARRAY(arena, Step *, code->insns_size);
    bool *is_payload = ARENA_ARRAY(arena, bool, code->insns_size);
    decode_steps(graph, is_payload);
    if (!check_steps(graph, is_payload, error) || !check_tries(graph, error)) return false;
    divide_blocks(graph, arena);
    type_handlers(graph);
    return true;
}
