/* What the compiler needs from the code that knows the CPU, and what register allocation hands to that code. */
#pragma once

#include "compiler/compilation.h"

/* Registers are numbered from 0, in two banks. Floats, doubles and vectors use the second. */
enum { BANK_REGISTERS = 16, REGISTER_COUNT = 2 * BANK_REGISTERS, ANY_REGISTER = -1, TEMPORARY_LIMIT = 3 };
typedef uint32_t RegisterSet;

typedef struct {
    RegisterSet allocatable;
    uint32_t vector_bytes; /* 0 if loops are not vectorised */
} Target;

const Target *target_get(void);
/* False for an operation that only some CPUs have, and this one lacks. */
bool target_supports(IrOp op);
/* The same for the operations on vectors that some lanes may lack. Integers of any size can be converted. */
bool target_has_lanewise(IrOp op, Access lane);
bool target_converts_lanes(Access from, Access to);

/* Constraints */

typedef enum __attribute__((packed)) {
    USE_NOTHING,  /* an immediate, or an input that is NULL */
    USE_REGISTER, /* any of its bank, or `fixed` */
    USE_ANY,      /* a register or a stack slot; a constant is loaded into a register */
    USE_ANYWHERE, /* the same, or PLACE_CONSTANT: for an argument that the call itself stores */
} UseKind;

typedef struct {
    UseKind kind;
    int8_t fixed;
    /* It is read after the output or a clobbered register is written, so it shares a register with neither. */
    bool is_late;
} Use;

/* A temporary shares its register with no input, and not with the output. The values of a frame state are read after
 * the node has written its temporaries, its clobbered registers and its output, so they lie in none of those. */
typedef struct {
    Use *uses;           /* by input; the allocator provides the array, zeroed but for `fixed`, which is ANY_REGISTER */
    bool has_output;     /* always in a register, but for a parameter on the stack */
    int8_t fixed_output; /* or ANY_REGISTER */
    int8_t reused_input; /* the input whose register the output had best share, or -1. It is only a hint */
    int32_t stack_offset;        /* of a PARAMETER that arrives on the stack: from the frame pointer. Otherwise 0 */
    uint8_t temporary_counts[2]; /* by bank; TEMPORARY_LIMIT in all */
    RegisterSet clobbered;       /* for a call, every register */
} Constraints;

/* Fills in constraints that start as none. It is not asked about constants, objects and phis. */
void target_constrain(const Graph *graph, const Node *node, Constraints *constraints);

/* The allocation */

typedef enum __attribute__((packed)) {
    PLACE_NONE,
    PLACE_REGISTER,
    PLACE_STACK,
    PLACE_CONSTANT, /* a CONSTANT or an OBJECT, which is loaded afresh wherever it is needed */
    PLACE_SCRATCH,  /* the target's own, big enough for any value. It breaks a cycle of moves */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    union {
        uint8_t number;
        int32_t offset_bytes; /* from the frame pointer. A slot has 8 bytes, or a vector's */
        const Node *constant;
    };
} Place;

/* Between any two places. A value in a slot has its type's own size, so the rest of the slot means nothing. */
typedef struct {
    Place from, to;
    IrType type;
} Move;

typedef struct {
    const Move *moves; /* to be made in order, just before the node */
    uint32_t move_count;
    const Place *inputs;
    Place output;                         /* PLACE_NONE if it has none */
    uint8_t temporaries[TEMPORARY_LIMIT]; /* those of the first bank first */
} Placement;

typedef struct Allocation {
    BlockList layout;      /* the order of the code, with rare blocks last */
    Placement *placements; /* by node id. Constants, objects and phis have none, and emit nothing */
    uint32_t spill_bytes;  /* just below the frame pointer; a multiple of 16 */
    struct Allocator *allocator;
} Allocation;

/* allocate/. The graph is analysed, and has no refinements. */
Allocation *allocate_registers(Graph *graph);
/* Records the frame state and the roots of a node that has a state, for the call that returns to `return_offset`.
 * A node may have several sites. They are added in ascending order of offset. */
void allocation_add_site(const Allocation *allocation, const Node *node, SiteKind kind, uint32_t return_offset,
                         CodeDraft *draft);
/* Aborts unless every use finds its value in the place that it was given. */
void allocation_check(const Graph *graph, const Allocation *allocation);

/* The last pass before allocation: chooses addressing modes and fused instructions. */
void target_select(Graph *graph);
/* Fills in the draft's instructions, frame size and sites. It touches no object. */
void target_emit(const Graph *graph, const Allocation *allocation, CodeDraft *draft);
