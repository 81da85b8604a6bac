/* Emitting IR while a method is parsed. Instructions and intrinsics are both written with these functions.
 *
 * Nodes go to the end of the current *path*, and are folded at once, so what comes back may be a constant or an older
 * node. A path may end at any emit, as when a check is sure to fail. Emitting on an ended path is harmless and leaves
 * nothing in the graph, so callers need not ask.
 *
 * A check that fails has the interpreter do the current instruction again. So it must come before the first effect. */
#pragma once

#include "compiler/compilation.h"
#include "runtime/compiled_calls.h"

typedef struct Activation Activation;
typedef struct Memo Memo;

/* One way through the code, and what holds at its end. */
typedef struct {
    BasicBlock *block; /* which has no last node yet; NULL if the path has ended */
    Node **registers;  /* of the innermost frame, as in a FrameState. No two paths share them */
    Node *result;      /* for a move-result; a junction merges it too */
    FrameState *state; /* before the current instruction, once that has been needed */
    Memo *memos;
    float frequency; /* for each entry of the compiled method */
} Path;

/* Paths that wait to be merged. A zeroed junction is empty. */
typedef VECTOR(Path) Junction;

typedef struct {
    Graph *graph;
    Compilation *compilation;
    Arena *arena;
    Path path;
    Activation *activation; /* the innermost frame */
    uint32_t loop_depth;    /* in all frames */
    float work;             /* how many of the nodes so far run, for each entry of the compiled method */
    HashTable bodies, declared_types;
} Builder;

/* Values (emit.c) */

static inline Node *emit_int(const Builder *builder, int32_t value) {
    return graph_constant(builder->graph, IR_INT, value);
}

static inline Node *emit_long(const Builder *builder, int64_t value) {
    return graph_constant(builder->graph, IR_LONG, value);
}

static inline Node *emit_null(const Builder *builder) {
    return graph_constant(builder->graph, IR_REF, 0);
}

/* Appends a new node and folds it. If it needs a frame state and has none, it gets the one before the instruction. */
Node *emit(Builder *builder, Node *node);
#define EMIT(builder, op, type, ...) emit(builder, NODE_NEW((builder)->graph, op, type, __VA_ARGS__))
Node *emit_select(Builder *builder, Node *a, Condition condition, Node *b, Node *then, Node *otherwise);
/* An int as it would come back from a field or an element. Any other value is as it was. */
Node *emit_narrow(Builder *builder, Node *value, Access access);
/* The value with facts that hold on this path. */
Node *emit_refine(Builder *builder, Node *value, Facts facts);
/* The same, but whatever uses the result stays below here even if the facts are nothing new. */
Node *emit_pinned(Builder *builder, Node *value, Facts facts);
/* The object in a slot of metadata that is never emptied: as a constant if the code can name it, or else loaded. */
Node *emit_root(Builder *builder, const Ref *slot);
/* The object that a node is sure to be, or NULL. */
Object *node_constant_object(Node *node);

/* Checks (emit.c). Each returns the checked value, which is what a guarded node must take as its input. */

/* Whether the current instruction has failed in this way, so that it should not be speculated on again. */
bool builder_has_failed(const Builder *builder, Failure failure);
Node *emit_check(Builder *builder, Node *a, Condition condition, Node *b, Failure failure);
/* Null passes. */
Node *emit_check_type(Builder *builder, Node *object, Class *class, bool is_exact, Failure failure);
/* Ends the path. */
void emit_deoptimize(Builder *builder, Failure failure);

/* Memory (emit.c) */

/* `index` may be NULL. */
Node *emit_load(Builder *builder, Access access, Node *base, Node *index, Memory memory);
void emit_store(Builder *builder, Access access, Node *base, Node *index, Memory memory, Node *value);
/* A field of a C record, such as a Class, that does not change. */
Node *emit_load_immutable(Builder *builder, Access access, Node *base, size_t offset_bytes);
/* `arguments` are references, metadata or numbers. The instruction is done again if the frame is deoptimised. */
Node *emit_slow_call(Builder *builder, SlowCall call, IrType type, uint32_t count, Node *const *arguments);
/* References are passed as pointers, and are not null. It reads `location`, and with `writes` writes it too. */
Node *emit_leaf_call(Builder *builder, LeafCall call, IrType type, Location location, bool writes, uint32_t count,
                     Node *const *arguments);

/* Objects (fields.c, arrays.c, classes.c). No object is null, and an index has been checked. */

/* `holder` is the object, or for a static field the mirror that emit_initialized gave. */
Node *emit_load_field(Builder *builder, Node *holder, Field *field);
void emit_store_field(Builder *builder, Node *holder, Field *field, Node *value);
Node *emit_array_length(Builder *builder, Node *array);
Memory memory_of_elements(Access access);
Node *emit_load_element(Builder *builder, Access access, Node *array, Node *index);
/* It makes no check of the value's class. */
void emit_store_element(Builder *builder, Access access, Node *array, Node *index, Node *value);
/* `length` is not negative. */
Node *emit_new_array(Builder *builder, Class *class, Node *length);
/* The class is not abstract. It is initialised first. */
Node *emit_new(Builder *builder, Class *class);
/* The class's mirror, once the class is initialised. */
Node *emit_initialized(Builder *builder, Class *class);
/* These two give a Class, as metadata. */
Node *emit_class_of(Builder *builder, Node *object);
Node *emit_class_of_mirror(Builder *builder, Node *mirror);
Node *emit_mirror(Builder *builder, Node *class);
/* 0 for null. */
Node *emit_instance_of(Builder *builder, Node *object, Class *class, bool is_exact);
/* What holds for a reference that `referrer` declares with this descriptor. */
Facts builder_declared_facts(Builder *builder, const Class *referrer, const char *descriptor);

/* Paths (paths.c) */

/* Returns the path on which the condition holds, and goes on along the other. `share` is how often it holds. */
Path emit_branch(Builder *builder, Node *a, Condition condition, Node *b, float share);
/* Moves the current path into the junction, which leaves it ended. */
void junction_add(Builder *builder, Junction *junction);
void junction_add_path(const Builder *builder, Junction *junction, Path path);
/* Merges the junction's paths, and the current one if it has not ended, into the current path. Returns its result. */
Node *junction_enter(Builder *builder, Junction *junction);

/* Calls (calls.c) */

typedef struct {
    Method *method;
    Node **arguments; /* one for each, the receiver first. That is not null */
    uint32_t count;
} Invocation;

/* An ordinary call, which completes the current instruction: nothing that may deoptimise can follow it. It is how an
 * intrinsic leaves a rare case to the method. The result is the path's. */
void emit_call(Builder *builder, const Invocation *call);

/* Intrinsics (intrinsics.c) */

/* Emits what the method does, leaves any result in the path, and returns true. Or it returns false, with no effect
 * emitted, and the method is inlined or called. Its checks use FAILURE_INTRINSIC, and once builder_has_failed says so
 * it must do without them. `variant` is its row's. */
typedef bool IntrinsicFunction(Builder *builder, const Invocation *call, int variant);

typedef struct {
    const char *class_name; /* "java/lang/Object" */
    const char *name;
    const char *descriptor; /* NULL for every method of that name */
    IntrinsicFunction *function;
    int variant;
} Intrinsic;

/* Begins an IntrinsicFunction, which need not use its parameters. */
#define INTRINSIC(name)                                                                                        \
    static bool name(__attribute__((unused)) Builder *builder, __attribute__((unused)) const Invocation *call, \
                     __attribute__((unused)) int variant)

/* For an intrinsic's last line. */
static inline bool intrinsic_yield(Builder *builder, Node *result) {
    builder->path.result = result;
    return true;
}

/* The tables, each ending in a zeroed row. intrinsics.c lists them too. */
extern const Intrinsic core_intrinsics[], number_intrinsics[], text_intrinsics[], object_intrinsics[],
    unsafe_intrinsics[];
