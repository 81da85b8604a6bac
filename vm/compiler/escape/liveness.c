/* Finds the nodes that might name a virtual object, and the blocks into which each is live. Without this, a merge would
 * make an object real on one path just because another path did, though nothing looks at it again. */
#include "compiler/escape/escape.h"

enum { WORD_BITS = 64 };

typedef struct {
    const uint32_t *numbers; /* by node id: 1 + its place in Escape.references, or 0 */
    uint64_t *set;
} Uses;

static size_t set_words(const Escape *escape) {
    return (escape->references.count + WORD_BITS - 1) / WORD_BITS;
}

static uint64_t *live_set(const Escape *escape, const BasicBlock *block) {
    return escape->live_sets + block->order * set_words(escape);
}

static bool might_be_alias(const Node *node, const uint32_t *numbers) {
    if (node->type != IR_REF) return false;
    if (node_makes_object(node)) return true;
    /* A phi is one only if all its forward edges bring one. */
    bool follows_input = node->op == IR_PHI || node->op == IR_LOAD || node_is(node, YIELDS_INPUT);
    return follows_input && numbers[node_input(node, 0)->id];
}

static void add_use(Node **place, void *context) {
    const Uses *uses = context;
    const Node *node = node_resolve(place);
    uint32_t number = node ? uses->numbers[node->id] : 0;
    if (number--) uses->set[number / WORD_BITS] |= 1ULL << number % WORD_BITS;
}

static void add_uses_of_block(Uses uses, const BasicBlock *block) {
    BLOCK_FOR_EACH_NODE (node, block) {
        for (uint32_t i = 0; node->op != IR_PHI && i < node->input_count; i++) add_use(&node->inputs[i], &uses);
        if (node->state) state_visit(node->state, add_use, &uses);
    }
    VECTOR_FOR_EACH (successor, &block->successors) {
        BLOCK_FOR_EACH_PHI (phi, *successor) add_use(&phi->inputs[block_predecessor_index(*successor, block)], &uses);
    }
}

static void add_set(const Escape *escape, const BasicBlock *to, const BasicBlock *from) {
    uint64_t *set = live_set(escape, to);
    const uint64_t *added = live_set(escape, from);
    for (size_t i = 0; i < set_words(escape); i++) set[i] |= added[i];
}

void escape_find_liveness(Escape *escape) {
    const Graph *graph = escape->graph;
    uint32_t *numbers = ARENA_ARRAY(escape->arena, uint32_t, escape->node_count);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!might_be_alias(node, numbers)) continue;
            VECTOR_PUSH_IN(escape->arena, &escape->references, node);
            numbers[node->id] = (uint32_t)escape->references.count;
        }
    }
    size_t defined = escape->references.count;
    if (!defined) return;
    escape->live_sets = ARENA_ARRAY(escape->arena, uint64_t, graph->blocks.count * set_words(escape));
    for (size_t order = graph->blocks.count; order-- > 0;) {
        const BasicBlock *block = graph->blocks.items[order];
        uint64_t *set = live_set(escape, block);
        add_uses_of_block((Uses){numbers, set}, block);
        VECTOR_FOR_EACH (successor, &block->successors) add_set(escape, block, *successor);
        while (defined && escape->references.items[defined - 1]->block == block) {
            defined--;
            set[defined / WORD_BITS] &= ~(1ULL << defined % WORD_BITS);
        }
    }
    /* What is live into a loop is live all through it. */
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        const Loop *around = block_is_loop_header(block) ? block->loop->parent : block->loop;
        if (around) add_set(escape, block, around->header);
    }
}

void escape_list_live_objects(const Escape *escape, const BasicBlock *block, CandidateList *objects) {
    const uint64_t *set = live_set(escape, block);
    for (size_t i = 0; i < set_words(escape); i++) {
        for (uint64_t word = set[i]; word; word &= word - 1) {
            Candidate *object =
                escape_alias(escape, escape->references.items[i * WORD_BITS + (size_t)__builtin_ctzll(word)]);
            if (object) VECTOR_PUSH_IN(escape->arena, objects, object);
        }
    }
}
