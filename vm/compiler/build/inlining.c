/* Decides which calls are inlined. A callee's weight is its number of instructions; one is about three bytes of JVM
 * bytecode. Callees are met in the order of the code, not of their worth, so the bar rises as the graph grows: that
 * keeps room for a hot loop that comes late. */
#include "base/texts.h"
#include "compiler/build/internal.h"

enum {
    TRIVIAL_WEIGHT = 6, /* no more code than the call */
    WARM_WEIGHT = 14,
    FAVOURED_WEIGHT = 40, /* for a warm callee that a new object would otherwise escape into */
    HOT_WEIGHT = 125,
    UNITS_PER_WEIGHT = 8, /* a bound that spares the analysis of most callees that are too heavy */

    DEPTH_LIMIT = 15,
    FORCED_DEPTH_LIMIT = 100,
    RECURSION_LIMIT = 2, /* frames of one method */
    FORCED_NODE_LIMIT = 20000,
};

/* How often a site must run, for each entry of the compiled method, while the graph has fewer nodes than this. */
static const struct {
    uint32_t node_count;
    float warm, hot;
} bars[] = {{1000, 0.002F, 0.05F}, {2000, 0.02F, 0.4F}, {3500, 0.2F, 3}, {5000, 1, 30}, {8000, 10, 1000}};

/* Below this, only an accessor is inlined: a trivial callee's own calls would add up. */
static const float COLD_FREQUENCY = 0.001F;
/* A site whose method has no profile is hot only in a loop. */
static const float UNPROFILED_HOT_FREQUENCY = 3;

static bool has_bytecode(const Method *method) {
    return method->instructions && method->kind != METHOD_IS_DIRECT_NATIVE && method->kind != METHOD_IS_CONFLICT &&
           __atomic_load_n(&method->class->state, __ATOMIC_ACQUIRE) != CLASS_STATE_DEFINED;
}

/* The adapters of method handles and lambdas only pass a call on. */
static bool is_adapter(const Method *method) {
    return method->forces_inlining || method->class->is_hidden;
}

static bool is_favoured(const Method *method) {
    return method->access_flags & ACC_CONSTRUCTOR || method->class->is_hidden || text_after(method->name, "lambda$");
}

static bool is_cold(const Builder *builder, const Method *method, float frequency) {
    const Activation *caller = builder->activation;
    return frequency < COLD_FREQUENCY || caller->body->blocks[caller->block].only_throws ||
           (method->access_flags & ACC_CONSTRUCTOR && class_is_subclass(method->class, known_class(CLASS_THROWABLE)));
}

static uint32_t allowed_weight(const Builder *builder, const Method *method, float frequency) {
    for (size_t i = 0; i < COUNT_OF(bars); i++) {
        if (builder->graph->node_count >= bars[i].node_count) continue;
        /* A callee with no profile would bring all its rare paths along. */
        bool is_known = profile_is_mature(method) || profile_entry_count(method) > 0;
        if (frequency >= bars[i].hot && (is_known || frequency >= UNPROFILED_HOT_FREQUENCY)) return HOT_WEIGHT;
        if (frequency < bars[i].warm) break;
        return is_favoured(method) ? FAVOURED_WEIGHT : WARM_WEIGHT;
    }
    return TRIVIAL_WEIGHT;
}

const Body *choose_inlining(Builder *builder, Method *method, float frequency) {
    if (!has_bytecode(method) || method->forbids_inlining || builder->graph->node_count > FORCED_NODE_LIMIT)
        return NULL;
    bool wants_accessor = !method->forces_inlining && is_cold(builder, method, frequency);
    uint32_t frame_count = 0, depth = 0, recursion = 0;
    for (const Activation *activation = builder->activation; activation; activation = activation->caller) {
        frame_count++;
        depth += !is_adapter(activation->method);
        recursion += activation->method == method;
    }
    if (frame_count >= FORCED_DEPTH_LIMIT) return NULL;
    uint32_t weight = UINT16_MAX;
    if (!method->forces_inlining) {
        if (recursion >= RECURSION_LIMIT) return NULL;
        weight = wants_accessor || depth >= DEPTH_LIMIT ? TRIVIAL_WEIGHT : allowed_weight(builder, method, frequency);
    }
    if (method_code(method)->insns_size > weight * UNITS_PER_WEIGHT) return NULL;
    const Body *body = find_body(builder, method);
    return !body->refusal && body->weight <= weight && !(wants_accessor && body->makes_calls) ? body : NULL;
}
