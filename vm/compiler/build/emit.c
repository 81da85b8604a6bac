/* Appending single nodes to the current path. */
#include "compiler/build/internal.h"

/* Values */

static Node *append(Builder *builder, Node *node) {
    if (!node->state && node_is(node, DEOPTIMIZES | IS_SAFEPOINT)) node->state = state_before(builder);
    builder->work += builder->path.frequency;
    return node_append(builder->path.block, node);
}

Node *emit(Builder *builder, Node *node) {
    if (path_has_ended(builder)) return node;
    Node *folded = fold(builder->graph, append(builder, node));
    if (node->block && node_is(node, WRITES | WRITES_ALL | READS)) memos_note(builder, node);
    return folded;
}

void emit_end(Builder *builder, Node *node) {
    if (!path_has_ended(builder)) append(builder, node);
    builder->path.block = NULL;
}

Node *emit_select(Builder *builder, Node *a, Condition condition, Node *b, Node *then, Node *otherwise) {
    Node *select = NODE_NEW(builder->graph, IR_SELECT, then->type, a, b, then, otherwise);
    select->condition = condition;
    return emit(builder, select);
}

Node *emit_narrow(Builder *builder, Node *value, Access access) {
    if (access >= ACCESS_INT) return value;
    if (access == ACCESS_BOOLEAN) return EMIT(builder, IR_AND, IR_INT, value, emit_int(builder, 1));
    Node *narrow = NODE_NEW(builder->graph, IR_NARROW, IR_INT, value);
    narrow->access = access;
    return emit(builder, narrow);
}

Node *emit_refine(Builder *builder, Node *value, Facts facts) {
    Node *refine = NODE_NEW(builder->graph, IR_REFINE, value->type, value);
    refine->facts = facts;
    return emit(builder, refine);
}

Node *emit_pinned(Builder *builder, Node *value, Facts facts) {
    Node *refine = NODE_NEW(builder->graph, IR_REFINE, value->type, value);
    refine->facts = facts;
    refine->flags = NODE_IS_INDEX;
    return emit(builder, refine);
}

Node *emit_at_least(Builder *builder, Node *value, Facts facts) {
    if (value->op == IR_CONSTANT || value->op == IR_OBJECT || facts_imply(value->type, &value->facts, &facts)) {
        return value;
    }
    return emit_refine(builder, value, facts);
}

Node *emit_root(Builder *builder, const Ref *slot) {
    const Object *object = ref_decode(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
    if (!object) return emit_null(builder);
    KnownObject *known = compilation_know_object(builder->compilation, object);
    if (known) return graph_object(builder->graph, known);
    Node *load =
        NODE_NEW(builder->graph, IR_LOAD, IR_REF, graph_constant(builder->graph, IR_METADATA, metadata_id(slot)), NULL);
    load->access = ACCESS_REF;
    load->facts = (Facts){.class = object_class(object), .is_exact = true, .is_non_null = true};
    return emit(builder, load);
}

Object *node_constant_object(Node *node) {
    node = node_origin(node);
    return node->op == IR_OBJECT ? handle_get(node->object->handle) : NULL;
}

/* Checks */

bool builder_has_failed(const Builder *builder, Failure failure) {
    bool rests_on_profile = failure == FAILURE_BRANCH || failure == FAILURE_TYPE || failure == FAILURE_UNINITIALIZED;
    if (rests_on_profile && builder->compilation->request.is_cautious) return true;
    return profile_has_failed(builder->activation->method, builder->activation->step->pc, failure);
}

Failure failure_unless_repeated(const Builder *builder, Failure failure) {
    return builder_has_failed(builder, failure) ? FAILURE_NONE : failure;
}

/* A stored profile tells of another process, in which the entry may well have been resolved. */
Failure unresolved_failure(const Builder *builder) {
    return is_ahead_of_time(builder) ? FAILURE_UNRESOLVED : failure_unless_repeated(builder, FAILURE_UNRESOLVED);
}

void emit_deoptimize(Builder *builder, Failure failure) {
    Node *node = node_new(builder->graph, IR_DEOPTIMIZE, IR_VOID, 0, NULL);
    node->failure = failure;
    emit_end(builder, node);
}

Node *emit_check(Builder *builder, Node *a, Condition condition, Node *b, Failure failure) {
    if (path_has_ended(builder)) return a;
    Verdict verdict = facts_decide(a, condition, b);
    if (verdict == NEVER) emit_deoptimize(builder, failure);
    if (verdict != UNDECIDED) return a;
    Node *check = NODE_NEW(builder->graph, IR_CHECK, a->type, a, b);
    check->condition = condition;
    check->failure = failure;
    return emit(builder, check);
}

Node *emit_check_type(Builder *builder, Node *object, Class *class, bool is_exact, Failure failure) {
    if (node_is_constant(object, 0)) return object;
    Verdict verdict = facts_decide_type(&object->facts, class, is_exact);
    if (verdict == ALWAYS) return object;
    if (verdict == NEVER) {
        emit_check(builder, object, IF_EQUAL, emit_null(builder), failure);
        return emit_null(builder);
    }
    compilation_use_class(builder->compilation, class);
    Node *check = NODE_NEW(builder->graph, IR_CHECK_TYPE, IR_REF, object);
    check->class = class;
    check->flags = is_exact ? NODE_IS_EXACT : 0;
    check->failure = failure;
    return emit(builder, check);
}

/* Memory */

Node *emit_load(Builder *builder, Access access, Node *base, Node *index, Memory memory) {
    Node *load = NODE_NEW(builder->graph, IR_LOAD, access_type(access), base, index);
    load->access = access;
    load->memory = memory;
    return emit(builder, load);
}

void emit_store(Builder *builder, Access access, Node *base, Node *index, Memory memory, Node *value) {
    Node *store = NODE_NEW(builder->graph, IR_STORE, IR_VOID, base, index, value);
    store->access = access;
    store->memory = memory;
    emit(builder, store);
}

Node *emit_load_immutable(Builder *builder, Access access, Node *base, size_t offset_bytes) {
    return emit_load(builder, access, base, NULL, (Memory){(int32_t)offset_bytes, LOCATION_IMMUTABLE, 0});
}

Node *emit_slow_call(Builder *builder, SlowCall call, IrType type, uint32_t count, Node *const *arguments) {
    Node *node = node_new(builder->graph, IR_CALL_SLOW, type, count, arguments);
    node->index = call;
    return emit(builder, node);
}

Node *emit_leaf_call(Builder *builder, LeafCall call, IrType type, Location location, bool writes, uint32_t count,
                     Node *const *arguments) {
    Node *node = node_new(builder->graph, IR_CALL_LEAF, type, count, arguments);
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i]->type == IR_REF) node->inputs[i] = EMIT(builder, IR_DECODE, IR_POINTER, arguments[i]);
    }
    node->index = call;
    node->memory.location = location;
    node->flags = writes ? NODE_WRITES : 0;
    return emit(builder, node);
}
