/* What the files that turn nodes into instructions share. Each has a family of operations, and for each of them both
 * the constraints and the code that relies on those. */
#pragma once

#include "arch/x86_64/compiler/machine.h"
#include "runtime/compiled_calls.h"

/* How often a block runs for each entry of the method. */
#define RARE_FREQUENCY 0.01F
#define LOOPING_FREQUENCY 3.0F

typedef struct {
    Label label; /* where the call returns, or for an exit where it starts */
    const Node *node;
    SiteKind kind;
} PendingSite;

typedef struct {
    const void *bytes;
    uint8_t size_bytes;
    Label label;
} PooledConstant;

/* What the last instruction, but for jumps, left in the flags. */
typedef struct {
    size_t position; /* in the main section, after that instruction; 0 for nothing */
    Size size;
    Operand left, right; /* it compared these */
    bool is_result;      /* or else only the zero and sign flags are as if it had */
} KnownFlags;

typedef struct {
    Assembler *code;
    const Graph *graph;
    const Allocation *allocation;
    const CompileRequest *request;
    uint32_t features;
    uint32_t frame_bytes;
    bool uses_vectors;
    bool calls_itself;
    Label start;
    Label *block_labels; /* by id. An empty block has its successor's */
    KnownFlags flags;
    VECTOR(PendingSite) sites[SECTION_DATA], exits;
    bool can_share_exit; /* no value has moved since the last exit was made */
    VECTOR(PooledConstant) pool;
} Emitter;

/* Where a condition leads. */
typedef struct {
    Label yes, no;
    bool is_no_likelier;
} Ways;

static inline bool emitter_has(const Emitter *emitter, uint32_t feature) {
    return emitter->features & feature;
}

static inline const Placement *placement_of(const Emitter *emitter, const Node *node) {
    return &emitter->allocation->placements[node->id];
}

static inline Register output_of(const Emitter *emitter, const Node *node) {
    return (Register)placement_of(emitter, node)->output.number;
}

static inline Register temporary_of(const Emitter *emitter, const Node *node, uint32_t position) {
    return (Register)placement_of(emitter, node)->temporaries[position];
}

static inline Register input_register(const Emitter *emitter, const Node *node, uint32_t position) {
    ASSERT(placement_of(emitter, node)->inputs[position].kind == PLACE_REGISTER);
    return (Register)placement_of(emitter, node)->inputs[position].number;
}

static inline Operand object_field(Register object, int32_t offset) {
    return at_index(HEAP_REGISTER, object, REF_SHIFT, offset);
}

static inline Operand metadata_field(Register id, int32_t offset) {
    return at_index(HEAP_REGISTER, id, 0, offset);
}

#define THREAD_FIELD(field) at(THREAD_REGISTER, offsetof(Thread, field))

/* Starts out-of-line code at `label`. It ends in a jump, before the main code goes on. */
static inline void begin_cold(Emitter *emitter, Label label) {
    assembler_enter(emitter->code, SECTION_COLD);
    label_bind(emitter->code, label);
}

static inline void end_cold(Emitter *emitter, Label continuation) {
    x86_jump(emitter->code, continuation);
    assembler_enter(emitter->code, SECTION_MAIN);
}

/* Constraints and operands (operands.c) */

typedef enum { EARLY, LATE } Reading; /* whether an input may be read after the output is written */

static inline RegisterSet register_bit(Register number) {
    return (RegisterSet)1 << number;
}

void use_register(Constraints *constraints, uint32_t position, Reading reading);
void use_fixed(Constraints *constraints, uint32_t position, Register number, Reading reading);
/* A register or memory, and never an immediate. */
void use_register_or_memory(const Node *node, Constraints *constraints, uint32_t position, Reading reading);
/* The same, or an immediate. */
void use_operand(const Node *node, Constraints *constraints, uint32_t position, Reading reading);
void use_register_or_immediate(const Node *node, Constraints *constraints, uint32_t position, Reading reading);
/* For a node whose first inputs are a base and an index. */
void use_address(const Node *node, Constraints *constraints, Reading reading);
/* `reused_input` may be -1. */
void give_output(Constraints *constraints, int8_t reused_input);
void give_fixed_output(Constraints *constraints, Register number);

Operand input_operand(Emitter *emitter, const Node *node, uint32_t position);
Operand address_operand(const Emitter *emitter, const Node *node);
/* An immediate if it can be one, and otherwise in memory. */
Operand literal_operand(Emitter *emitter, const Node *literal);
/* It follows the code, aligned to its size. */
Operand pooled_operand(Emitter *emitter, const void *bytes, uint8_t size_bytes);

/* Moves (moves.c) */

/* These two leave the flags alone. */
void emitter_load(Emitter *emitter, IrType type, Register to, Operand from);
void emitter_store(Emitter *emitter, IrType type, Operand to, Register from);
/* From a place or an immediate, to memory that is 8 bytes long. It uses the scratch register. */
void emitter_store_input(Emitter *emitter, const Node *node, uint32_t position, Operand to);
/* Between the banks, in either direction. */
void emitter_transfer(Emitter *emitter, Size size, Register to, Register from);
void emitter_move_all(Emitter *emitter, const Placement *placement);

/* The families */

void constrain_integer(const Node *node, Constraints *constraints);
void emit_integer(Emitter *emitter, const Node *node);
Alu alu_of(IrOp op);

void constrain_floating(const Node *node, Constraints *constraints);
void emit_floating(Emitter *emitter, const Node *node);
void emitter_floating_compare(Emitter *emitter, IrType type, Register left, Operand right);

void constrain_vector(const Node *node, Constraints *constraints);
void emit_vector(Emitter *emitter, const Node *node);

void constrain_memory(const Node *node, Constraints *constraints);
void emit_memory(Emitter *emitter, const Node *node);
/* Loads or extends an integer, a reference or metadata. */
void emitter_access(Emitter *emitter, Access access, Register to, Operand from);

void constrain_conditional(const Node *node, Constraints *constraints);
void emit_conditional(Emitter *emitter, const Node *node);
void emitter_branch(Emitter *emitter, ConditionCode condition, Ways ways);
/* The last instruction computed `result`, and set the flags by it. */
void note_result_flags(Emitter *emitter, Size size, Register result);

void constrain_switch(const Node *node, Constraints *constraints);
void emit_switch(Emitter *emitter, const Node *node);

void constrain_typed(const Node *node, Constraints *constraints);
void emit_typed(Emitter *emitter, const Node *node);
/* For any node that asks what NODE_TESTS_TYPE does. */
void constrain_type_test(const Node *node, Constraints *constraints);
void emitter_type_test(Emitter *emitter, const Node *node, Ways ways);

void constrain_service(const Node *node, Constraints *constraints);
void emit_service(Emitter *emitter, const Node *node);

void constrain_linkage(const Graph *graph, const Node *node, Constraints *constraints);
void emit_linkage(Emitter *emitter, const Node *node);
uint32_t call_stack_bytes(const Node *node);
Operand slow_value(uint32_t position);
/* The arguments are in their slow values. Loads the node's output, if it has one. */
void emitter_slow_call(Emitter *emitter, const Node *node, SlowCall call);
/* Where to jump to deoptimise with the node's state. */
Label exit_label(Emitter *emitter, const Node *node);
void emitter_add_exit(Emitter *emitter, const Node *node, Label label);
/* Writes the exits that are still to be written. */
void emitter_exits(Emitter *emitter);

typedef enum {
    FAMILY_NONE,
    FAMILY_INTEGER,
    FAMILY_FLOATING,
    FAMILY_VECTOR,
    FAMILY_MEMORY,
    FAMILY_CONDITIONAL,
    FAMILY_SWITCH,
    FAMILY_TYPED,
    FAMILY_SERVICE,
    FAMILY_LINKAGE,
} Family;

/* target.c */
Family family_of(const Node *node);

/* listing.c: the finished code as input for an assembler, so that objdump can show it. */
void print_listing(const Emitter *emitter, const Buffer *instructions, Buffer *text);
