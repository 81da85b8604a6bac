/* Turns a method into IR by abstract interpretation: each register holds a node, and a merge makes phis.
 *
 * Blocks are parsed once, in an order in which all that lead to one, but for back edges, come before it. A loop's
 * header gets a phi for each live register that the loop assigns. A callee is inlined by parsing it there and then, so
 * what is known of its arguments decides its branches and its own calls.
 *
 * On-stack replacement starts in the middle of a nest of loops. An edge to the header of a loop that was never entered
 * then waits like any forward edge, and when the rest of that iteration is parsed, the whole loop is parsed again from
 * its header. So each loop has its usual shape, after a peeled part of an iteration. */
#include "compiler/build/internal.h"
#include "compiler/passes.h"
#include "runtime/dex_unit.h"

/* Inlining stops long before this. Only peeling a very deep nest of loops could reach it. */
enum { NODE_LIMIT = 100000 };

static bool is_body_of(const void *body, const void *method) {
    return ((const Body *)body)->method == method;
}

static const Body *add_body(Builder *builder, Method *method, uint32_t entry_pc_units) {
    Body *body = body_new(builder->arena, method, entry_pc_units);
    hash_table_add(&builder->bodies, builder->arena, hash_word((uintptr_t)method), body);
    return body;
}

const Body *find_body(Builder *builder, Method *method) {
    const Body *body = hash_table_find(&builder->bodies, hash_word((uintptr_t)method), is_body_of, method);
    return body ? body : add_body(builder, method, NO_OSR_PC);
}

bool is_constructing(const Builder *builder, const Class *class) {
    for (const Activation *activation = builder->activation; activation; activation = activation->caller) {
        if (activation->method->class == class && activation->method->access_flags & ACC_CONSTRUCTOR) return true;
    }
    return false;
}

/* Edges */

static void add_back_edge(const Builder *builder, const Body *body, const OpenLoop *loop, Path path) {
    for (uint32_t i = 0; i < body->register_count; i++) {
        Node *phi = loop->phis[i];
        if (!phi) continue;
        Node *value = node_resolve(&path.registers[i]);
        node_add_input(builder->graph, phi, value ? coerce(builder, path.block, value, phi->type) : phi);
    }
    block_goto(builder->graph, path.block, loop->header);
}

void jump(const Builder *builder, Activation *activation, Path path, uint32_t block) {
    if (!path.block) return;
    const Body *body = activation->body;
    for (const BodyLoop *left = body->blocks[activation->block].loop; left && !body_loop_contains(body, left, block);
         left = left->parent) {
        const OpenLoop *open = &activation->loops[left->index];
        if (open->header) path.frequency = MIN(path.frequency, open->entry_frequency);
    }
    const BodyLoop *loop = body->blocks[block].loop;
    if (loop && loop->header == block && activation->loops[loop->index].header) {
        add_back_edge(builder, body, &activation->loops[loop->index], path);
    } else {
        path.result = NULL;
        junction_add_path(builder, &activation->entries[block], path);
    }
}

void jump_to_block(Builder *builder, uint32_t block) {
    jump(builder, builder->activation, builder->path, block);
    builder->path.block = NULL;
}

/* Loops */

static Facts facts_of_register(Builder *builder, const RegisterType *type) {
    if (!type->descriptor) return facts_of_type(type->type);
    return builder_declared_facts(builder, current_class(builder), type->descriptor);
}

static Node *new_loop_phi(Builder *builder, Node *value, const RegisterType *type) {
    if (type->type != IR_VOID) value = coerce(builder, builder->path.block, value, type->type);
    Node *phi = NODE_NEW(builder->graph, IR_PHI, value->type, value);
    if (type->type != IR_VOID) phi->facts = facts_of_register(builder, type);
    return phi;
}

static void open_loop(Builder *builder, const BodyLoop *loop) {
    Activation *activation = builder->activation;
    const Body *body = activation->body;
    const uint32_t *live = body_live_before(body, activation->step);
    Path *path = &builder->path;
    OpenLoop *open = &activation->loops[loop->index];
    *open = (OpenLoop){.header = block_new(builder->graph),
                       .phis = ARENA_ARRAY(builder->arena, Node *, body->register_count),
                       .entry_frequency = path->frequency};
    for (uint32_t i = 0; i < body->register_count; i++) {
        const RegisterType *type = &body->blocks[loop->header].types[i];
        if (!register_set_has(live, i)) path->registers[i] = NULL;
        if (!path->registers[i] || !register_set_has(loop->assigned, i) || type->is_zero) continue;
        open->phis[i] = node_append(open->header, new_loop_phi(builder, peek_register(builder, i), type));
        path->registers[i] = open->phis[i];
    }
    block_goto(builder->graph, path->block, open->header);
    path->block = open->header;
    path->state = NULL;
    path->frequency *= loop->trips;
    memos_forget(builder);
    open->poll = emit(builder, node_new(builder->graph, IR_POLL, IR_VOID, 0, NULL));
    builder->loop_depth++;
}

static bool is_redundant(Node *phi) {
    Node *first = node_input(phi, 0);
    for (uint32_t i = 1; i < phi->input_count; i++) {
        if (node_input(phi, i) != first && node_origin(node_input(phi, i)) != phi) return false;
    }
    return true;
}

static void close_loop(Builder *builder, OpenLoop *open) {
    if (!open->header) return;
    BLOCK_FOR_EACH_PHI (phi, open->header) {
        if (is_redundant(phi)) node_replace(phi, node_input(phi, 0));
    }
    if (open->header->predecessors.count == 1) node_remove(open->poll);
    open->header = NULL;
    builder->loop_depth--;
}

/* Blocks */

static void parse_block(Builder *builder, uint32_t index) {
    Activation *activation = builder->activation;
    const Body *body = activation->body;
    const Block *block = &body->code.blocks[index];
    const Step *first = body_entry_step(body, index);
    activation->block = index;
    activation->step = first;
    junction_merge(builder, &activation->entries[index], body_live_before(body, first));
    const BodyLoop *loop = body->blocks[index].loop;
    if (loop && loop->header == index) open_loop(builder, loop);
    for (const Step *step = first; step <= block->last && !path_has_ended(builder); step++) {
        activation->step = step;
        builder->path.state = NULL;
        build_instruction(builder);
    }
    if (!path_has_ended(builder)) jump_to_block(builder, block->next);
}

/* Closes the loops whose last block is at `position`, and returns the position to parse next. */
static uint32_t advance(Builder *builder, uint32_t position) {
    const Activation *activation = builder->activation;
    const Body *body = activation->body;
    for (const BodyLoop *loop = body->blocks[body->order[position]].loop; loop && loop->end == position + 1;
         loop = loop->parent) {
        close_loop(builder, &activation->loops[loop->index]);
        if (activation->entries[loop->header].count) return loop->start;
    }
    return position + 1;
}

/* The current path enters at `block`, and has ended afterwards. */
static void parse_from(Builder *builder, uint32_t block) {
    Activation *activation = builder->activation;
    const Body *body = activation->body;
    activation->block = block;
    jump_to_block(builder, block);
    for (uint32_t position = body->blocks[block].position; position < body->order_count;
         position = advance(builder, position)) {
        if (builder->graph->node_count > NODE_LIMIT) return;
        if (activation->entries[body->order[position]].count) parse_block(builder, body->order[position]);
    }
}

/* Frames */

static void enter_frame(Builder *builder, Activation *activation, const Body *body, FrameState *caller_state) {
    *activation = (Activation){
        .caller = builder->activation,
        .body = body,
        .method = body->method,
        .caller_state = caller_state,
        .step = body->code.steps,
        .entries = ARENA_ARRAY(builder->arena, Junction, body->code.block_count),
        .loops = ARENA_ARRAY(builder->arena, OpenLoop, body->loop_count),
        .is_mature = profile_is_mature(body->method),
    };
    compilation_use_class(builder->compilation, body->method->class);
    builder->activation = activation;
    builder->path.registers = ARENA_ARRAY(builder->arena, Node *, body->register_count);
}

/* Returns the register for the next argument. */
static uint32_t pass_argument(const Builder *builder, uint32_t number, Node *value) {
    write_register(builder, number, value);
    return number + (value->type == IR_LONG || value->type == IR_DOUBLE ? 2 : 1);
}

void parse_inlined(Builder *builder, const Body *body, const Invocation *call) {
    Activation callee, *caller = builder->activation;
    caller->suspended_registers = builder->path.registers;
    float frequency = builder->path.frequency;
    enter_frame(builder, &callee, body, state_after(builder));
    uint32_t number = body->register_count - body->method->argument_words;
    for (uint32_t i = 0; i < call->count; i++) number = pass_argument(builder, number, call->arguments[i]);
    parse_from(builder, 0);
    builder->activation = caller;
    junction_merge(builder, &callee.returns, NULL);
    builder->path.registers = caller->suspended_registers;
    builder->path.state = NULL;
    builder->path.frequency = frequency;
}

static Node *add_parameter(const Builder *builder, uint32_t index, IrType type) {
    Node *parameter = node_new(builder->graph, IR_PARAMETER, type, 0, NULL);
    parameter->index = index;
    return node_append(builder->graph->entry, parameter);
}

static void receive_arguments(Builder *builder, const Method *method) {
    uint32_t number = method->register_count - method->argument_words, index = 0;
    if (!method_is_static(method)) {
        Node *receiver = add_parameter(builder, index++, IR_REF);
        if (!class_is_interface(method->class)) receiver->facts = facts_of_class(method->class);
        receiver->facts.is_non_null = true;
        number = pass_argument(builder, number, receiver);
    }
    const DexFile *dex = class_dex(method->class);
    DexTypeList parameters = dex_proto_parameters(dex, method_proto_index(method));
    for (uint32_t i = 0; i < parameters.count; i++) {
        const char *descriptor = dex_type_descriptor(dex, parameters.type_indexes[i]);
        Node *parameter = add_parameter(builder, index++, ir_type_of(*descriptor));
        if (parameter->type == IR_REF) parameter->facts = builder_declared_facts(builder, method->class, descriptor);
        number = pass_argument(builder, number, parameter);
    }
}

static void receive_registers(Builder *builder, uint32_t block) {
    const Body *body = builder->activation->body;
    Node *address = add_parameter(builder, 0, IR_LONG);
    const uint32_t *live = body_live_before(body, body_entry_step(body, block));
    for (uint32_t i = 0; i < body->register_count; i++) {
        const RegisterType *type = &body->blocks[block].types[i];
        if (!register_set_has(live, i) || type->type == IR_VOID) continue;
        static const Access accesses[] = {[IR_INT] = ACCESS_INT,
                                          [IR_LONG] = ACCESS_LONG,
                                          [IR_FLOAT] = ACCESS_FLOAT,
                                          [IR_DOUBLE] = ACCESS_DOUBLE,
                                          [IR_REF] = ACCESS_REF};
        Memory memory = {.offset = (int32_t)(i * sizeof(uint32_t)), .location = LOCATION_ANY};
        Node *value =
            type->is_zero ? emit_int(builder, 0) : emit_load(builder, accesses[type->type], address, NULL, memory);
        if (value->type == IR_REF) value->facts = facts_of_register(builder, type);
        builder->path.registers[i] = value;
    }
}

bool build_graph(Graph *graph) {
    Compilation *compilation = graph->compilation;
    CompileRequest request = compilation->request;
    Builder builder = {.graph = graph, .compilation = compilation, .arena = graph->arena};
    if (request.method->kind == METHOD_IS_OBJECT_CONSTRUCTOR) {
        return compilation_refuse(compilation, "the VM runs it itself");
    }
    const Body *body = add_body(&builder, request.method, request.osr_pc_units);
    if (body->refusal) return compilation_refuse(compilation, body->refusal);

    Activation activation;
    builder.path = (Path){.block = block_new(graph), .frequency = 1};
    BasicBlock *start = builder.path.block;
    enter_frame(&builder, &activation, body, NULL);
    uint32_t block = 0;
    if (request.osr_pc_units == NO_OSR_PC) {
        receive_arguments(&builder, request.method);
    } else {
        block = code_graph_block_at(&body->code, request.osr_pc_units);
        if (block == NO_BLOCK || !body->blocks[block].types) {
            return compilation_refuse(compilation, "it cannot be entered there");
        }
        receive_registers(&builder, block);
    }
    block_goto(graph, graph->entry, start);
    parse_from(&builder, block);
    return graph->node_count <= NODE_LIMIT || compilation_refuse(compilation, "its graph is too large");
}
