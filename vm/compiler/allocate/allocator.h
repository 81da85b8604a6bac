/* What the stages of register allocation share. allocate.c runs them.
 *
 * It is a linear scan over SSA form that may split a lifetime at any node. Instead of intervals it carries the contents
 * of the registers from block to block, and evicts the value whose next use is furthest away (Braun and Hack, "Register
 * Spilling and Live-Range Splitting for SSA-Form Programs"). A merge takes the contents of its hottest predecessor, so
 * whatever a rare path disturbs, that path puts back.
 *
 * Invariant: a live value that is in no register is a constant, or is in its slot. The scan only notes evictions. Where
 * the stores go, and which slot a value has, is settled afterwards. */
#pragma once

#include "compiler/target.h"

enum { NO_REGISTER = ANY_REGISTER };

/* Distances count nodes, with more for an edge that is unlikely or leaves a loop. */
enum {
    DISTANCE_NEAR = 2000,     /* a use closer than this is worth a load in advance */
    DISTANCE_NEVER = 1 << 30, /* no use wants a register before a call takes it away */
};

typedef enum __attribute__((packed)) {
    SPILL_NEVER,
    SPILL_AT_EVICTIONS, /* the slot means nothing while the value is in a register */
    SPILL_ONCE,         /* in `spill_block`: just after the definition, or else at the start */
    SPILL_FROM_BIRTH,   /* a phi or a parameter that arrives in its slot */
} Spill;

/* A value, as the allocator sees it. */
typedef struct Lifetime Lifetime;
struct Lifetime {
    Node *node; /* NULL if the node with this id has no value */
    bool is_constant;
    uint32_t mark;  /* see allocator_new_mark */
    uint32_t index; /* in whichever list the marked values are in */

    /* For the scan */
    int8_t home;      /* its register now */
    int8_t preferred; /* or NO_REGISTER */
    bool was_evicted;
    bool is_dying;     /* nothing needs it once the present node has read its inputs */
    uint32_t next_use; /* a position */
    Lifetime *partner; /* a later value that had best have the same register */

    Spill spill;
    float eviction_frequency;
    BasicBlock *spill_block;
    int32_t offset_bytes;
};

typedef VECTOR(Lifetime *) LifetimeList;

/* The contents of the registers at one point. */
typedef struct {
    RegisterSet occupied;
    Lifetime **values; /* in the registers' order */
} Snapshot;

/* A move whose slots are not known yet. NO_REGISTER stands for the value's slot, or for the constant. */
typedef struct {
    Lifetime *source, *target;
    int8_t from, to;
} Transfer;

typedef VECTOR(Transfer) TransferList;

typedef struct {
    Lifetime *value;
    bool is_in_state;
} Death;

/* A node that emits code. */
typedef struct {
    Node *node;
    Constraints constraints;
    uint32_t position;

    /* From liveness */
    uint32_t next_call;  /* the position of the block's next call, from this node on, or DISTANCE_NEVER */
    uint32_t *next_uses; /* by input: the position of its next use after this node */
    uint32_t output_use; /* likewise */
    bool is_output_dead;
    VECTOR(Death) deaths; /* the values that are last used here */

    /* From the scan */
    Place *inputs;
    TransferList evictions; /* they come before the transfers */
    TransferList transfers; /* all at once */
    Snapshot at_site;       /* if the node has a state: the registers that it leaves alone */

    VECTOR(SiteValue) slot_roots;
} Step;

typedef struct {
    uint32_t id, distance; /* from the block's start to the next use that wants a register */
} LiveValue;

typedef VECTOR(LiveValue) LiveList;

typedef struct {
    Step *steps;
    uint32_t step_count;
    uint32_t start, end; /* positions. Phis and parameters are defined at `start`, and the steps follow */
    bool has_call;
    LiveList live_in; /* with the block's own phis and parameters. A constant is live only shortly before a use */
    Snapshot entry, exit;
    LifetimeList stored_at_start;

    /* Of a loop's header */
    RegisterSet contested; /* those that the loop's hot nodes insist on */
    LifetimeList left_out; /* values that did not keep their registers all the way round */
} BlockPlan;

typedef struct Allocator {
    Graph *graph;
    Arena *arena;
    Allocation *allocation;
    RegisterSet allocatable;
    Lifetime *values; /* by node id */
    Step **steps;     /* by node id */
    BlockPlan *plans; /* by block order */
    uint32_t last_mark;

    /* Where the scan stands */
    BasicBlock *block;
    uint32_t position, next_call;
    Lifetime *holders[REGISTER_COUNT];
    RegisterSet occupied;
    RegisterSet contested; /* as for a loop, in the whole graph */
} Allocator;

#define REGISTERS_FOR_EACH(number, set)                                               \
    for (RegisterSet number##_rest = (set), number = 0;                               \
         number##_rest && (number = (RegisterSet)__builtin_ctz(number##_rest), true); \
         number##_rest &= number##_rest - 1)
#define PLAN_FOR_EACH_STEP(step, plan) \
    for (Step *step = (plan)->steps; step < (plan)->steps + (plan)->step_count; step++)

/* The empty set for NO_REGISTER. */
static inline RegisterSet register_bit(int number) {
    return number == NO_REGISTER ? 0 : (RegisterSet)1 << number;
}

static inline RegisterSet bank_registers(int bank) {
    return (((RegisterSet)1 << BANK_REGISTERS) - 1) << (bank * BANK_REGISTERS);
}

static inline int type_bank(IrType type) {
    return type_is_floating(type) || type == IR_VECTOR;
}

static inline bool type_is_traced(IrType type) {
    return type == IR_REF || type == IR_POINTER;
}

static inline bool node_is_rematerialized(const Node *node) {
    return node->op == IR_CONSTANT || node->op == IR_OBJECT;
}

/* Whether the node is a step: phis and parameters are in place when their block starts. */
static inline bool node_is_step(const Node *node) {
    return !node_is_rematerialized(node) && node->op != IR_PHI && node->op != IR_PARAMETER && node->op != IR_VIRTUAL;
}

static inline Lifetime *allocator_value(const Allocator *allocator, const Node *node) {
    return &allocator->values[node->id];
}

static inline BlockPlan *allocator_plan(const Allocator *allocator, const BasicBlock *block) {
    return &allocator->plans[block->order];
}

/* Empties the set of marked values. */
static inline uint32_t allocator_new_mark(Allocator *allocator) {
    return ++allocator->last_mark;
}

static inline bool step_is_call(const Allocator *allocator, const Step *step) {
    return !(allocator->allocatable & ~step->constraints.clobbered);
}

/* NULL if the input needs no place, or is a constant that the node takes as it is. */
static inline Lifetime *step_input(const Allocator *allocator, const Step *step, uint32_t input) {
    UseKind kind = step->constraints.uses[input].kind;
    if (kind == USE_NOTHING) return NULL;
    Lifetime *value = allocator_value(allocator, node_input(step->node, input));
    return kind == USE_ANYWHERE && value->is_constant ? NULL : value;
}

static inline bool value_is_phi_of(const Lifetime *value, const BasicBlock *block) {
    return value->node->op == IR_PHI && value->node->block == block;
}

/* Whether its slot holds it wherever it is live in the block, even while it is in a register. */
static inline bool value_stays_in_slot(const Lifetime *value, const BasicBlock *block) {
    return value->spill == SPILL_FROM_BIRTH ||
           (value->spill == SPILL_ONCE && block_dominates(value->spill_block, block));
}

/* registers.c: the registers' contents, where the scan stands */

void registers_take(Allocator *allocator, int number, Lifetime *value);
void registers_release(Allocator *allocator, RegisterSet set);
/* The register that would save a move later, or NO_REGISTER. */
int registers_wanted(const Lifetime *value);
/* One of `allowed` that is free, or NO_REGISTER. `value` is NULL for a temporary. */
int registers_find_free(const Allocator *allocator, RegisterSet allowed, const Lifetime *value);
/* How little would be lost by evicting the value now. */
uint64_t registers_idleness(const Allocator *allocator, const Lifetime *value);
/* The one of `allowed` with the idlest value, or NO_REGISTER. */
int registers_find_victim(const Allocator *allocator, RegisterSet allowed);
Snapshot snapshot_new(Arena *arena, Lifetime *const *holders, RegisterSet occupied);
Lifetime *snapshot_holder(Snapshot snapshot, int number);
/* NO_REGISTER if it is in none. */
int snapshot_find(Snapshot snapshot, const Lifetime *value);

/* The stages, in order */

void allocator_find_liveness(Allocator *allocator);
void allocator_scan(Allocator *allocator);
void allocator_assign_step(Allocator *allocator, Step *step); /* for the scan */
void allocator_join_edges(Allocator *allocator);
void allocator_place_spills(Allocator *allocator);
void allocator_assign_slots(Allocator *allocator);
void allocator_write_moves(Allocator *allocator);
void allocator_find_slot_roots(Allocator *allocator);
BlockList lay_out_blocks(Graph *graph);

/* sites.c. The description lies in `arena`, and lacks its kind and offset. */
SiteDescription allocation_describe_site(const Allocation *allocation, const Node *node, Arena *arena);
