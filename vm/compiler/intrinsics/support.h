/* What the intrinsics that are only a matter of speed have in common. */
#pragma once

#include "compiler/build/builder.h"

#define RARE 0.001F

/* An intrinsic that makes checks gives way to the method once one of them has failed. */
static inline bool may_speculate(const Builder *builder) {
    return !builder_has_failed(builder, FAILURE_INTRINSIC);
}

static inline Node *require(Builder *builder, Node *a, Condition condition, Node *b) {
    return emit_check(builder, a, condition, b, FAILURE_INTRINSIC);
}

static inline Node *require_object(Builder *builder, Node *object) {
    return require(builder, object, IF_NOT_EQUAL, emit_null(builder));
}

static inline Node *require_natural(Builder *builder, Node *number) {
    return require(builder, number, IF_AT_LEAST, emit_int(builder, 0));
}

/* That `count` units from `start` lie within `length`. `count` is not negative. */
static inline void require_range(Builder *builder, Node *start, Node *count, Node *length) {
    start = require_natural(builder, start);
    require(builder, count, IF_AT_MOST, EMIT(builder, IR_SUBTRACT, IR_INT, length, start));
}

static inline Node *emit_truth(Builder *builder, Node *a, Condition condition, Node *b) {
    return emit_select(builder, a, condition, b, emit_int(builder, 1), emit_int(builder, 0));
}

/* Where the condition holds, the intrinsic ends with `result`. */
static inline void yield_if(Builder *builder, Junction *done, Node *a, Condition condition, Node *b, float share,
                            Node *result) {
    builder->path.result = result;
    junction_add_path(builder, done, emit_branch(builder, a, condition, b, share));
}

/* Ends the intrinsic, with an ordinary call on the paths in `slow`. The current path has its result. */
static inline bool call_on_slow_paths(Builder *builder, const Invocation *call, Junction *slow) {
    Junction done = {0};
    junction_add(builder, &done);
    junction_enter(builder, slow);
    emit_call(builder, call);
    return intrinsic_yield(builder, junction_enter(builder, &done));
}

/* Where the elements lie of what is known to be an array, or else LOCATION_ANY. */
static inline Location location_of_elements(const Node *array) {
    const Class *component = array->facts.class ? array->facts.class->component : NULL;
    return component ? LOCATION_ELEMENTS + access_of(*component->descriptor) : LOCATION_ANY;
}

#define LEAF(builder, name, type, location, writes, ...)                                                    \
    emit_leaf_call(builder, name, type, location, writes, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), \
                   (Node *[]){__VA_ARGS__})
