#include "compiler/build/body.h"

#include "dex/attributes.h"
#include "runtime/code.h"
#include "verifier/liveness.h"
#include "verifier/type_flow.h"

enum { UNIT_LIMIT = 30000, SET_WORD_LIMIT = 200000 };
static const float USUAL_TRIPS = 10, MOST_TRIPS = 1000;

typedef VECTOR(uint32_t) Numbers;

typedef struct {
    Numbers successors, predecessors;
    uint32_t visited_count;         /* of its successors */
    uint32_t first_tick, last_tick; /* of the search's stay in it; 0 if it is unreachable */
} Vertex;

typedef struct {
    Body *body;
    Arena *arena, *scratch;
    Vertex *vertices;
    Numbers postorder;
} Analysis;

/* Order */

static void add_edge(const Analysis *analysis, uint32_t from, uint32_t to) {
    Numbers *predecessors = &analysis->vertices[to].predecessors;
    if (predecessors->count && predecessors->items[predecessors->count - 1] == from) return;
    VECTOR_PUSH_IN(analysis->scratch, predecessors, from);
    VECTOR_PUSH_IN(analysis->scratch, &analysis->vertices[from].successors, to);
}

/* The block that is searched last comes first in the order, so code mostly keeps the order of its pcs. */
static void add_edges(const Analysis *analysis, uint32_t from) {
    const CodeGraph *code = &analysis->body->code;
    const Block *block = &code->blocks[from];
    for (const Step *step = block->first; code->code->tries_size && step <= block->last; step++) {
        if (!step_may_have_compiled_handlers(step)) continue;
        DexHandler handler;
        for (DexHandlers handlers = code_graph_handlers(code, step); dex_handlers_next(&handlers, &handler);) {
            add_edge(analysis, from, code_graph_block_at(code, handler.pc));
        }
    }
    for (uint32_t i = code_graph_target_count(code, block->last); i-- > 0;) {
        add_edge(analysis, from, code_graph_block_at(code, code_graph_target_pc(code, block->last, i)));
    }
    if (block->next != NO_BLOCK) add_edge(analysis, from, block->next);
}

static void search(Analysis *analysis) {
    uint32_t *stack = ARENA_ARRAY(analysis->scratch, uint32_t, analysis->body->code.block_count);
    uint32_t tick = 0;
    for (uint32_t depth = 1; depth > 0;) {
        uint32_t block = stack[depth - 1];
        Vertex *vertex = &analysis->vertices[block];
        if (!vertex->first_tick) {
            vertex->first_tick = ++tick;
            add_edges(analysis, block);
        }
        if (vertex->visited_count < vertex->successors.count) {
            uint32_t next = vertex->successors.items[vertex->visited_count++];
            if (!analysis->vertices[next].first_tick) stack[depth++] = next;
        } else {
            vertex->last_tick = ++tick;
            VECTOR_PUSH_IN(analysis->scratch, &analysis->postorder, block);
            depth--;
        }
    }
}

static bool is_descendant(const Analysis *analysis, uint32_t block, uint32_t ancestor) {
    const Vertex *inner = &analysis->vertices[block], *outer = &analysis->vertices[ancestor];
    return outer->first_tick <= inner->first_tick && inner->last_tick <= outer->last_tick;
}

/* Walks back from the header's back edges. Inner loops are found already. Until the blocks are placed, a loop's `end`
 * is its size. Returns false if the loop has a second entry. */
static bool find_loop(const Analysis *analysis, uint32_t header) {
    Body *body = analysis->body;
    Numbers work = {0};
    VECTOR_FOR_EACH (source, &analysis->vertices[header].predecessors) {
        if (is_descendant(analysis, *source, header)) VECTOR_PUSH_IN(analysis->scratch, &work, *source);
    }
    if (!work.count) return true;
    BodyLoop *loop = body->blocks[header].loop = ARENA_NEW(analysis->arena, BodyLoop);
    *loop = (BodyLoop){.index = body->loop_count++, .header = header, .end = 1};
    while (work.count) {
        uint32_t block = work.items[--work.count];
        if (!is_descendant(analysis, block, header)) return false;
        BodyLoop *inner = body->blocks[block].loop;
        while (inner && inner->parent) inner = inner->parent;
        if (inner == loop) continue;
        if (inner) {
            inner->parent = loop;
            block = inner->header;
        } else {
            body->blocks[block].loop = loop;
        }
        loop->end += inner ? inner->end : 1;
        VECTOR_FOR_EACH (source, &analysis->vertices[block].predecessors) {
            VECTOR_PUSH_IN(analysis->scratch, &work, *source);
        }
    }
    return true;
}

/* Reverse postorder, but that each loop is given room for all its blocks when its header is met. */
static void place_blocks(const Analysis *analysis) {
    Body *body = analysis->body;
    body->order = ARENA_ARRAY(analysis->arena, uint32_t, analysis->postorder.count);
    for (size_t i = analysis->postorder.count; i-- > 0;) {
        uint32_t block = analysis->postorder.items[i];
        BodyLoop *loop = body->blocks[block].loop;
        if (loop && loop->header == block) {
            uint32_t *outer_next = loop->parent ? &loop->parent->end : &body->order_count;
            loop->start = *outer_next;
            *outer_next += loop->end;
            loop->end = loop->start;
        }
        uint32_t position = loop ? loop->end++ : body->order_count++;
        body->order[position] = block;
        body->blocks[block].position = position;
    }
}

/* Loops */

static void add_assigned(uint32_t *set, const Block *block) {
    for (const Step *step = block->first; step <= block->last; step++) {
        OperandRole role = step_info(step)->roles[0];
        if (!(role & ROLE_WRITES)) continue;
        for (uint32_t number = step->instruction.a; number <= step->instruction.a + role_is_wide(role); number++) {
            set[number / REGISTERS_PER_WORD] |= 1U << number % REGISTERS_PER_WORD;
        }
    }
}

/* From the branches that may leave the loop: how often the busiest runs, and how often they all leave. */
static void describe_loop(Arena *arena, const Body *body, BodyLoop *loop) {
    const CodeGraph *code = &body->code;
    loop->assigned = ARENA_ARRAY(arena, uint32_t, body->set_words);
    float runs = 0, exits = 0;
    for (uint32_t position = loop->start; position < loop->end; position++) {
        const Block *block = &code->blocks[body->order[position]];
        add_assigned(loop->assigned, block);
        if (!(step_info(block->last)->flow & FLOW_BRANCHES) || block->next == NO_BLOCK) continue;
        uint32_t target = code_graph_block_at(code, code_graph_target_pc(code, block->last, 0));
        bool target_stays = body_loop_contains(body, loop, target);
        if (target_stays == body_loop_contains(body, loop, block->next)) continue;
        BranchProfile profile = profile_branch(body->method, block->last->pc);
        runs = MAX(runs, (float)profile.taken + (float)profile.not_taken);
        exits += (float)(target_stays ? profile.not_taken : profile.taken);
    }
    loop->trips = runs > 0 ? MIN(MAX(runs / MAX(exits, 1), 1), MOST_TRIPS) : USUAL_TRIPS;
}

/* Weight */

static bool only_throws(const Analysis *analysis, uint32_t block) {
    const Body *body = analysis->body;
    const Step *last = body->code.blocks[block].last;
    if (last->instruction.opcode == OP_THROW) return true;
    if (step_info(last)->flow & FLOW_RETURNS || body->blocks[block].loop) return false;
    VECTOR_FOR_EACH (next, &analysis->vertices[block].successors) {
        if (!body->blocks[*next].only_throws) return false;
    }
    return true;
}

static void weigh(const Analysis *analysis) {
    Body *body = analysis->body;
    VECTOR_FOR_EACH (index, &analysis->postorder) {
        body->blocks[*index].only_throws = only_throws(analysis, *index);
        if (body->blocks[*index].only_throws && *index != 0) continue;
        const Block *block = &body->code.blocks[*index];
        for (const Step *step = block->first; step <= block->last; step++) {
            body->weight += step->instruction.opcode > OP_MOVE_EXCEPTION;
            body->makes_calls |= step_info(step)->flow & FLOW_INVOKES;
        }
    }
}

/* Types */

static RegisterType register_type(const TypeTable *table, Type type) {
    switch (type) {
    case TYPE_CONFLICT:
    case TYPE_HIGH_HALF: return (RegisterType){.type = IR_VOID};
    case TYPE_ZERO: return (RegisterType){.type = IR_INT, .is_zero = true};
    case TYPE_CONSTANT:
    case TYPE_INT: return (RegisterType){.type = IR_INT};
    case TYPE_FLOAT: return (RegisterType){.type = IR_FLOAT};
    case TYPE_WIDE_CONSTANT:
    case TYPE_LONG: return (RegisterType){.type = IR_LONG};
    case TYPE_DOUBLE: return (RegisterType){.type = IR_DOUBLE};
    default: return (RegisterType){IR_REF, false, type_has_record(type) ? type_record(table, type)->descriptor : NULL};
    }
}

static void keep_types(Arena *arena, Body *body, TypeFlow *flow, uint32_t block) {
    if (body_entry_step(body, block) != flow->block->first) type_flow_apply(flow, flow->block->first);
    RegisterType *types = ARENA_ARRAY(arena, RegisterType, body->register_count);
    for (uint32_t i = 0; i < body->register_count; i++) types[i] = register_type(body->code.types, flow->types[i]);
    body->blocks[block].types = types;
}

/* These serve int and float arrays alike, or long and double ones. */
static bool is_untyped_array_access(const Step *step) {
    Opcode opcode = step->instruction.opcode;
    return opcode == OP_AGET || opcode == OP_AGET_WIDE || opcode == OP_APUT || opcode == OP_APUT_WIDE;
}

static bool has_untyped_array_access(const Step *first, const Step *last) {
    for (const Step *step = first; step <= last; step++) {
        if (is_untyped_array_access(step)) return true;
    }
    return false;
}

static void note_floating_arrays(const Body *body, TypeFlow *flow) {
    for (const Step *step = flow->block->first; step <= flow->block->last; step++) {
        if (is_untyped_array_access(step)) {
            Type element = type_element(body->code.types, flow->types[step->instruction.b]);
            body->has_floating_array[step - body->code.steps] = element == TYPE_FLOAT || element == TYPE_DOUBLE;
        }
        type_flow_apply(flow, step);
    }
}

static void find_types(const Analysis *analysis, uint32_t entry_block) {
    Body *body = analysis->body;
    const CodeGraph *code = &body->code;
    if (!body->loop_count && entry_block == NO_BLOCK &&
        !has_untyped_array_access(code->steps, code->steps + code->step_count - 1)) {
        return;
    }
    TypeFlow flow;
    code->types->is_foreign = dex_class_is_foreign(code->types->dex, body->method->class->definition);
    DexMember member = {body->method->method_index, body->method->access_flags, code->code};
    CHECK(type_flow_solve(&flow, code, &member, analysis->scratch));
    body->has_floating_array = ARENA_ARRAY(analysis->arena, bool, code->step_count);
    VECTOR_FOR_EACH (block, &analysis->postorder) {
        const BodyLoop *loop = body->blocks[*block].loop;
        if ((*block == entry_block || (loop && loop->header == *block)) && type_flow_enter(&flow, *block)) {
            keep_types(analysis->arena, body, &flow, *block);
        }
        if (has_untyped_array_access(code->blocks[*block].first, code->blocks[*block].last) &&
            type_flow_enter(&flow, *block)) {
            note_floating_arrays(body, &flow);
        }
    }
}

static const char *analyze(Arena *arena, Body *body, uint32_t entry_pc_units) {
    const DexCode *code = method_code(body->method);
    if (code->insns_size > UNIT_LIMIT || (size_t)code->insns_size * body->set_words > SET_WORD_LIMIT) {
        return "it is too large";
    }
    CLEANUP(type_table_free) TypeTable table = {.dex = class_dex(body->method->class), .steps_left = INT64_MAX};
    Error error;
    if (!code_graph_build(&body->code, &table, code, arena, &error)) return "its code is malformed";
    body->blocks = ARENA_ARRAY(arena, BodyBlock, body->code.block_count);
    Analysis analysis = {body, arena, &table.arena, ARENA_ARRAY(&table.arena, Vertex, body->code.block_count), {0}};
    search(&analysis);
    VECTOR_FOR_EACH (block, &analysis.postorder) {
        if (!find_loop(&analysis, *block)) return "a loop has two entries";
    }
    place_blocks(&analysis);
    VECTOR_FOR_EACH (block, &analysis.postorder) {
        BodyLoop *loop = body->blocks[*block].loop;
        if (loop && loop->header == *block) describe_loop(arena, body, loop);
    }
    weigh(&analysis);
    find_types(&analysis, entry_pc_units == NO_OSR_PC ? NO_BLOCK : code_graph_block_at(&body->code, entry_pc_units));
    body->live = liveness_find(&body->code, body->register_count, arena);
    return NULL;
}

Body *body_new(Arena *arena, Method *method, uint32_t entry_pc_units) {
    Body *body = ARENA_NEW(arena, Body);
    body->method = method;
    body->register_count = method->register_count;
    body->set_words = register_set_words(method->register_count);
    body->refusal = analyze(arena, body, entry_pc_units);
    body->code.types = NULL;
    return body;
}
