/* Fits the IR to x86-64's instructions: folds arithmetic into addresses, and loads and tests into the nodes that use
 * them. It goes backwards, so that a user sees its inputs as they were. machine.h describes what it leaves.
 *
 *   v2 = load v1 +12           if v0 < [v1 +12]
 *   if v0 < v2            ->
 */
#include "arch/x86_64/compiler/machine.h"

enum { FUSION_DISTANCE_LIMIT = 24, SCALE_SHIFT_LIMIT = 3 };

typedef struct {
    uint32_t count, as_index;
    bool is_in_state;
} Uses;

typedef struct {
    Graph *graph;
    uint32_t features;
    VECTOR(Uses) uses; /* by node id */
} Selector;

/* Counting uses */

static Uses *uses_of(Selector *selector, const Node *node) {
    while (selector->uses.count <= node->id) VECTOR_PUSH_IN(selector->graph->arena, &selector->uses, (Uses){0});
    return &selector->uses.items[node->id];
}

static bool has_address(const Node *node) {
    return node->op == IR_LOAD || node->op == IR_STORE || node->op == IR_COMPARE_EXCHANGE || node->op == IR_EXCHANGE ||
           node->op == IR_FETCH_ADD;
}

static void note_state_value(Node **value, void *selector) {
    uses_of(selector, *value)->is_in_state = true;
}

static void count_inputs(Selector *selector, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node_input(node, i)) uses_of(selector, node_input(node, i))->count++;
    }
}

static void count_uses(Selector *selector) {
    VECTOR_RESERVE_IN(selector->graph->arena, &selector->uses, selector->graph->node_count);
    const FrameState *last_state = NULL;
    GRAPH_FOR_EACH_BLOCK (block, selector->graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            count_inputs(selector, node);
            if (has_address(node) && node_input(node, 1)) uses_of(selector, node_input(node, 1))->as_index++;
            if (!node->state || node->state == last_state) continue;
            state_visit(node->state, note_state_value, selector);
            last_state = node->state;
        }
    }
}

static void release(Selector *selector, Node *node) {
    if (!node || is_literal(node)) return;
    Uses *uses = uses_of(selector, node);
    if (--uses->count || uses->is_in_state || !(node_is(node, IS_PURE) || node->op == IR_LOAD)) return;
    node_remove(node);
    for (uint32_t i = 0; i < node->input_count; i++) release(selector, node_input(node, i));
}

/* Removes the old input if nothing else needs it. */
static void set_input(Selector *selector, Node *node, uint32_t position, Node *input) {
    Node *old = node_input(node, position);
    node->inputs[position] = input;
    if (input) uses_of(selector, input)->count++;
    release(selector, old);
}

static void set_inputs(Selector *selector, Node *node, Node *first, Node *second) {
    Node *old_first = node_input(node, 0);
    node->inputs[0] = first;
    uses_of(selector, first)->count++;
    set_input(selector, node, 1, second);
    release(selector, old_first);
}

static Node *insert(Selector *selector, Node *successor, Node *node) {
    count_inputs(selector, node);
    return node_insert_before(successor, node);
}

/* Whether `input` is an `op` that only `user` needs, and that would run no more often as a part of it. */
static bool is_absorbable(Selector *selector, const Node *user, const Node *input, IrOp op) {
    const Uses *uses = uses_of(selector, input);
    return input->op == op && !(input->flags & NODE_MACHINE_FLAGS) && uses->count == 1 && !uses->is_in_state &&
           input->block->loop == user->block->loop;
}

static void swap_inputs(Node *node, uint32_t first) {
    Node *input = node->inputs[first];
    node->inputs[first] = node->inputs[first + 1];
    node->inputs[first + 1] = input;
}

static bool has_constant_second(const Node *node, int64_t least, int64_t most) {
    const Node *second = node_input(node, 1);
    return second->op == IR_CONSTANT && second->bits >= least && second->bits <= most;
}

/* Addresses */

static bool add_to_offset(Memory *memory, int64_t addend, uint8_t shift) {
    if (!fits_32_bits(addend) || !fits_32_bits(memory->offset + addend * (1 << shift))) return false;
    memory->offset += (int32_t)(addend * (1 << shift));
    return true;
}

/* An int index is not negative, and its register is read as unsigned. That is also right for x in x + c, unless x may
 * be a little below zero. */
static bool can_split_index(Selector *selector, const Node *index) {
    if (index->op != IR_ADD || !has_constant_second(index, INT32_MIN, INT32_MAX)) return false;
    const Uses *uses = uses_of(selector, index);
    if (uses->count > uses->as_index) return false;
    int64_t addend = node_input(index, 1)->bits;
    return index->type == IR_LONG || addend < 0 || index->facts.minimum >= addend ||
           node_input(index, 0)->facts.minimum >= 0;
}

static void select_index(Selector *selector, Node *node) {
    Memory *memory = &node->memory;
    Node *index = node_input(node, 1);
    if (index->op == IR_CONSTANT && add_to_offset(memory, index->bits, memory->shift)) {
        set_input(selector, node, 1, NULL);
        return;
    }
    if (can_split_index(selector, index) && add_to_offset(memory, node_input(index, 1)->bits, memory->shift)) {
        index = node_input(index, 0);
    }
    if (index->type == IR_LONG && index->op == IR_SHIFT_LEFT &&
        has_constant_second(index, 1, SCALE_SHIFT_LIMIT - memory->shift)) {
        memory->shift += (uint8_t)node_input(index, 1)->bits;
        index = node_input(index, 0);
    }
    set_input(selector, node, 1, index->op == IR_ZERO_EXTEND ? node_input(index, 0) : index);
}

static void select_address(Selector *selector, Node *node) {
    if (node_input(node, 1)) select_index(selector, node);
    Node *base = node_input(node, 0);
    if (base->op == IR_THREAD) {
        set_input(selector, node, 0, NULL);
    } else if (base->op == IR_DECODE && !base_needs_register(node_input(base, 0), node->memory.offset)) {
        set_input(selector, node, 0, node_input(base, 0));
    } else if (node_input(node, 1) && (base->type == IR_REF || base->type == IR_METADATA) &&
               base_needs_register(base, node->memory.offset)) {
        Node *address = NODE_NEW(selector->graph, IR_DECODE, base->type == IR_REF ? IR_POINTER : IR_LONG, base);
        set_input(selector, node, 0, insert(selector, node, address));
    }
}

/* Loads as operands */

static bool stands_in_the_way(const Node *node, const Node *load) {
    Location read = load->memory.location;
    if (node->op == IR_CALL || node->op == IR_CALL_LEAF) return true;
    if (read == LOCATION_ANY) return !node_is(node, IS_PURE) || node->flags & NODE_FUSES_LOAD;
    Location written = node_written_location(node);
    return !location_is_immutable(read) && (written == LOCATION_ANY || written == read);
}

/* Whether the load could as well be made where `user` is. */
static bool can_sink_load(Selector *selector, const Node *user, const Node *load) {
    if (!is_absorbable(selector, user, load, IR_LOAD) || load->block != user->block) return false;
    if (load->flags & NODE_IS_VOLATILE || load->type == IR_VECTOR) return false;
    uint32_t distance = 0;
    for (const Node *between = load->next; between != user; between = between->next) {
        if (++distance > FUSION_DISTANCE_LIMIT || stands_in_the_way(between, load)) return false;
    }
    return true;
}

static bool is_narrow(Access access) {
    return access_size_shift(access) < SIZE_32;
}

static bool can_fuse(Selector *selector, const Node *user, uint32_t position) {
    const Node *load = node_input(user, position);
    return can_sink_load(selector, user, load) && !is_narrow(load->access);
}

static void fuse_load(Selector *selector, Node *node) {
    uint32_t position = fused_position(node);
    Node *load = node_input(node, position);
    node->flags |= NODE_FUSES_LOAD;
    node->memory = load->memory;
    node->access = load->access;
    node_add_input(selector->graph, node, NULL);
    set_input(selector, node, node->input_count - 1, node_input(load, 1));
    set_input(selector, node, position, node_input(load, 0));
}

static void select_memory_operand(Selector *selector, Node *node) {
    if (node->type == IR_VECTOR || is_literal(node_input(node, 1))) return;
    bool commutes = node_is(node, COMMUTES) || node->op == IR_MULTIPLY_ADD;
    if (commutes && !can_fuse(selector, node, 1) && can_fuse(selector, node, 0)) swap_inputs(node, 0);
    if (can_fuse(selector, node, 1)) fuse_load(selector, node);
}

/* Stores */

static bool is_same_address(const Node *one, const Node *other) {
    return node_input(one, 0) == node_input(other, 0) && node_input(one, 1) == node_input(other, 1) &&
           one->memory.offset == other->memory.offset && one->memory.shift == other->memory.shift &&
           access_size_shift(one->access) == access_size_shift(other->access);
}

static void select_store(Selector *selector, Node *store) {
    enum { VALUE = 2 };
    Node *value = node_input(store, VALUE);
    if (value->op == IR_NARROW && access_size_shift(value->access) >= access_size_shift(store->access)) {
        value = node_input(value, 0);
        set_input(selector, store, VALUE, value);
    }
    IrOp op = value->op;
    if (op != IR_ADD && op != IR_SUBTRACT && op != IR_AND && op != IR_OR && op != IR_XOR) return;
    if (!type_is_integer(value->type) || store->flags & NODE_IS_VOLATILE) return;
    if (!is_absorbable(selector, store, value, op)) return;
    for (uint32_t position = 0; position < (node_is(value, COMMUTES) ? 2 : 1); position++) {
        const Node *load = node_input(value, position);
        if (!can_sink_load(selector, store, load) || !is_same_address(load, store)) continue;
        store->op = IR_X86_UPDATE;
        store->index = op;
        set_input(selector, store, VALUE, node_input(value, !position));
        return;
    }
}

/* Conditions */

static void swap_compared(Node *node) {
    swap_inputs(node, 0);
    node->condition = condition_swap(node->condition);
}

static bool is_equality(Condition condition) {
    return condition == IF_EQUAL || condition == IF_NOT_EQUAL;
}

static bool select_type_test(Selector *selector, Node *node) {
    Node *test = node_input(node, 0);
    if (node->op == IR_SELECT || !is_equality(node->condition) || !has_constant_second(node, 0, 1)) return false;
    if (!is_absorbable(selector, node, test, IR_INSTANCE_OF) && !is_absorbable(selector, node, test, IR_IS_SUBTYPE)) {
        return false;
    }
    if (node_input(node, 1)->bits == 0) node->condition = condition_negate(node->condition, IR_INT);
    node->flags |= NODE_TESTS_TYPE | (test->flags & NODE_IS_EXACT);
    node->class = test->class;
    set_inputs(selector, node, node_input(test, 0), test->op == IR_IS_SUBTYPE ? node_input(test, 1) : NULL);
    return true;
}

/* A small constant compares with a narrow value as it lies in memory. */
static bool can_fuse_compared(Selector *selector, const Node *node, uint32_t position) {
    const Node *other = node_input(node, !position);
    if (is_literal(other) && !is_immediate(other) && position == 0) return false;
    bool is_small = other->op == IR_CONSTANT && other->bits >= 0 && other->bits <= INT8_MAX;
    if (is_small && is_equality(node->condition)) return can_sink_load(selector, node, node_input(node, position));
    return can_fuse(selector, node, position);
}

static void select_floating_condition(Selector *selector, Node *node) {
    Condition condition = node->condition;
    if (node_input(node, 0) == node_input(node, 1)) {
        node->condition = (condition & IF_EQUAL ? IF_ORDERED : 0) | (condition & IF_UNORDERED);
    } else if ((condition & IF_NOT_EQUAL) == (condition & IF_UNORDERED ? IF_GREATER : IF_LESS)) {
        swap_compared(node); /* unordered values look as if the first were less */
    }
    if (can_fuse(selector, node, 1)) fuse_load(selector, node);
}

static void select_condition(Selector *selector, Node *node) {
    if (type_is_floating(node_input(node, 0)->type)) {
        select_floating_condition(selector, node);
        return;
    }
    if (is_literal(node_input(node, 0))) swap_compared(node);
    if (select_type_test(selector, node)) return;
    Node *masked = node_input(node, 0);
    if (is_equality(node->condition) && has_constant_second(node, 0, 0) &&
        is_absorbable(selector, node, masked, IR_AND)) {
        node->flags |= NODE_TESTS_BITS;
        set_inputs(selector, node, node_input(masked, 0), node_input(masked, 1));
    }
    if (!can_fuse_compared(selector, node, 1) && can_fuse_compared(selector, node, 0)) swap_compared(node);
    if (can_fuse_compared(selector, node, 1)) fuse_load(selector, node);
}

/* A constant can be the value that a conditional move overwrites, but not the one that it moves. */
static void select_choice(Selector *selector, Node *node) {
    Node *then = node_input(node, 2), *otherwise = node_input(node, 3);
    if (is_literal(then) && (!is_literal(otherwise) || node_is_constant(then, 0))) {
        swap_inputs(node, 2);
        node->condition = condition_negate(node->condition, node_input(node, 0)->type);
    }
    select_condition(selector, node);
}

/* Integer arithmetic */

static void make_scaled_add(Selector *selector, Node *node, Node *base, Node *scaled, uint8_t shift) {
    node->op = IR_X86_SCALED_ADD;
    node->memory.shift = shift;
    set_inputs(selector, node, base, scaled);
}

/* Makes `node` what `sum` is, if that adds a value that is shifted a little. `sum` may be `node`. */
static bool select_scaled_add(Selector *selector, Node *node, const Node *sum) {
    for (uint32_t position = 0; position < 2; position++) {
        Node *shifted = node_input(sum, position), *other = node_input(sum, !position);
        if (!is_absorbable(selector, node, shifted, IR_SHIFT_LEFT) || is_literal(other)) continue;
        if (!has_constant_second(shifted, 1, SCALE_SHIFT_LIMIT)) continue;
        make_scaled_add(selector, node, other, node_input(shifted, 0), (uint8_t)node_input(shifted, 1)->bits);
        return true;
    }
    return false;
}

static bool select_add(Selector *selector, Node *node) {
    Node *first = node_input(node, 0);
    if (!has_constant_second(node, INT32_MIN, INT32_MAX)) return select_scaled_add(selector, node, node);
    int32_t addend = (int32_t)node_input(node, 1)->bits;
    if (is_absorbable(selector, node, first, IR_SHIFT_LEFT) && has_constant_second(first, 1, 1)) {
        make_scaled_add(selector, node, node_input(first, 0), node_input(first, 0), 0);
    } else if (!is_absorbable(selector, node, first, IR_ADD) || !select_scaled_add(selector, node, first)) {
        return false;
    }
    node->memory.offset = addend;
    return true;
}

/* Two quick instructions take less time than a multiplication. */
static bool select_multiply(Selector *selector, Node *node) {
    if (!has_constant_second(node, 3, INT32_MAX)) return false;
    Graph *graph = selector->graph;
    Node *value = node_input(node, 0);
    uint64_t factor = (uint64_t)node_input(node, 1)->bits;
    bool adds = __builtin_popcountll(factor - 1) == 1;
    if (!adds && __builtin_popcountll(factor + 1) != 1) return false;
    int shift = __builtin_ctzll(adds ? factor - 1 : factor + 1);
    if (adds && shift <= SCALE_SHIFT_LIMIT) {
        make_scaled_add(selector, node, value, value, (uint8_t)shift);
        return true;
    }
    Node *shifted = NODE_NEW(graph, IR_SHIFT_LEFT, node->type, value, graph_constant(graph, IR_INT, shift));
    node->op = adds ? IR_ADD : IR_SUBTRACT;
    set_inputs(selector, node, insert(selector, node, shifted), value);
    return true;
}

static void make_unary(Selector *selector, Node *node, IrOp op, Node *input) {
    set_inputs(selector, node, input, NULL);
    node->op = op;
    node->input_count = 1;
}

static bool select_bit_manipulation(Selector *selector, Node *node) {
    for (uint32_t position = 0; position < 2; position++) {
        Node *one = node_input(node, position), *other = node_input(node, !position);
        if (is_literal(other)) continue;
        if (is_absorbable(selector, node, one, IR_XOR) && has_constant_second(one, -1, -1)) {
            node->op = IR_X86_AND_NOT;
            set_inputs(selector, node, node_input(one, 0), other);
        } else if (is_absorbable(selector, node, one, IR_NEGATE) && node_input(one, 0) == other) {
            make_unary(selector, node, IR_X86_LOWEST_BIT, other);
        } else if (is_absorbable(selector, node, one, IR_ADD) && node_input(one, 0) == other &&
                   has_constant_second(one, -1, -1)) {
            make_unary(selector, node, IR_X86_CLEAR_LOWEST_BIT, other);
        } else {
            continue;
        }
        return true;
    }
    return false;
}

/* A mask that undoes a sign extension makes it a zero extension. */
static bool select_zero_extension(Selector *selector, Node *node) {
    Node *extended = node_input(node, 0);
    if (extended->op == IR_CONVERT && operand_type(extended, 0) == IR_INT && !(extended->flags & NODE_FUSES_LOAD) &&
        has_constant_second(node, UINT32_MAX, UINT32_MAX)) {
        make_unary(selector, node, IR_ZERO_EXTEND, node_input(extended, 0));
        return true;
    }
    if (!is_absorbable(selector, node, extended, IR_LOAD) || !is_narrow(extended->access)) return false;
    bool is_byte = access_size_shift(extended->access) == SIZE_8;
    if (!node_is_constant(node_input(node, 1), is_byte ? UINT8_MAX : UINT16_MAX)) return false;
    extended->access = is_byte ? ACCESS_BOOLEAN : ACCESS_CHAR;
    extended->facts = node->facts;
    Uses uses = *uses_of(selector, node);
    *uses_of(selector, extended) = uses;
    node_replace(node, extended);
    return true;
}

static bool select_integer_pattern(Selector *selector, Node *node) {
    switch (node->op) {
    case IR_ADD: return select_add(selector, node);
    case IR_MULTIPLY: return select_multiply(selector, node);
    case IR_AND:
        return select_zero_extension(selector, node) ||
               (selector->features & CPU_HAS_BMI1 && select_bit_manipulation(selector, node));
    default: return false;
    }
}

static void select_node(Selector *selector, Node *node) {
    switch (node->op) {
    case IR_STORE: select_store(selector, node); break;
    case IR_IF:
    case IR_CHECK: select_condition(selector, node); break;
    case IR_SELECT: select_choice(selector, node); break;
    case IR_CONVERT:
        if (node->type != IR_INT && type_is_integer(operand_type(node, 0)) && can_fuse(selector, node, 0)) {
            fuse_load(selector, node);
        }
        break;
    case IR_DIVIDE:
    case IR_MULTIPLY_ADD:
        if (type_is_floating(node->type)) select_memory_operand(selector, node);
        break;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        if (!type_is_integer(node->type) || !select_integer_pattern(selector, node))
            select_memory_operand(selector, node);
        break;
    default: break;
    }
}

void target_select(Graph *graph) {
    Selector selector = {.graph = graph, .features = cpu_features()};
    count_uses(&selector);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (has_address(node)) select_address(&selector, node);
        }
    }
    for (size_t i = graph->blocks.count; i-- > 0;) {
        /* A node that is replaced leaves its block, so the walk goes on from the one after it. */
        for (Node *node = graph->blocks.items[i]->last; node;) {
            Node *next = node->next;
            select_node(&selector, node);
            node = node->block ? node->previous : next->previous;
        }
    }
}
