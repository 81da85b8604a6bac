/* Decides which calls are inlined. A callee's weight is its number of instructions; one is about three bytes of JVM
 * bytecode.
 *
 * Inlining saves about the same at each call, and costs compile time by the callee's weight. So a site may take a
 * weight in proportion to its share of the work that the graph does so far. That falls as the graph grows, which keeps
 * room for a hot loop that comes late. */
#include "base/texts.h"
#include "compiler/build/internal.h"
#include "runtime/code/control.h"

enum {
    TRIVIAL_WEIGHT = 6, /* no more code than the call */
    SMALL_WEIGHT = 12,
    FAVOURED_SMALL_WEIGHT = 30,
    WEIGHT_LIMIT = 125,
    UNITS_PER_WEIGHT = 8, /* a bound that spares the analysis of most callees that are too heavy */

    WEIGHT_FOR_ALL_WORK = 16000, /* what a site would be allowed if it ran as often as all other nodes together */
    FAVOURED_FACTOR = 4,
    CALL_WORK = 30,          /* of entering and leaving the compiled method */
    HALVING_NODES = 1000,    /* a graph of this size allows half as much as an empty one */
    LARGE_CODE_BYTES = 2500, /* a callee that has compiled to more would bring its own callees along */

    DEPTH_LIMIT = 15,
    FORCED_DEPTH_LIMIT = 100,
    RECURSION_LIMIT = 2, /* frames of one method */
    NODE_LIMIT = 8000,
    FORCED_NODE_LIMIT = 20000,
};

/* Below this, only an accessor is inlined: a trivial callee's own calls would add up. */
static const float COLD_FREQUENCY = 0.001F;
/* At this, a small callee is inlined into a graph of HALVING_NODES, however much else it does. */
static const float WARM_FREQUENCY = 0.05F;
/* A callee with no profile brings all its rare paths along, which only a site in a loop is worth. */
static const float UNPROFILED_FREQUENCY = 3;

static bool has_bytecode(const Method *method) {
    return method->instructions && method->kind != METHOD_IS_DIRECT_NATIVE && method->kind != METHOD_IS_CONFLICT &&
           __atomic_load_n(&method->class->state, __ATOMIC_ACQUIRE) != CLASS_STATE_DEFINED;
}

/* The adapters of method handles and lambdas only pass a call on. */
static bool is_adapter(const Method *method) {
    return method->forces_inlining || method->class->is_hidden;
}

/* Inlining it may keep a new object from escaping, or show what a lambda's calls run. */
static bool is_favoured(const Invocation *call) {
    const Method *method = call->method;
    for (uint32_t i = 0; i < call->count; i++) {
        if (node_origin(call->arguments[i])->op == IR_NEW) return true;
    }
    return method->access_flags & ACC_CONSTRUCTOR || method->class->is_hidden || text_after(method->name, "lambda$");
}

/* Code for all apps is of thousands of methods, few of which are hot in any one app. So it goes by how often the site
 * ran in all, and stays small: whatever does become hot is compiled again. */
static uint32_t frugal_weight(const Builder *builder, float frequency) {
    static const struct {
        uint32_t node_count, weight;
        float frequency, runs;
    } frugal_bars[] = {
        {300, FAVOURED_SMALL_WEIGHT, 0.3F, 500}, {600, SMALL_WEIGHT, 0.1F, 100}, {1500, TRIVIAL_WEIGHT, 0, 10}};
    float runs = frequency * (float)profile_entry_count(builder->compilation->request.method);
    for (size_t i = 0; i < COUNT_OF(frugal_bars); i++) {
        if (builder->graph->node_count < frugal_bars[i].node_count && frequency >= frugal_bars[i].frequency &&
            runs >= frugal_bars[i].runs) {
            return frugal_bars[i].weight;
        }
    }
    return 0;
}

static bool is_cold(const Builder *builder, const Method *method, float frequency) {
    const Activation *caller = builder->activation;
    return frequency < COLD_FREQUENCY || (is_for_all_apps(builder) && !frugal_weight(builder, frequency)) ||
           caller->body->blocks[caller->block].only_throws ||
           (method->access_flags & ACC_CONSTRUCTOR && class_is_subclass(method->class, known_class(CLASS_THROWABLE)));
}

static uint32_t allowed_weight(const Builder *builder, const Invocation *call, float frequency) {
    if (is_for_all_apps(builder)) return frugal_weight(builder, frequency);
    if (builder->graph->node_count > NODE_LIMIT || builder->compilation->request.is_seldom_run) return TRIVIAL_WEIGHT;
    bool has_favour = is_favoured(call);
    const Code *code = method_current_code(call->method);
    if (!has_favour && code && code_size_bytes(code) > LARGE_CODE_BYTES) return TRIVIAL_WEIGHT;

    float size = (float)builder->graph->node_count / HALVING_NODES, crowding = size * size;
    float share = frequency / (builder->work + CALL_WORK);
    float weight = WEIGHT_FOR_ALL_WORK * share * (has_favour ? FAVOURED_FACTOR : 1) / (1 + crowding);
    float small = has_favour ? FAVOURED_SMALL_WEIGHT : SMALL_WEIGHT;
    float most = profile_entry_count(call->method) || frequency >= UNPROFILED_FREQUENCY ? WEIGHT_LIMIT : small;
    float least = frequency >= WARM_FREQUENCY * crowding ? small : TRIVIAL_WEIGHT;
    return (uint32_t)MAX(MIN(weight, most), least);
}

const Body *choose_inlining(Builder *builder, const Invocation *call, float frequency) {
    Method *method = call->method;
    if (!has_bytecode(method) || method->forbids_inlining || builder->graph->node_count > FORCED_NODE_LIMIT) {
        return NULL;
    }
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
        weight = wants_accessor || depth >= DEPTH_LIMIT ? TRIVIAL_WEIGHT : allowed_weight(builder, call, frequency);
    }
    if (method_code(method)->insns_size > weight * UNITS_PER_WEIGHT) return NULL;
    const Body *body = find_body(builder, method);
    return !body->refusal && body->weight <= weight && !(wants_accessor && body->makes_calls) ? body : NULL;
}
