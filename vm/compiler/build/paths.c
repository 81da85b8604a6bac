/* Forking paths at branches, and merging them again with phis. */
#include "compiler/build/internal.h"

Path path_fork(const Builder *builder, BasicBlock *block, float share) {
    Path path = builder->path;
    path.block = block;
    path.registers = copy_registers(builder, builder->activation, path.registers);
    path.frequency *= share;
    return path;
}

Path emit_branch(Builder *builder, Node *a, Condition condition, Node *b, float share) {
    BasicBlock *block = builder->path.block;
    Verdict verdict = block ? facts_decide(a, condition, b) : NEVER;
    if (verdict == NEVER) return path_fork(builder, NULL, 0);
    if (verdict == ALWAYS) {
        builder->path.block = NULL;
        return path_fork(builder, block, 1);
    }
    builder->work += builder->path.frequency;
    Node *branch = block_branch(builder->graph, block, a, condition, b, share);
    Path taken = path_fork(builder, block->successors.items[0], share);
    builder->path.block = block->successors.items[1];
    builder->path.frequency *= 1 - share;
    fold(builder->graph, branch);
    return taken;
}

void junction_add_path(const Builder *builder, Junction *junction, Path path) {
    if (path.block) VECTOR_PUSH_IN(builder->arena, junction, path);
}

void junction_add(Builder *builder, Junction *junction) {
    if (path_has_ended(builder)) return;
    junction_add_path(builder, junction, builder->path);
    builder->path = path_fork(builder, NULL, 0);
}

/* Merging */

/* The most refined value from which both derive, or NULL. */
static Node *common_source(Node *one, Node *other) {
    if (one == other) return one;
    if (node_origin(one) != node_origin(other)) return NULL;
    for (;; one = node_input(one, 0)) {
        for (Node *source = other;; source = node_input(source, 0)) {
            if (source == one) return one;
            if (!node_is(source, YIELDS_INPUT)) break;
        }
    }
}

static bool is_wide(IrType type) {
    return type == IR_LONG || type == IR_DOUBLE;
}

/* An int or a long may be a constant of any type. IR_VOID if the values conflict, so that nothing can use them. */
static IrType merged_type(Node *const *values, size_t count) {
    IrType type = values[0] ? values[0]->type : IR_VOID;
    for (size_t i = 1; i < count && type != IR_VOID; i++) {
        if (!values[i] || is_wide(values[i]->type) != is_wide(type)) return IR_VOID;
        if (type_is_integer(type)) type = values[i]->type;
    }
    return type;
}

/* Each path may have made the same check of one reference. That is worth keeping, but not worth a phi. */
static Node *with_shared_facts(Builder *builder, Node *source, Node *const *values, size_t count) {
    if (source->type != IR_REF) return source;
    Node joined = *values[0];
    for (size_t i = 1; i < count; i++) joined.facts = facts_join(&joined, values[i]);
    return emit_at_least(builder, source, joined.facts);
}

/* `values` has one for each of the junction's paths. */
static Node *merge_values(Builder *builder, const Junction *junction, Node **values) {
    IrType type = merged_type(values, junction->count);
    if (type == IR_VOID) return NULL;
    Node *source = NULL;
    bool are_same = true;
    for (size_t i = 0; i < junction->count; i++) {
        values[i] = coerce(builder, junction->items[i].block, values[i], type);
        source = i == 0 ? values[0] : source ? common_source(source, values[i]) : NULL;
        are_same &= values[i] == values[0];
    }
    if (source) return are_same ? source : with_shared_facts(builder, source, values, junction->count);
    Node *phi = node_prepend(builder->path.block, node_new(builder->graph, IR_PHI, type, junction->count, values));
    facts_infer(phi);
    return phi;
}

void junction_merge(Builder *builder, Junction *junction, const uint32_t *live) {
    junction_add_path(builder, junction, builder->path);
    if (junction->count) builder->path = junction->items[0];
    if (junction->count > 1) {
        Path *path = &builder->path;
        path->block = block_new(builder->graph);
        path->state = NULL;
        Node **values = ARENA_ARRAY(builder->arena, Node *, junction->count);
        for (uint32_t number = 0; path->registers && number < builder->activation->body->register_count; number++) {
            bool is_live = !live || register_set_has(live, number);
            for (size_t i = 0; is_live && i < junction->count; i++) {
                values[i] = node_resolve(&junction->items[i].registers[number]);
            }
            path->registers[number] = is_live ? merge_values(builder, junction, values) : NULL;
        }
        for (size_t i = 0; i < junction->count; i++) values[i] = node_resolve(&junction->items[i].result);
        path->result = merge_values(builder, junction, values);
        for (size_t i = 0; i < junction->count; i++) {
            block_goto(builder->graph, junction->items[i].block, path->block);
            if (i == 0) continue;
            path->frequency += junction->items[i].frequency;
            path->memos = memos_merge(builder, path->memos, junction->items[i].memos);
        }
    }
    junction->count = 0;
}

Node *junction_enter(Builder *builder, Junction *junction) {
    junction_merge(builder, junction, NULL);
    return builder->path.result;
}
