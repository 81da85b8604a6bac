/* Register allocation of seeded random graphs, for a made-up target with awkward constraints. */
#include "compiler/target.h"
#include "tests/unit/support/unit.h"

enum { VARIABLE_LIMIT = 48, PARAMETER_COUNT = 6, REGISTER_PARAMETER_COUNT = 4, SEED_COUNT = 1500 };

static Target target;

const Target *target_get(void) {
    return &target;
}

static int8_t bank_start(const Node *node) {
    return node->type == IR_DOUBLE ? BANK_REGISTERS : 0;
}

/* A node's `index` is a set of quirks, two bits of which go to each input. */
static void constrain_oddly(const Node *node, Constraints *constraints) {
    uint32_t quirks = node->index;
    for (uint32_t i = 0; i < node->input_count; i++, quirks >>= 2) {
        constraints->uses[i].kind = quirks % 4 == 0 ? USE_ANY : USE_REGISTER;
        constraints->uses[i].is_late = quirks % 4 == 1;
    }
    if (quirks % 4 == 0) constraints->uses[0] = (Use){USE_REGISTER, bank_start(node_input(node, 0)), false};
    if (quirks / 4 % 4 == 0) constraints->fixed_output = (int8_t)(bank_start(node) + quirks / 16 % 2);
    if (quirks / 32 % 4 == 0) constraints->clobbered = 1 << 2;
    constraints->temporary_counts[quirks / 128 % 2] = quirks / 256 % 2;
}

void target_constrain(const Graph *graph, const Node *node, Constraints *constraints) {
    (void)graph;
    constraints->has_output = node->type != IR_VOID;
    for (uint32_t i = 0; i < node->input_count; i++) constraints->uses[i].kind = USE_REGISTER;
    if (node->op == IR_PARAMETER) {
        if (node->index < REGISTER_PARAMETER_COUNT)
            constraints->fixed_output = (int8_t)(bank_start(node) + node->index);
        else
            constraints->stack_offset = 8 * (int32_t)node->index;
    } else if (node->op == IR_CALL) {
        for (uint32_t i = 0; i < node->input_count; i++) {
            if (i >= REGISTER_PARAMETER_COUNT)
                constraints->uses[i].kind = USE_ANYWHERE;
            else
                constraints->uses[i].fixed = (int8_t)(bank_start(node_input(node, i)) + i);
        }
        constraints->clobbered = ~(RegisterSet)0;
        constraints->fixed_output = bank_start(node);
    } else if (node->op == IR_ADD) {
        constraints->reused_input = 0;
        constraints->uses[1].kind = USE_ANY;
    } else if (node->op == IR_CALL_SLOW) {
        constrain_oddly(node, constraints);
    }
}

typedef struct {
    Node *at[VARIABLE_LIMIT];
} Variables;

typedef struct {
    Compilation compilation;
    Graph *graph;
    Method method;
    unsigned seed;
    BasicBlock *block;
    uint32_t variable_count;
    Variables variables;
} Program;

static uint32_t pick(Program *program, uint32_t limit) {
    return (uint32_t)rand_r(&program->seed) % limit;
}

static IrType variable_type(uint32_t variable) {
    static const IrType types[] = {IR_INT, IR_REF, IR_DOUBLE, IR_INT, IR_REF};
    return types[variable % COUNT_OF(types)];
}

static Node *any_value(Program *program) {
    uint32_t variable = pick(program, program->variable_count);
    return pick(program, 8) ? program->variables.at[variable]
                            : graph_constant(program->graph, variable_type(variable), 0);
}

static void program_start(Program *program, unsigned seed, uint32_t variable_count, uint32_t bank_size) {
    *program =
        (Program){.seed = seed, .variable_count = variable_count, .method.register_count = (uint16_t)variable_count};
    target.allocatable = ((1U << bank_size) - 1) * (1 | 1 << BANK_REGISTERS);
    Graph *graph = program->graph = graph_new(&program->compilation);
    program->block = graph->entry;
    for (uint32_t i = 0; i < variable_count; i++) {
        Node *value = node_new(graph, i < PARAMETER_COUNT ? IR_PARAMETER : IR_THREAD, variable_type(i), 0, NULL);
        value->index = i;
        program->variables.at[i] = node_append(graph->entry, value);
    }
}

static Allocation *program_finish(Program *program) {
    Node *end = node_append(program->block, node_new(program->graph, IR_RETURN, IR_VOID, 0, NULL));
    node_add_input(program->graph, end, any_value(program));
    ck_assert(graph_analyze(program->graph));
    Allocation *allocation = allocate_registers(program->graph);
    allocation_check(program->graph, allocation);
    return allocation;
}

static void add_operation(Program *program, IrOp op, uint32_t input_count, uint32_t variable) {
    Node *node = node_new(program->graph, op, variable_type(variable), input_count, NULL);
    for (uint32_t i = 0; i < input_count; i++) node->inputs[i] = any_value(program);
    if (op == IR_ADD) node->inputs[0] = program->variables.at[variable];
    node->index = pick(program, RAND_MAX);
    if (op == IR_CALL || (op == IR_CALL_SLOW && pick(program, 2))) {
        node->state = state_new(program->graph, NULL, &program->method, 0);
        for (uint32_t i = 0; i < program->variable_count; i++) {
            if (pick(program, 2)) node->state->values[i] = program->variables.at[i];
        }
    }
    program->variables.at[variable] = node_append(program->block, node);
}

/* Goes on in the first successor, and returns the second. */
static BasicBlock *branch(Program *program, float share) {
    BasicBlock *block = program->block;
    block_branch(program->graph, block, any_value(program), IF_EQUAL, any_value(program), share);
    program->block = block->successors.items[0];
    return block->successors.items[1];
}

static void merge(Program *program, BasicBlock *other, const Variables *others) {
    BasicBlock *block = block_new(program->graph);
    block_goto(program->graph, program->block, block);
    block_goto(program->graph, other, block);
    program->block = block;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        Node **value = &program->variables.at[i];
        if (*value == others->at[i]) continue;
        *value = node_append(block, NODE_NEW(program->graph, IR_PHI, variable_type(i), *value, others->at[i]));
    }
}

/* Returns the header. Two in three variables get phis. */
static BasicBlock *open_loop(Program *program) {
    BasicBlock *header = block_new(program->graph);
    block_goto(program->graph, program->block, header);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        if (!pick(program, 3)) continue;
        Node **value = &program->variables.at[i];
        *value = node_append(header, NODE_NEW(program->graph, IR_PHI, variable_type(i), *value));
        (*value)->index = i;
    }
    return program->block = header;
}

static void close_loop(Program *program, BasicBlock *header) {
    block_goto(program->graph, program->block, header);
    BLOCK_FOR_EACH_PHI (phi, header) node_add_input(program->graph, phi, program->variables.at[phi->index]);
}

static void add_statements(Program *program, uint32_t count, uint32_t depth);

static void add_if(Program *program, uint32_t depth) {
    static const float shares[] = {0.5F, 0.9F, 0.001F, 0.3F};
    Variables before = program->variables;
    BasicBlock *otherwise = branch(program, shares[pick(program, COUNT_OF(shares))]);
    add_statements(program, pick(program, 6), depth);
    BasicBlock *then = program->block;
    Variables after_then = program->variables;
    program->block = otherwise;
    program->variables = before;
    add_statements(program, pick(program, 3), depth);
    merge(program, then, &after_then);
}

static void add_loop(Program *program, uint32_t depth) {
    BasicBlock *header = open_loop(program);
    add_statements(program, pick(program, 4), depth);
    Variables at_exit = program->variables;
    BasicBlock *exit = branch(program, 0.9F);
    add_statements(program, pick(program, 8), depth);
    close_loop(program, header);
    program->block = exit;
    program->variables = at_exit;
}

static void add_statements(Program *program, uint32_t count, uint32_t depth) {
    while (count--) {
        uint32_t choice = pick(program, depth ? 20 : 15), variable = pick(program, program->variable_count);
        Node *value = any_value(program);
        if (choice < 7)
            add_operation(program, IR_ADD, 2, variable);
        else if (choice < 11)
            add_operation(program, IR_CALL_SLOW, 1 + pick(program, 3), variable);
        else if (choice < 12)
            add_operation(program, IR_CALL, pick(program, 7), variable);
        else if (choice < 15)
            program->variables.at[variable] =
                value->type == variable_type(variable) ? value : program->variables.at[variable];
        else if (choice < 18)
            add_if(program, depth - 1);
        else
            add_loop(program, depth - 1);
    }
}

START_TEST(random_graphs_pass_the_check) {
    for (unsigned seed = 1; seed <= SEED_COUNT; seed++) {
        Program program;
        program_start(&program, seed, 3 + seed % (VARIABLE_LIMIT - 2), 8 + seed % 7);
        add_statements(&program, seed == SEED_COUNT ? 1000 : 12, 4);
        program_finish(&program);
        arena_free(&program.compilation.arena);
    }
}
END_TEST

static uint32_t count_stack_moves(const Allocation *allocation, const BasicBlock *block) {
    uint32_t count = 0;
    BLOCK_FOR_EACH_NODE (node, block) {
        const Placement *placement = &allocation->placements[node->id];
        for (uint32_t i = 0; i < placement->move_count; i++) {
            count += placement->moves[i].from.kind == PLACE_STACK || placement->moves[i].to.kind == PLACE_STACK;
        }
    }
    return count;
}

START_TEST(rare_call_leaves_a_loop_its_registers) {
    for (unsigned seed = 1; seed <= 100; seed++) {
        Program program;
        program_start(&program, seed, 8, 12);
        add_operation(&program, IR_CALL, 0, 0);
        BasicBlock *header = open_loop(&program);
        Variables at_header = program.variables;
        BasicBlock *exit = branch(&program, 0.99F);
        BasicBlock *hot = branch(&program, 0.001F), *rare = program.block;
        add_operation(&program, IR_CALL, 2, 0);
        merge(&program, hot, &at_header);
        for (uint32_t i = 0; i < program.variable_count; i++) add_operation(&program, IR_ADD, 2, i);
        close_loop(&program, header);
        program.block = exit;
        program.variables = at_header;

        const Allocation *allocation = program_finish(&program);
        GRAPH_FOR_EACH_BLOCK (block, program.graph) {
            if (block->loop && block != rare) ck_assert_uint_eq(count_stack_moves(allocation, block), 0);
        }
        BasicBlock *const *end = allocation->layout.items + allocation->layout.count;
        ck_assert(end[-3] == header && end[-2] == exit && end[-1] == rare);
        arena_free(&program.compilation.arena);
    }
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, random_graphs_pass_the_check);
    tcase_add_test(tests, rare_call_leaves_a_loop_its_registers);
}
