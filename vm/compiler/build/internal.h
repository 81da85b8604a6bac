/* What the builder's own files share. parse.c says how the whole works. */
#pragma once

#include "compiler/build/body.h"
#include "compiler/build/builder.h"

/* The share of a way that is taken only when something has gone wrong. */
#define RARE_SHARE 0.0001F

/* A loop whose header has been parsed, and whose last block has not. */
typedef struct {
    BasicBlock *header; /* NULL while it is not open */
    Node **phis;        /* by register */
    Node *poll;
    float entry_frequency;
} OpenLoop;

/* A frame that is being parsed: the compiled method's, or an inlined one's. */
struct Activation {
    Activation *caller;
    const Body *body;
    Method *method;
    FrameState *caller_state;
    uint32_t block; /* where it stands */
    const Step *step;
    Node **suspended_registers; /* while a callee is parsed */
    Junction *entries;          /* by block */
    OpenLoop *loops;            /* by index */
    Junction returns;
    bool is_mature;
};

static inline bool path_has_ended(const Builder *builder) {
    return !builder->path.block;
}

static inline bool is_for_all_apps(const Builder *builder) {
    return builder->compilation->request.is_for_all_apps;
}

static inline bool is_ahead_of_time(const Builder *builder) {
    return builder->compilation->request.is_ahead_of_time;
}

static inline Class *current_class(const Builder *builder) {
    return builder->activation->method->class;
}

static inline const Instruction *current_instruction(const Builder *builder) {
    return &builder->activation->step->instruction;
}

/* Registers and frame states (registers.c) */

/* DEX's constants have no type, and are ints or longs until something uses them as another. */
Node *coerce(const Builder *builder, BasicBlock *block, Node *value, IrType type);
Node *read_register(Builder *builder, uint32_t number, IrType type);
/* With whatever type it has. */
Node *peek_register(const Builder *builder, uint32_t number);
void write_register(const Builder *builder, uint32_t number, Node *value);
/* Puts a checked or refined value in each register that holds `value`. Returns `better`. */
Node *improve_registers(const Builder *builder, Node *value, Node *better);
Node **copy_registers(const Builder *builder, const Activation *activation, Node *const *registers);
/* Puts the registers that are live before `step` in a state. */
void state_add_live(const Builder *builder, FrameState *state, const Step *step);
/* A state at the current instruction, with no live register. */
FrameState *state_here(const Builder *builder);
/* For doing the current instruction again, and for going on once it has returned or thrown. */
FrameState *state_before(Builder *builder);
FrameState *state_after(const Builder *builder);

/* emit.c */

/* `failure`, or FAILURE_NONE if compiling again would not avoid it. */
Failure failure_unless_repeated(const Builder *builder, Failure failure);
/* The failure to note where a pool entry is not resolved. */
Failure unresolved_failure(const Builder *builder);
/* Ends the path with a node that has no successor. */
void emit_end(Builder *builder, Node *node);
/* Gives the value the facts if it lacks them. */
Node *emit_at_least(Builder *builder, Node *value, Facts facts);

/* paths.c */

/* A copy of the current path that goes on in `block`. */
Path path_fork(const Builder *builder, BasicBlock *block, float share);
/* junction_enter, which drops the registers that are not in `live`. That may be NULL for all. */
void junction_merge(Builder *builder, Junction *junction, const uint32_t *live);

/* Memos (memos.c): what a path knows of memory. */

/* Notes what a node that was just emitted writes. */
void memos_note(Builder *builder, Node *node);
/* The value that a field of a new object is known to hold, or NULL. */
Node *memos_find_field(const Builder *builder, Node *holder, const Field *field);
void memos_note_initialized(Builder *builder, const Class *class, Node *mirror);
Node *memos_find_initialized(const Builder *builder, const Class *class);
Memo *memos_merge(const Builder *builder, Memo *one, Memo *other);
/* Before code that is yet to be seen, such as a loop's. */
void memos_forget(Builder *builder);

/* parse.c */

const Body *find_body(Builder *builder, Method *method);
/* Parses the method in place of the call. */
void parse_inlined(Builder *builder, const Body *body, const Invocation *call);
/* Sends a path, whose registers are that frame's, to one of a frame's blocks. */
void jump(const Builder *builder, Activation *activation, Path path, uint32_t block);
/* The same for the current path, which ends. */
void jump_to_block(Builder *builder, uint32_t block);
/* Whether a constructor of the class is among the frames. */
bool is_constructing(const Builder *builder, const Class *class);

/* Each of these builds the current instruction. */

void build_instruction(Builder *builder); /* instructions.c */
void build_arithmetic(Builder *builder);  /* arithmetic.c */
void build_if(Builder *builder);          /* branches.c */
void build_switch(Builder *builder);
void build_field_access(Builder *builder);   /* fields.c */
void build_element_access(Builder *builder); /* arrays.c */
void build_new_array(Builder *builder, Class *class);
void build_filled_new_array(Builder *builder, Class *class);
void build_fill_array_data(Builder *builder);
void build_new_instance(Builder *builder, Class *class); /* classes.c */
void build_check_cast(Builder *builder, Class *class);   /* type_tests.c; for these two, NULL is an unresolved class */
void build_instance_of(Builder *builder, Class *class);
void build_invoke(Builder *builder);         /* calls.c */
void build_dynamic_invoke(Builder *builder); /* dynamic_calls.c */

/* Types (classes.c, type_tests.c) */

/* Initialises the class as far as making an instance or calling a static method needs. */
void emit_ready_to_run(Builder *builder, Class *class);
/* For a reference that is null or an instance of the class. */
Facts facts_of_class(Class *class);
/* The classes that the current instruction has seen, less those that the object's facts rule out. It is empty if the
 * profile is not mature. */
TypeProfile find_type_profile(const Builder *builder, const Node *object);
/* Checks that the object is null or of the one class that the current instruction has seen, if it has seen just one. */
Node *speculate_on_class(Builder *builder, Node *object);

/* Exceptions (exceptions.c). A check throws what the interpreter would, and returns the checked value. */

Node *emit_null_check(Builder *builder, Node *object);
Node *emit_bounds_check(Builder *builder, Node *index, Node *length);
Node *emit_divisor_check(Builder *builder, Node *divisor);
Node *emit_cast_check(Builder *builder, Node *object, Class *class, bool is_exact);
/* Ends the path. `exception` is not null. */
void emit_throw(Builder *builder, Node *exception);
/* Emits a call, and sends what it throws to the handlers that are compiled. */
Node *emit_catching(Builder *builder, Node *call);

/* Calls (calls.c, inlining.c, intrinsics.c) */

/* The current invoke's arguments, with room for one more. The receiver, if there is one, is checked. */
Invocation read_arguments(Builder *builder, const char *shorty, bool has_receiver);
/* Runs that very method: as an intrinsic, inlined, or by a call. */
void invoke_directly(Builder *builder, const Invocation *call);
/* Runs the receiver's implementation. `named` is a class or an interface that has the method. */
void invoke_virtually(Builder *builder, const Invocation *call, Class *named);
/* `target` is a Method as metadata. */
void emit_indirect_call(Builder *builder, Node *target, const Invocation *call, IrType type);
/* The body to parse in place of a call that is made this often, or NULL. */
const Body *choose_inlining(Builder *builder, const Invocation *call, float frequency);
const Intrinsic *intrinsic_find(const Method *method);

/* constants.c */

/* Whether the field keeps the value that its class's initialiser or its object's constructor gave it. */
bool field_is_constant(const Compilation *compilation, Field *field);
