/* Conditional branches and switches. A way that the profile has never seen taken is left out, behind a check. */
#include "compiler/build/internal.h"

/* Fewer runs than this say too little about the ways that were not taken. */
enum { PRUNING_RUNS = 24 };

typedef struct {
    Node *a, *b;
    Condition condition;
} Test;

static Test negate(Test test) {
    return (Test){test.a, test.b, condition_negate(test.condition, test.a->type)};
}

static bool compares_with_zero(const Instruction *instruction) {
    return instruction->opcode >= OP_IF_EQZ;
}

static Test read_test(Builder *builder, const Instruction *instruction) {
    static const Condition conditions[] = {IF_EQUAL, IF_NOT_EQUAL, IF_LESS, IF_AT_LEAST, IF_GREATER, IF_AT_MOST};
    Node *a = peek_register(builder, instruction->a);
    Node *b = compares_with_zero(instruction) ? emit_int(builder, 0) : peek_register(builder, instruction->b);
    IrType type = a->type == IR_REF || b->type == IR_REF ? IR_REF : IR_INT;
    return (Test){coerce(builder, builder->path.block, a, type), coerce(builder, builder->path.block, b, type),
                  conditions[(instruction->opcode - OP_IF_EQ) % COUNT_OF(conditions)]};
}

/* What a test that holds says of a reference: returns that reference, or NULL. */
static Node *tested_object(Test test, Facts *facts) {
    if (test.condition != IF_NOT_EQUAL || !node_is_constant(test.b, 0)) return NULL;
    *facts = (Facts){.is_non_null = true};
    if (test.a->type == IR_REF) return test.a;
    if (test.a->op != IR_INSTANCE_OF) return NULL;
    facts->class = test.a->class;
    facts->is_exact = test.a->flags & NODE_IS_EXACT || facts_of_class(facts->class).is_exact;
    return node_input(test.a, 0);
}

static void jump_knowing(Builder *builder, Test test, uint32_t block) {
    Facts facts;
    Node *object = path_has_ended(builder) ? NULL : tested_object(test, &facts);
    if (object) improve_registers(builder, object, emit_at_least(builder, object, facts));
    jump_to_block(builder, block);
}

/* For doing the branch again when it is known to go to `target`, as `failing` holds. An int that only the branch needs
 * is replaced by a constant that leads there, so a comparison's result need never be computed. */
static FrameState *state_for_leaving(Builder *builder, Test failing, uint32_t target) {
    const Body *body = builder->activation->body;
    const Instruction *instruction = current_instruction(builder);
    FrameState *state = state_here(builder);
    state_add_live(builder, state, body->code.blocks[target].first);
    Node **a = &state->values[instruction->a];
    Node **b = compares_with_zero(instruction) ? NULL : &state->values[instruction->b];
    if (failing.a->type == IR_INT && !*a && (!b || (!*b && a != b))) {
        *a = emit_int(builder, failing.condition & IF_EQUAL ? 0 : failing.condition & IF_GREATER ? 1 : -1);
        if (b) *b = emit_int(builder, 0);
    } else {
        *a = node_origin(failing.a);
        if (b) *b = node_origin(failing.b);
    }
    return state;
}

static void speculate(Builder *builder, Test test, uint32_t kept, uint32_t dropped) {
    builder->path.state = state_for_leaving(builder, negate(test), dropped);
    Facts facts;
    Node *object = tested_object(test, &facts);
    if (object) {
        Node *checked = emit_check(builder, object, IF_NOT_EQUAL, emit_null(builder), FAILURE_BRANCH);
        if (facts.class) checked = emit_check_type(builder, checked, facts.class, facts.is_exact, FAILURE_BRANCH);
        improve_registers(builder, object, checked);
    } else {
        emit_check(builder, test.a, test.condition, test.b, FAILURE_BRANCH);
    }
    jump_to_block(builder, kept);
}

/* How likely a way seems from the code alone, relative to an ordinary one. */
static float guess_weight(const Activation *activation, uint32_t block) {
    const Body *body = activation->body;
    const BodyLoop *loop = body->blocks[activation->block].loop;
    if (body->blocks[block].only_throws) return RARE_SHARE;
    return loop && !body_loop_contains(body, loop, block) ? 1 / loop->trips : 1;
}

static bool may_leave_out(const Builder *builder) {
    return builder->activation->is_mature && !builder->compilation->request.keeps_unseen_branches &&
           !builder_has_failed(builder, FAILURE_BRANCH);
}

static bool may_prune(const Builder *builder, float runs) {
    return runs >= PRUNING_RUNS && may_leave_out(builder);
}

/* For a way that the profile has not seen taken. Code for all apps leaves out only one that ends in a throw. */
static bool may_drop(const Builder *builder, float runs, uint32_t kept, uint32_t dropped) {
    if (!is_for_all_apps(builder)) return may_prune(builder, runs);
    const Body *body = builder->activation->body;
    return body->blocks[dropped].only_throws && !body->blocks[kept].only_throws;
}

/* Just-in-time code takes no samples, so a loop that it compiled with no profile would stay slow for good. */
static bool is_unexplored(const Builder *builder, float runs) {
    const Activation *activation = builder->activation;
    return runs == 0 && activation->body->blocks[activation->block].loop && !is_ahead_of_time(builder) &&
           may_leave_out(builder);
}

void build_if(Builder *builder) {
    const Activation *activation = builder->activation;
    const CodeGraph *code = &activation->body->code;
    uint32_t target = code_graph_block_at(code, code_graph_target_pc(code, activation->step, 0));
    uint32_t next = code->blocks[activation->block].next;
    Test test = read_test(builder, current_instruction(builder));
    Verdict verdict = target == next ? ALWAYS : facts_decide(test.a, test.condition, test.b);
    BranchProfile profile = profile_branch(activation->method, activation->step->pc);
    float runs = (float)profile.taken + (float)profile.not_taken;
    if (verdict != UNDECIDED) {
        jump_to_block(builder, verdict == ALWAYS ? target : next);
    } else if (is_unexplored(builder, runs)) {
        emit_deoptimize(builder, FAILURE_BRANCH);
    } else if (!profile.not_taken && may_drop(builder, runs, target, next)) {
        speculate(builder, test, target, next);
    } else if (!profile.taken && may_drop(builder, runs, next, target)) {
        speculate(builder, negate(test), next, target);
    } else {
        /* The guess counts as one more run. */
        float guess = guess_weight(activation, target);
        guess /= guess + guess_weight(activation, next);
        float share = MIN(MAX(((float)profile.taken + guess) / (runs + 1), RARE_SHARE), 1 - RARE_SHARE);
        Path taken = emit_branch(builder, test.a, test.condition, test.b, share);
        jump_knowing(builder, negate(test), next);
        builder->path = taken;
        jump_knowing(builder, test, target);
    }
}

/* Switches */

typedef struct {
    uint32_t block; /* NO_BLOCK to deoptimise */
    float weight;
} SwitchWay;

typedef struct {
    const uint16_t *payload;
    uint32_t case_count;
    uint32_t *ways_by_block; /* a place in `ways` plus 1, or 0 */
    SwitchWay *ways;         /* the default's first */
    uint32_t way_count;
} Switch;

/* `position` is the number of cases for the default. */
static uint32_t case_block(const Activation *activation, const Switch *table, uint32_t position) {
    const CodeGraph *code = &activation->body->code;
    if (position == table->case_count) return code->blocks[activation->block].next;
    return code_graph_block_at(code, code_graph_target_pc(code, activation->step, position));
}

static uint32_t add_way(const Builder *builder, Switch *table, uint32_t block, float weight) {
    uint32_t *place = &table->ways_by_block[block == NO_BLOCK ? builder->activation->body->code.block_count : block];
    if (!*place) {
        table->ways[table->way_count].block = block;
        *place = ++table->way_count;
    }
    table->ways[*place - 1].weight += weight;
    return *place - 1;
}

/* Fills in the ways, and returns the cases that do not go the default's. A way is kept if any case has gone there. */
static SwitchCases *find_ways(const Builder *builder, Switch *table, const Facts *keys) {
    const Activation *activation = builder->activation;
    uint32_t block_count = activation->body->code.block_count;
    float *runs_by_block = ARENA_ARRAY(builder->arena, float, block_count), runs = 0;
    for (uint32_t i = 0; i <= table->case_count; i++) {
        float count = (float)profile_switch_count(activation->method, activation->step->pc, i);
        runs_by_block[case_block(activation, table, i)] += count;
        runs += count;
    }
    bool prunes = may_prune(builder, runs / 4);
    table->ways = ARENA_ARRAY(builder->arena, SwitchWay, table->case_count + 1);
    table->ways_by_block = ARENA_ARRAY(builder->arena, uint32_t, block_count + 1);
    SwitchCases *cases = arena_allocate(builder->arena, 1, sizeof *cases + table->case_count * sizeof(SwitchCase));
    for (uint32_t turn = 0; turn <= table->case_count; turn++) {
        uint32_t position = turn ? turn - 1 : table->case_count;
        int32_t key = turn ? switch_case_key(table->payload, position) : 0;
        if (turn && (key < keys->minimum || key > keys->maximum)) continue;
        uint32_t block = case_block(activation, table, position);
        float weight = (float)profile_switch_count(activation->method, activation->step->pc, position) +
                       guess_weight(activation, block) / (float)(table->case_count + 1);
        uint32_t way = prunes && runs_by_block[block] == 0 ? add_way(builder, table, NO_BLOCK, RARE_SHARE)
                                                           : add_way(builder, table, block, weight);
        if (way) cases->cases[cases->count++] = (SwitchCase){key, way};
    }
    return cases;
}

static void follow_way(Builder *builder, const SwitchWay *way) {
    if (way->block == NO_BLOCK) {
        emit_deoptimize(builder, FAILURE_BRANCH);
    } else {
        jump_to_block(builder, way->block);
    }
}

void build_switch(Builder *builder) {
    const Activation *activation = builder->activation;
    Node *key = read_register(builder, current_instruction(builder)->a, IR_INT);
    Switch table = {.payload = code_graph_payload(&activation->body->code, activation->step)};
    table.case_count = switch_case_count(table.payload);
    if (key->op == IR_CONSTANT) {
        uint32_t position = 0;
        while (position < table.case_count && switch_case_key(table.payload, position) != key->bits) position++;
        jump_to_block(builder, case_block(activation, &table, position));
        return;
    }
    const SwitchCases *cases = find_ways(builder, &table, &key->facts);
    if (!cases->count) {
        follow_way(builder, &table.ways[0]);
        return;
    }
    if (cases->count == 1 && table.ways[0].block == NO_BLOCK) {
        emit_check(builder, key, IF_EQUAL, emit_int(builder, cases->cases[0].key), FAILURE_BRANCH);
        follow_way(builder, &table.ways[1]);
        return;
    }
    Path before = builder->path;
    node_append(before.block, NODE_NEW(builder->graph, IR_SWITCH, IR_VOID, key))->cases = cases;
    float total = 0;
    for (uint32_t i = 0; i < table.way_count; i++) total += table.ways[i].weight;
    for (const SwitchWay *way = table.ways; way < table.ways + table.way_count; way++) {
        BasicBlock *successor = block_new(builder->graph);
        successor->share = way->weight / total;
        block_link(builder->graph, before.block, successor);
        builder->path = before;
        builder->path = path_fork(builder, successor, successor->share);
        follow_way(builder, way);
    }
}
