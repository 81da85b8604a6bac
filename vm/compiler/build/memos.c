/* What a path knows of memory: the fields that it has stored in new objects, and the classes that it has initialised.
 * Later passes forward loads in general. This much is done while parsing because inlining depends on it: a lambda's
 * captured values, or an iterator's list, say which methods the calls on them run.
 *
 * Memos are a list, newest first, whose tail is shared with the paths that forked earlier. */
#include "compiler/build/internal.h"

enum { SEARCH_LIMIT = 96 };

typedef enum {
    MEMO_STORE,
    MEMO_INITIALIZED,
    MEMO_UNSEEN_STORES, /* to any field that is not final */
    MEMO_UNSEEN_CODE,   /* which may even set a final field, by reflection */
} MemoKind;

struct Memo {
    Memo *next;
    uint32_t length;
    MemoKind kind;
    const void *subject; /* a Field or a Class */
    Node *holder, *value;
};

static Memo *push(const Builder *builder, Memo *next, Memo memo) {
    memo.next = next;
    memo.length = next ? next->length + 1 : 1;
    return arena_copy(builder->arena, &memo, sizeof memo);
}

static Memo *push_gap(const Builder *builder, Memo *next, MemoKind kind) {
    return !next || next->kind >= kind ? next : push(builder, next, (Memo){.kind = kind});
}

void memos_forget(Builder *builder) {
    builder->path.memos = push_gap(builder, builder->path.memos, MEMO_UNSEEN_CODE);
}

/* The last gap that the field's value survives. */
static MemoKind endurance(const Builder *builder, const Field *field) {
    const Class *class = field->class;
    if (!(field->access_flags & ACC_FINAL) || class->stores_finals_late || is_constructing(builder, class)) {
        return MEMO_INITIALIZED;
    }
    bool is_trusted = field->access_flags & ACC_SYNTHETIC || field_is_constant(builder->compilation, (Field *)field);
    return is_trusted ? MEMO_UNSEEN_CODE : MEMO_UNSEEN_STORES;
}

static Memo *find_store(const Builder *builder, const Node *holder, const Field *field, MemoKind endured) {
    Memo *memo = builder->path.memos;
    for (int i = 0; memo && i < SEARCH_LIMIT && memo->kind <= endured; memo = memo->next, i++) {
        if (memo->subject != field) continue;
        if (memo->holder == holder) return memo;
        if (memo->holder->op != IR_NEW) break; /* it may be the same object */
    }
    return NULL;
}

static void note_store(Builder *builder, Node *store) {
    Node *holder = node_origin(node_input(store, 0));
    const Field *field = metadata_at(store->memory.location);
    if (holder->op != IR_NEW && !builder->path.memos) return;
    /* A final field that is stored twice must not seem to keep its first value when this path is merged. */
    Memo *earlier = field->access_flags & ACC_FINAL ? find_store(builder, holder, field, MEMO_UNSEEN_CODE) : NULL;
    if (earlier) earlier->value = NULL;
    builder->path.memos = push(builder, builder->path.memos,
                               (Memo){.kind = MEMO_STORE, .subject = field, .holder = holder, node_input(store, 2)});
}

void memos_note(Builder *builder, Node *node) {
    Location written = node_written_location(node);
    if (written == LOCATION_ANY || node->flags & NODE_IS_VOLATILE || (written < 0 && node->op != IR_STORE)) {
        memos_forget(builder);
    } else if (written < 0) {
        note_store(builder, node);
    }
}

Node *memos_find_field(const Builder *builder, Node *holder, const Field *field) {
    holder = node_origin(holder);
    Memo *memo = holder->op == IR_NEW ? find_store(builder, holder, field, endurance(builder, field)) : NULL;
    return memo ? node_resolve(&memo->value) : NULL;
}

void memos_note_initialized(Builder *builder, const Class *class, Node *mirror) {
    builder->path.memos =
        push(builder, builder->path.memos, (Memo){.kind = MEMO_INITIALIZED, .subject = class, .value = mirror});
}

Node *memos_find_initialized(const Builder *builder, const Class *class) {
    Memo *memo = builder->path.memos;
    for (int i = 0; memo && i < SEARCH_LIMIT; memo = memo->next, i++) {
        if (memo->subject == class) return node_resolve(&memo->value);
    }
    return NULL;
}

Memo *memos_merge(const Builder *builder, Memo *one, Memo *other) {
    if (one == other) return one;
    MemoKind gap = MEMO_UNSEEN_STORES;
    while (one && other && one != other) {
        Memo **longer = one->length >= other->length ? &one : &other;
        gap = MAX(gap, (*longer)->kind);
        *longer = (*longer)->next;
    }
    return one == other ? push_gap(builder, one, gap) : NULL;
}
