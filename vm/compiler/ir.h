/* The compiler's IR: blocks that hold ordered lists of nodes, in SSA form. Everything lies in the compilation's arena.
 *
 * Nodes have no lists of their uses. Replacing one leaves a forwarding pointer, so inputs are read through node_input.
 * There are no exception edges: see NODE_CATCHES and runtime/code.h.
 *
 * Invariants, which graph_check tests:
 * - A block's phis come first, and its last node ends it.
 * - Each successor of an IF or a SWITCH has that one predecessor, so only a GOTO leads to a merge.
 * - The graph is reducible, and the entry block has no predecessor.
 * - A node that may deoptimise, or is a safepoint, has a frame state. */
#pragma once

#include "base/hash_table.h"
#include "base/vector.h"
#include "runtime/class.h"
#include "runtime/profile.h"

typedef struct BasicBlock BasicBlock;
typedef struct Compilation Compilation;
typedef struct FrameState FrameState;
typedef struct KnownObject KnownObject;
typedef struct Loop Loop;
typedef struct Node Node;

enum {
    IS_PURE = 1 << 0,      /* its value depends on its inputs alone, and it may run anywhere that they dominate */
    IS_PINNED = 1 << 1,    /* it has no effect, but stays where it is */
    COMMUTES = 1 << 2,     /* folding puts a constant second */
    YIELDS_INPUT = 1 << 3, /* at run time its value is its first input's */
    DEOPTIMIZES = 1 << 4,
    IS_SAFEPOINT = 1 << 5, /* objects may move, an exception may be thrown, and the frame may be deoptimised */
    READS = 1 << 6,        /* memory.location */
    WRITES = 1 << 7,
    WRITES_ALL = 1 << 8, /* it reads and writes any location, or orders them */
    HAS_EFFECT = 1 << 9,
    ENDS_BLOCK = 1 << 10,
};

typedef enum __attribute__((packed)) {
#define IR_OP(name, text, properties) IR_##name,
#include "compiler/ops.def"
#undef IR_OP
    IR_OP_COUNT
} IrOp;

typedef struct {
    const char *text;
    uint32_t properties;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

typedef enum __attribute__((packed)) {
    IR_VOID,
    IR_INT, /* boolean, byte, char and short too. In a register, its upper half is zero */
    IR_LONG,
    IR_FLOAT,
    IR_DOUBLE,
    IR_REF,      /* a Ref, zero-extended */
    IR_POINTER,  /* the address of an object's start. The collector updates it as it does a Ref */
    IR_METADATA, /* a MetadataId, sign-extended. Loading the low half of a pointer into metadata gives one */
    IR_VECTOR,   /* lanes of `access` */
} IrType;

/* How a value lies in memory. */
typedef enum __attribute__((packed)) {
    ACCESS_BOOLEAN, /* a byte that a load zero-extends. A store does not mask it */
    ACCESS_BYTE,
    ACCESS_CHAR,
    ACCESS_SHORT,
    ACCESS_INT,
    ACCESS_LONG,
    ACCESS_FLOAT,
    ACCESS_DOUBLE,
    ACCESS_REF,
    ACCESS_METADATA,
    ACCESS_COUNT,
} Access;

/* The outcomes of comparing two values for which a condition holds. */
typedef enum __attribute__((packed)) {
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
    IF_UNORDERED = 8, /* floating point only */
    IF_UNSIGNED = 16, /* no outcome: it says how integers are compared. Never with IF_EQUAL or IF_NOT_EQUAL alone */
    IF_NOT_EQUAL = IF_LESS | IF_GREATER,
    IF_AT_MOST = IF_LESS | IF_EQUAL,
    IF_AT_LEAST = IF_GREATER | IF_EQUAL,
    IF_ORDERED = IF_LESS | IF_EQUAL | IF_GREATER,
    IF_BELOW = IF_UNSIGNED | IF_LESS, /* a bounds check */
} Condition;

typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

/* Accesses to different locations never overlap. A field's location is its Field's MetadataId, which is negative. */
typedef int32_t Location;
enum {
    LOCATION_IMMUTABLE, /* never written once it can be read */
    LOCATION_CLASS,     /* these two are immutable too: an object's header, and an array's length */
    LOCATION_LENGTH,
    LOCATION_ANY,      /* it may overlap any other, and such an access is neither moved nor removed */
    LOCATION_ELEMENTS, /* plus an Access */
};

typedef struct {
    int32_t offset;
    Location location;
    uint8_t shift;
} Memory;

/* What is known of a value wherever it is available. */
typedef union {
    struct {
        int64_t minimum, maximum; /* of an int or a long */
    };
    struct {
        Class *class; /* a reference is null or an instance of it; NULL if nothing is known. The verifier does not
                         check interfaces, so a declared interface type is no fact */
        bool is_exact, is_non_null;
    };
} Facts;

typedef struct {
    int32_t key;
    uint32_t successor;
} SwitchCase;

/* Ascending by key. Any other key goes to the first successor. */
typedef struct {
    uint32_t count;
    SwitchCase cases[];
} SwitchCases;

enum {
    NODE_IS_EXACT = 1 << 0,
    NODE_IS_VOLATILE = 1 << 1, /* a load or store that orders all others; a store is followed by a full fence */
    NODE_WRITES = 1 << 2,      /* see CALL_LEAF */
    /* A call that returns even with an exception pending, which the nodes after it test Thread.exception for. */
    NODE_CATCHES = 1 << 3,
    NODE_SKIPS_BARRIER = 1 << 4,
    NODE_IS_FINAL = 1 << 5,   /* a load whose location is not written again, so that no write stands in its way */
    NODE_IS_INDEX = 1 << 6,   /* a REFINE that stands for a check whose outcome facts cannot say, so it must stay */
    NODE_WAS_BRANCH = 1 << 7, /* a check whose state holds only if it fails, as does that of any FAILURE_BRANCH */
    /* From lowering: a type check need not let null pass, or a division is not of the least integer by -1. */
    NODE_HAS_PLAIN_INPUT = 1 << 12,
    NODE_MACHINE_FLAGS = 7 << 13, /* for target_select to give meanings to. Such a node's inputs are the target's own */
};

struct Node {
    IrOp op;
    IrType type;
    Condition condition;
    Access access;
    Failure failure;
    uint8_t lane_count; /* of a node that makes or takes a vector */
    uint16_t flags;
    uint32_t id; /* below Graph.node_count */
    uint32_t input_count;
    Node **inputs;
    Node *replacement;
    BasicBlock *block; /* NULL once it is removed */
    Node *previous, *next;
    FrameState *state;
    Facts facts;
    Memory memory;
    union {
        int64_t bits;
        uint32_t index;
        KnownObject *object;
        Class *class;
        Method *method;
        const SwitchCases *cases;
    };
};

/* An object whose allocation was removed, as it is at one point. Deoptimising makes it real. */
typedef struct {
    uint32_t offset_bytes;
    Access access;
    Node *value;
} VirtualField;

typedef struct {
    uint32_t number;
    Class *class;
    int32_t length; /* of an array */
    uint32_t lock_count;
    uint32_t field_count;
    VirtualField *fields; /* any other is zero */
} VirtualObject;

/* What the interpreter's frames would hold. States are shared, so to change one, copy it. */
struct FrameState {
    FrameState *caller; /* stands at the invoke into which this frame was inlined */
    Method *method;
    uint32_t pc_units;
    bool resumes_after; /* the node completes the instruction, and gives its result. Otherwise it is done again */
    Node **values;      /* by register: NULL if dead. A long or a double lies in the first of its two */
    /* Only in a node's own state: every object that a VIRTUAL names in it, its callers or these objects' fields. */
    uint32_t object_count;
    VirtualObject *objects;
};

typedef VECTOR(BasicBlock *) BlockList;
typedef VECTOR(Node *) NodeList;

struct BasicBlock {
    uint32_t id; /* below Graph.block_count */
    Node *first, *last;
    BlockList predecessors, successors;
    float share; /* after an IF or a SWITCH: how often it goes here, relative to the other successors */

    /* From graph_analyze */
    uint32_t order;                                           /* its place in Graph.blocks */
    float frequency;                                          /* for each entry of the method */
    BasicBlock *dominator, *first_dominated, *next_dominated; /* the tree; siblings are in order */
    uint32_t tree_start, tree_end;
    Loop *loop; /* the innermost, or NULL */
};

/* The header's predecessors are the preheader and then the latch, each ending in a GOTO. When the graph is built, the
 * first node after a header's phis is a POLL, whose state is that at the start of an iteration. */
struct Loop {
    BasicBlock *header;
    Loop *parent;
    uint32_t depth;       /* 1 for an outermost loop */
    uint32_t block_count; /* its blocks, with those of inner loops, follow one another in Graph.blocks */
    bool is_innermost;
};

typedef struct {
    Compilation *compilation;
    Arena *arena;
    BasicBlock *entry;
    uint32_t node_count, block_count;
    HashTable constants;
    bool is_lowered, is_selected; /* lower_graph, and target_select, have begun */
    bool has_no_refinements;

    /* From graph_analyze. Changing an edge makes them stale, but leaves them in place. */
    bool is_analyzed;
    BlockList blocks;     /* the reachable ones, in reverse postorder */
    VECTOR(Loop *) loops; /* outer before inner */
} Graph;

/* Nodes (graph.c) */

static inline Node *node_resolve(Node **place) {
    Node *node = *place;
    if (LIKELY(!node || !node->replacement)) return node;
    while (node->replacement) node = node->replacement;
    return *place = node;
}

static inline Node *node_input(const Node *node, uint32_t position) {
    return node_resolve(&node->inputs[position]);
}

static inline bool node_is(const Node *node, uint32_t properties) {
    return ir_op_info[node->op].properties & properties;
}

/* The same value at run time, from before any check or refinement. */
static inline Node *node_origin(Node *node) {
    while (node && node_is(node, YIELDS_INPUT)) node = node_input(node, 0);
    return node;
}

static inline bool node_is_constant(const Node *node, int64_t bits) {
    return node->op == IR_CONSTANT && node->bits == bits;
}

/* Whether the node is an `op` whose second input is a constant. */
static inline bool node_has_constant(const Node *node, IrOp op, int64_t *constant) {
    if (node->op != op || node_input(node, 1)->op != IR_CONSTANT) return false;
    *constant = node_input(node, 1)->bits;
    return true;
}

static inline bool node_is_allocation(const Node *node) {
    return node->op == IR_NEW || node->op == IR_NEW_ARRAY;
}

/* The class that a value of IR_METADATA is known to be, or NULL. */
static inline Class *node_constant_class(Node *node) {
    node = node_origin(node);
    return node->op == IR_CONSTANT && node->bits ? metadata_at((MetadataId)node->bits) : NULL;
}

static inline bool class_has_no_subtype(const Class *class) {
    return class_element(class)->access_flags & ACC_FINAL;
}

/* Of a float or a double. */
static inline double constant_as_double(const Node *constant) {
    Value value = {.as_long = constant->bits};
    return constant->type == IR_FLOAT ? value.as_float : value.as_double;
}

/* Of an int or a long. */
static inline int type_bit_count(IrType type) {
    return type == IR_LONG ? 64 : 32;
}

static inline bool type_is_integer(IrType type) {
    return type == IR_INT || type == IR_LONG;
}

static inline bool type_is_floating(IrType type) {
    return type == IR_FLOAT || type == IR_DOUBLE;
}

/* These two take the first character of a descriptor. */
IrType ir_type_of(char type);
Access access_of(char type);
IrType access_type(Access access);
uint8_t access_size_shift(Access access);

static inline Condition condition_negate(Condition condition, IrType compared) {
    return condition ^ (IF_LESS | IF_EQUAL | IF_GREATER | (type_is_floating(compared) ? IF_UNORDERED : 0));
}

/* For the same two values in the other order. */
static inline Condition condition_swap(Condition condition) {
    return (condition & ~IF_NOT_EQUAL) | (condition & IF_LESS ? IF_GREATER : 0) |
           (condition & IF_GREATER ? IF_LESS : 0);
}

static inline bool location_is_immutable(Location location) {
    return location >= LOCATION_IMMUTABLE && location < LOCATION_ANY;
}

/* The location that the node may write: LOCATION_ANY, or LOCATION_IMMUTABLE for none. */
Location node_written_location(const Node *node);
/* Whether it could be removed if nothing used its value. */
bool node_is_removable(const Node *node);

Graph *graph_new(Compilation *compilation);
/* In no block yet, with the widest facts of its type. `inputs` is copied, or NULL to leave them empty. */
Node *node_new(Graph *graph, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
#define NODE_NEW(graph, op, type, ...) \
    node_new(graph, op, type, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})
/* In no block, with a list of inputs of its own and the same state. */
Node *node_copy(Graph *graph, const Node *node);
void node_add_input(Graph *graph, Node *node, Node *input);
/* These three return `node`. */
Node *node_append(BasicBlock *block, Node *node);
Node *node_insert_before(Node *successor, Node *node);
Node *node_prepend(BasicBlock *block, Node *node); /* a phi goes first; anything else after the phis */
/* Takes it out of its block. Its `next` stays, for a loop that stands at it. */
void node_remove(Node *node);
/* Removes it, and makes all its uses those of `replacement`. */
void node_replace(Node *node, Node *replacement);

/* There is one node for each constant. `bits` is cut to the type's size. */
Node *graph_constant(Graph *graph, IrType type, int64_t bits);
Node *graph_object(Graph *graph, KnownObject *object);
/* A Class or a Method. Its class stays loaded while it is compiled, and the code is dropped when it is unloaded. */
Node *graph_class(Graph *graph, const Class *class);
Node *graph_method(Graph *graph, const Method *method);

/* The next node that is still in a block, even if this one has just been removed. */
static inline Node *node_following(const Node *node) {
    Node *next = node->next;
    while (next && !next->block) next = next->next;
    return next;
}

/* The body may remove or replace nodes, and insert others. It may not move this one. */
#define BLOCK_FOR_EACH_NODE(node, block) for (Node *node = (block)->first; node; node = node_following(node))
#define BLOCK_FOR_EACH_PHI(phi, block) \
    for (Node *phi = (block)->first; phi && phi->op == IR_PHI; phi = node_following(phi))
#define GRAPH_FOR_EACH_BLOCK(block, graph)                                  \
    for (BasicBlock **block##_place = (graph)->blocks.items, *block = NULL; \
         block##_place < (graph)->blocks.items + (graph)->blocks.count && (block = *block##_place); block##_place++)

/* Frame states (frame_state.c) */

/* All its registers are dead. */
FrameState *state_new(Graph *graph, FrameState *caller, Method *method, uint32_t pc_units);
/* It shares only its callers with the original. */
FrameState *state_copy(Graph *graph, const FrameState *state);
/* Visits each live value of the state, its callers and its virtual objects. `*value` is resolved already. */
void state_visit(FrameState *state, void (*visit)(Node **value, void *context), void *context);
/* The state with each value mapped, copying only the frames that change. */
FrameState *state_map(Graph *graph, FrameState *state, Node *(*map)(Node *value, void *context), void *context);

/* Blocks and edges (graph.c). None of these adds or changes the node that ends a block, unless it says so. */

BasicBlock *block_new(Graph *graph);
/* The caller gives each phi of `to` an input. */
void block_link(Graph *graph, BasicBlock *from, BasicBlock *to);
/* Ends `from` with a GOTO, and links it. */
void block_goto(Graph *graph, BasicBlock *from, BasicBlock *to);
/* Ends a block with an IF, and gives it two new, empty successors. Returns the IF. */
Node *block_branch(Graph *graph, BasicBlock *block, Node *a, Condition condition, Node *b, float true_share);
/* Removes the edge, and the inputs for it of the phis of `to`. */
void block_unlink(Graph *graph, BasicBlock *from, BasicBlock *to);
/* Makes a block's GOTO lead elsewhere: block_unlink, then block_link. */
void block_redirect(Graph *graph, BasicBlock *from, BasicBlock *to);
/* Moves `first` and all after it, with the block's successors, to the end of a block that has no end yet. */
void block_move_tail(Graph *graph, Node *first, BasicBlock *to);
/* Moves `first` and all after it, with the block's successors, to a new block. The old one is left with no end. */
BasicBlock *block_split(Graph *graph, Node *first);
/* Puts a new block, which holds only a GOTO, on an edge. */
BasicBlock *block_split_edge(Graph *graph, BasicBlock *from, uint32_t successor);
uint32_t block_predecessor_index(const BasicBlock *block, const BasicBlock *predecessor);

/* Analysis (analysis.c) */

/* Does nothing if no edge has changed. Drops unreachable blocks, gives each loop one preheader and one latch, and finds
 * the order, dominators, loops and frequencies. Returns false if the graph is irreducible. */
bool graph_analyze(Graph *graph);

/* A block dominates itself. */
static inline bool block_dominates(const BasicBlock *block, const BasicBlock *other) {
    return block->tree_start <= other->tree_start && other->tree_start < block->tree_end;
}

static inline bool block_is_loop_header(const BasicBlock *block) {
    return block->loop && block->loop->header == block;
}

/* The block was there when the graph was analysed. */
static inline bool loop_contains(const Loop *loop, const BasicBlock *block) {
    return block->order - loop->header->order < loop->block_count;
}

/* The locations that some part of a graph may write. */
typedef struct {
    bool writes_all;
    VECTOR(Location) locations;
} Writes;

void writes_add_block(Graph *graph, Writes *writes, const BasicBlock *block);
Writes writes_of_loop(Graph *graph, const Loop *loop);
/* Whether they may change what a LOAD or a CALL_LEAF reads. */
bool writes_affect(const Writes *writes, const Node *reader);

/* Facts and folding (facts.c, fold.c) */

typedef enum { UNDECIDED, ALWAYS, NEVER } Verdict;

/* `outcomes` are those that are possible. */
static inline Verdict condition_decide(Condition condition, Condition outcomes) {
    return !(outcomes & ~condition) ? ALWAYS : !(outcomes & condition) ? NEVER : UNDECIDED;
}

Facts facts_of_type(IrType type);
Facts facts_of_access(Access access);
Facts facts_of_sum(IrType type, Facts a, Facts b);
/* `facts`, narrowed by knowing that the value stands in `condition` to `other`. */
Facts facts_of_condition(IrType type, Facts facts, Condition condition, const Node *other);
bool facts_imply(IrType type, const Facts *facts, const Facts *other);
void facts_narrow(IrType type, Facts *facts, Facts more);
/* The possible outcomes of comparing two integers, and any two values. */
Condition facts_compare(Facts a, Facts b, bool is_unsigned);
Condition facts_outcomes(Node *a, Node *b, bool is_unsigned);
/* Whether two references cannot be equal. */
bool facts_prove_distinct(Node *a, Node *b);
/* What holds for a value that is one or the other. */
Facts facts_join(const Node *one, const Node *other);
/* Narrows the node's facts by what follows from its operation and its inputs. */
void facts_infer(Node *node);
Verdict facts_decide(Node *a, Condition condition, Node *b);
/* Whether a reference that is not null is an instance of `class`. */
Verdict facts_decide_type(const Facts *facts, const Class *class, bool is_exact);

/* Simplifies a node that is in a block, perhaps adding others before it, and infers its facts. Returns what stands for
 * it now. For a node that ends a block, it only simplifies the inputs and the condition. */
Node *fold(Graph *graph, Node *node);
/* Inserts a REFINE that can replace a check which is known to pass there. */
Node *check_to_refinement(Graph *graph, Node *check);
/* A DEOPTIMIZE, in no block, that does what the check does when it fails. */
Node *deoptimization_like(Graph *graph, const Node *check);
/* Makes a pure node, inserts it before `successor`, and folds it. */
#define FOLD_BEFORE(graph, successor, op, type, ...) \
    fold(graph, node_insert_before(successor, NODE_NEW(graph, op, type, __VA_ARGS__)))

/* Seeing it (print.c, check.c) */

void graph_print(Graph *graph, Buffer *text);
/* Aborts, naming the pass and printing the graph, unless all invariants hold. */
void graph_check(Graph *graph, const char *pass_name);
