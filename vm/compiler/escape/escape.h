/* What the parts of escape analysis share. escape.c says how it works. */
#pragma once

#include "compiler/passes.h"

/* A field or an element. */
typedef struct {
    uint32_t offset_bytes;
    Location location;
    Access access;
} Slot;

typedef struct {
    IrOp op; /* what allocates it */
    Class *class;
    int32_t length;
    uint32_t slot_count;
    const Slot *slots;
    const uint16_t *handler; /* the instruction that would catch its OutOfMemoryError, or NULL */
} Shape;

/* An object that may stay virtual: that of an allocation, or of a phi whose inputs are merged slot by slot. */
typedef struct {
    Node *birth;
    Node *token; /* the VIRTUAL that stands for it in slots and frame states */
    Shape shape;
    bool is_pinned;       /* it is real from its birth on */
    float real_frequency; /* how often this walk has made it real */
    uint32_t mark;
} Candidate;

typedef VECTOR(Candidate *) CandidateList;

/* An object as it is at some point. Versions never change: a list of them, newest first, describes all objects. */
typedef struct Version Version;
struct Version {
    Candidate *object;
    const Version *older;
    Node *real; /* NULL while it is virtual */
    uint32_t lock_count;
    Node **values; /* by slot: a real value or a token */
};

/* What is known at a point of the walk. */
typedef struct {
    const Version *versions;
    Node *anchor;    /* the nearest dominating node from whose state execution can start again */
    bool can_repeat; /* nothing visible has been done since the anchor */
    const Version *versions_at_anchor;
} Path;

typedef enum {
    EDIT_INSERT,  /* `node` before `other` */
    EDIT_PHI,     /* `node` into `block` */
    EDIT_INPUT,   /* `other` becomes input `position` of `node` */
    EDIT_REPLACE, /* `node` by `other`, or with NULL just remove it */
    EDIT_LOAD,    /* the load `node` gives the stored value `other` */
    EDIT_STATE,   /* `node` gets `state`, with objects as in `versions` */
} EditKind;

typedef struct {
    EditKind kind;
    uint32_t position;
    Node *node;
    union {
        Node *other;
        BasicBlock *block;
        FrameState *state;
    };
    const Version *versions;
} Edit;

typedef struct LoopEntry LoopEntry;

typedef struct {
    Graph *graph;
    Arena *arena;
    uint32_t node_count; /* when the pass began. The tables by node id are this long */

    /* Lessons, which last from walk to walk */
    Candidate **candidates; /* by the id of the birth */
    CandidateList all;
    CandidateList *forced; /* by node id: the objects to make real just before it */
    bool pins_on_conflict;
    bool has_nested_merge; /* an object was made real for the phi of a slot */

    /* From escape_find_liveness */
    NodeList references; /* the nodes that might be aliases */
    uint64_t *live_sets;

    /* One walk */
    Candidate **aliases; /* by node id: the object that the node names. Such a node is removed */
    Node **loaded;       /* by node id: what a load from a virtual object gives */
    Path *exits;         /* by block order */
    LoopEntry **loops;   /* by the header's order */
    VECTOR(Edit) edits;
    bool has_conflict; /* the edits are worthless, but a lesson was learnt */
    uint32_t last_mark;
} Escape;

static inline void escape_edit(Escape *escape, Edit edit) {
    VECTOR_PUSH_IN(escape->arena, &escape->edits, edit);
}

static inline Candidate *escape_alias(const Escape *escape, const Node *node) {
    return node && node->id < escape->node_count ? escape->aliases[node->id] : NULL;
}

/* The object that a slot's value names, or NULL. */
static inline Candidate *escape_token_object(const Escape *escape, const Node *value) {
    return value->op == IR_VIRTUAL ? escape->candidates[value->index] : NULL;
}

static inline const Version *version_find(const Version *versions, const Candidate *object) {
    while (versions && versions->object != object) versions = versions->older;
    return versions;
}

/* escape.c: folds what a change has brought into plain sight. */
void escape_tidy(Graph *graph);

/* objects.c */

/* A box's slots are the inputs of its BOX. */
enum { BOX_CACHE_SLOT, BOX_NUMBER_SLOT, BOX_SLOT_COUNT };

static inline bool node_makes_object(const Node *node) {
    return node_is_allocation(node) || node->op == IR_BOX;
}

/* False if the node's object cannot be virtual. `length` is the constant that it has for a length, or NULL. */
bool shape_of_allocation(Arena *arena, const Node *node, const Node *length, Shape *shape);
Candidate *escape_candidate(Escape *escape, Node *birth);
/* Adds a version to the path, with its own copy of the values. The caller may change it until the path is copied. */
Version *path_update(Escape *escape, Path *path, Version version);
/* Makes the object real before `successor` unless it is so already, with all that it reaches. Returns its value. */
Node *escape_materialize(Escape *escape, Path *path, Candidate *object, Node *successor);
/* These two are lessons for the next walk. */
void escape_pin(Escape *escape, Candidate *object);
void escape_force(Escape *escape, Candidate *object, const Node *successor);

/* liveness.c */

void escape_find_liveness(Escape *escape);
/* Adds the objects of the aliases that are live into the block, other than its phis. */
void escape_list_live_objects(const Escape *escape, const BasicBlock *block, CandidateList *objects);

/* nodes.c */

void escape_visit_node(Escape *escape, Path *path, Node *node);

/* merges.c */

/* For a block with several predecessors. */
Path escape_merge(Escape *escape, BasicBlock *block);
/* Once the latch has been walked. */
void escape_close_loop(Escape *escape, const Loop *loop);
