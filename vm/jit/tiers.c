/* Everything here happens at a sample or a failure, so running code tests no threshold.
 *
 *   an entry:  COLD -> PROFILED -> QUEUED -> COMPILING -> COMPILED -> COLD again, when its code is retired
 *   a loop:    COLD ------------> QUEUED ...              its frame is counted for as long as it stays there */
#include "jit/tiers.h"

#include "base/memory.h"
#include "jit/compile.h"
#include "jit/queue.h"
#include "runtime/loader.h"

enum {
    DEFAULT_THRESHOLD = 8192,
    EAGER_THRESHOLD = 128,
    THRESHOLD_LIMIT = 1 << 28,
    PERIOD_LIMIT = 512, /* in the interpreter's events */

    /* How many times hotter a method must be for its ahead-of-time code to be replaced. The JDK's was compiled for no
     * app in particular, while the app's own lacks only what this run knows. */
    BOOT_CODE_FACTOR = 8,
    APP_CODE_FACTOR = 512,
    ZYGOTE_CODE_FACTOR = 4,

    REAL_WORK_SAMPLES = 4,
    THREAD_WORTH_SAMPLES = 1024, /* a run of a few milliseconds would only pay for starting it */
    /* A zygote has compiled what a launch of the usual length uses, and each child would only repeat what it left. */
    UNSAMPLED_CHILD_PERIODS = 16384,
    BACK_OFF_LIMIT = 12,
    PRUNED_COMPILATIONS = 5, /* of one target */
};

static struct {
    uint32_t period_ticks;
    uint32_t warm_samples, hot_samples; /* for profiling, and after that for compiling */
    uint32_t tolerated_failures;
    uint64_t first_compilation, last_compilation;
} limits;

static uint32_t sample_clock;
static bool will_fork, is_paused;

/* Targets */

static Target *find_target(const Profile *profile, uint32_t osr_pc_units) {
    Target *target = __atomic_load_n(&profile->targets, __ATOMIC_ACQUIRE);
    while (target && target->osr_pc_units != osr_pc_units) target = __atomic_load_n(&target->next, __ATOMIC_ACQUIRE);
    return target;
}

/* The entry's is made first. */
static Target *target_of(Profile *profile, uint32_t osr_pc_units) {
    Target *target = find_target(profile, osr_pc_units);
    if (target) return target;
    RUNTIME_LOCK_SCOPE();
    Target **link = &profile->targets;
    while (*link && (*link)->osr_pc_units != osr_pc_units) link = &(*link)->next;
    if (*link) return *link;
    target = memory_allocate(1, sizeof *target);
    *target = (Target){.profile = profile, .osr_pc_units = osr_pc_units};
    __atomic_store_n(link, target, __ATOMIC_RELEASE);
    return target;
}

static void free_targets(Profile *profile) {
    for (Target *target = profile->targets, *next; target; target = next) {
        next = target->next;
        if (target->state == TARGET_QUEUED) queue_remove(target);
        free(target);
    }
}

static void set_state(Target *target, TargetState state) {
    target->state = state;
    target->sample_count = 0;
}

/* Each compilation that did not last makes the next wait for twice as much. The first often meets only the end of a
 * loop.
 */
static uint32_t backed_off(const Target *target, uint32_t amount) {
    uint32_t shift = MIN(MAX(target->compilation_count, 1) - 1, BACK_OFF_LIMIT);
    return (uint32_t)MIN((uint64_t)amount << shift, THRESHOLD_LIMIT);
}

/* Compiling */

static bool is_wanted(void) {
    static uint64_t last_number;
    uint64_t number = __atomic_add_fetch(&last_number, 1, __ATOMIC_RELAXED);
    return !limits.last_compilation || (number >= limits.first_compilation && number <= limits.last_compilation);
}

static void compile_target(Thread *self, Target *target, bool has_own_stack) {
    Method *method = target->profile->method;
    CompileRequest request = {.method = method,
                              .osr_pc_units = target->osr_pc_units,
                              .keeps_unseen_branches = will_fork || target->compilation_count >= PRUNED_COMPILATIONS};
    Code *code = NULL;
    CodeOutcome outcome = CODE_REFUSED;
    if (is_wanted()) outcome = (has_own_stack ? jit_compile_here : jit_compile)(self, request, &code);

    RUNTIME_LOCK_SCOPE();
    if (target->compilation_count < UINT8_MAX) target->compilation_count++;
    target->failure_count = 0;
    target->code = outcome == CODE_INSTALLED ? code : NULL;
    set_state(target, outcome == CODE_INSTALLED  ? TARGET_COMPILED
                      : outcome == CODE_IS_STALE ? TARGET_COLD
                                                 : TARGET_REFUSED);
    /* Counting would only slow down what stays in the interpreter. */
    if (outcome == CODE_REFUSED) method_set_profiled_locked(method, false);
    if (target->osr_pc_units != NO_OSR_PC) return;
    /* From now on a loop is worth its own code only if a frame lingers in it. */
    for (Target *loop = target->next; loop; loop = loop->next) loop->sample_count = 0;
}

static void serve_queue(Thread *self) {
    if (queue_options.is_in_foreground || sample_clock >= THREAD_WORTH_SAMPLES) queue_serve(self);
}

static void enqueue(Thread *self, Target *target, TargetState expected) {
    runtime_lock();
    if (target->state == expected) {
        set_state(target, TARGET_QUEUED);
        queue_add(target);
        Method *method = target->profile->method;
        if (target->osr_pc_units == NO_OSR_PC && method->ahead_of_time_code) method_set_profiled_locked(method, false);
    }
    runtime_unlock();
    serve_queue(self);
}

/* Samples */

static void start_profiling(Target *entry) {
    Profile *profile = profile_with_cells(entry->profile->method);
    RUNTIME_LOCK_SCOPE();
    if (entry->state != TARGET_COLD) return;
    set_state(entry, TARGET_PROFILED);
    if (entry->compilation_count) profile_want(profile, backed_off(entry, profiles.mature_experience));
    method_set_profiled_locked(profile->method, true);
}

static uint32_t samples_until_warm(const Target *entry) {
    const Method *method = entry->profile->method;
    if (!method->ahead_of_time_code || entry->compilation_count) return limits.warm_samples;
    if (will_fork) return limits.warm_samples * ZYGOTE_CODE_FACTOR;
    return limits.warm_samples *
           (code_is_in_boot_layer(method->ahead_of_time_code) ? BOOT_CODE_FACTOR : APP_CODE_FACTOR);
}

/* A method that waits in the queue goes on being counted, until there is little more to learn. */
static void stop_profiling_in_time(const Target *entry) {
    Method *method = entry->profile->method;
    if (method->kind != METHOD_IS_PROFILED || entry->sample_count < 2 * limits.hot_samples) return;
    RUNTIME_LOCK_SCOPE();
    method_set_profiled_locked(method, false);
}

static void advance_entry(Thread *self, Target *entry) {
    const Profile *profile = entry->profile;
    switch (entry->state) {
    case TARGET_COLD:
        if (entry->sample_count >= samples_until_warm(entry)) start_profiling(entry);
        break;
    case TARGET_PROFILED:
        if (entry->sample_count >= backed_off(entry, limits.hot_samples) && profile->entry_count &&
            (!profile_wants_more(profile) || profile->method->kind != METHOD_IS_PROFILED)) {
            enqueue(self, entry, TARGET_PROFILED);
        }
        break;
    case TARGET_QUEUED:
        stop_profiling_in_time(entry);
        serve_queue(self);
        break;
    default: break;
    }
}

static void count_sample(Target *target) {
    target->sample_count++;
    queue_add_heat(target, sample_clock);
}

/* Returns the method's entry, or NULL while the method is not even warm. */
static Target *take_sample(Thread *self, Method *method) {
    uint32_t clock = ++sample_clock;
    /* A fixed period could keep in step with a loop, and always fall on the same part of it. */
    self->ticks = (int32_t)(limits.period_ticks / 2 + hash_word((uint64_t)clock * clock) % limits.period_ticks);
    if (clock < REAL_WORK_SAMPLES || is_paused) return NULL;
    profile_note_real_work();
    Profile *profile = profile_of(method);
    if (++profile->sample_count < limits.warm_samples && !profile->targets) return NULL;
    if (!method->ahead_of_time_code) profile->is_novel = true;
    Target *entry = target_of(profile, NO_OSR_PC);
    if (!entry->sample_count && entry->state == TARGET_COLD) entry->sample_count = limits.warm_samples - 1;
    count_sample(entry);
    advance_entry(self, entry);
    return entry;
}

static void on_entry_tick(Thread *self, Method *method) {
    take_sample(self, method);
}

/* Whether frames stay in the method for so long that code at its entry would not reach them. */
static bool frames_linger(const Target *entry) {
    return entry->state == TARGET_COMPILED || entry->state == TARGET_REFUSED || !entry->profile->entry_count ||
           profile_has_long_loops(entry->profile);
}

static const Code *on_branch_tick(Thread *self, Method *method, uint32_t header_pc_units) {
    Target *entry = take_sample(self, method);
    if (!entry || header_pc_units == NO_OSR_PC) return NULL;
    Profile *profile = entry->profile;
    Target *loop = target_of(profile, header_pc_units);
    count_sample(loop);
    if (loop->state == TARGET_COLD && loop->sample_count >= limits.warm_samples) {
        /* The frame may have come here uncounted, and must be counted until the next sample. */
        profile_want(profile_with_cells(method), limits.period_ticks / INTERPRETED_EVENT_TICKS);
        bool is_hot = loop->sample_count >= limits.warm_samples + backed_off(loop, limits.hot_samples);
        if (is_hot && frames_linger(entry) && profile_is_mature(method)) enqueue(self, loop, TARGET_COLD);
    } else if (loop->state == TARGET_QUEUED) {
        /* It is as urgent as the whole method, of which it gets only some samples. */
        loop->heat = MAX(loop->heat, entry->heat + 1);
        serve_queue(self);
    }
    return __atomic_load_n(&loop->code, __ATOMIC_ACQUIRE);
}

static bool on_loop_tick(Thread *self, const Code *code, Method *method, uint32_t pc_units) {
    const Target *entry = take_sample(self, code_method(code));
    if (!entry) return false;
    const Profile *profile = profile_find(method);
    const Target *loop = profile ? find_target(profile, pc_units) : NULL;
    if (loop && loop->state == TARGET_REFUSED) return false;
    /* New calls no longer run this code, and this frame has outlasted the change. */
    bool is_replaced = entry->state == TARGET_PROFILED || entry->state == TARGET_COMPILED;
    return is_replaced && entry->sample_count >= limits.hot_samples;
}

/* Failures */

/* A failure costs a few microseconds and a compilation a few milliseconds. So code stays until it has failed many
 * times, by when the profile holds all that it lacked. */
static void on_failure(Thread *self, const Code *code, Method *method, uint32_t pc_units, Failure failure) {
    (void)self;
    jit_report_failure(method, pc_units, failure);
    Profile *profile = profile_of(code_method(code));
    Target *entry = target_of(profile, NO_OSR_PC);
    bool is_ahead_of_time = code_is_ahead_of_time(code);
    Target *target = is_ahead_of_time ? entry : find_target(profile, code_osr_pc_units(code));
    if (!target || (!is_ahead_of_time && target->code != code)) return;
    if (is_ahead_of_time && failure != FAILURE_NONE) profile_note_lesson(code, method, failure);
    /* Another compilation is unlikely to avoid one that teaches nothing. */
    uint32_t tolerated = limits.tolerated_failures;
    if (failure == FAILURE_NONE) tolerated = backed_off(target, 64 * tolerated);
    if (++target->failure_count >= tolerated) code_retire(code);
}

static void on_retired(const Code *code) {
    if (code_is_ahead_of_time(code)) jit_report_loss(code_method(code));
    const Profile *profile = profile_find(code_method(code));
    Target *target = profile ? find_target(profile, code_osr_pc_units(code)) : NULL;
    if (!target || target->code != code) return;
    target->code = NULL;
    set_state(target, TARGET_COLD);
    if (target->osr_pc_units == NO_OSR_PC) method_set_profiled_locked(profile->method, false);
}

void tiers_start(Thread *self, TierOptions options) {
    uint32_t usual = options.is_eager ? EAGER_THRESHOLD : DEFAULT_THRESHOLD;
    uint32_t threshold = options.threshold ? (uint32_t)MIN(options.threshold, THRESHOLD_LIMIT) : usual;
    uint32_t period = MIN(MAX(threshold / 16, 1), PERIOD_LIMIT), samples = threshold / period;
    limits.period_ticks = period * INTERPRETED_EVENT_TICKS;
    limits.warm_samples = MAX(samples / 4, 1);
    limits.hot_samples = MAX(samples - samples / 4, 1);
    limits.tolerated_failures = MIN(threshold / 256 + 2, 32);
    limits.first_compilation = options.first_compilation;
    limits.last_compilation = options.last_compilation;
    profiles.mature_experience = MIN(profiles.mature_experience, threshold / 4);
    profiles.on_free = free_targets;
    queue_options =
        (QueueOptions){compile_target, options.compiles_in_foreground || options.is_eager, options.will_fork};
    will_fork = options.will_fork;
    code_hooks = (CodeHooks){.on_entry_tick = on_entry_tick,
                             .on_loop_tick = on_loop_tick,
                             .on_branch_tick = on_branch_tick,
                             .on_failure = on_failure,
                             .on_retired = on_retired};
    self->ticks = (int32_t)(limits.period_ticks * REAL_WORK_SAMPLES);
}

/* A method that was left to be profiled, or whose code was retired, would be interpreted in every child. */
static void settle_entry(Target *entry) {
    Method *method = entry->profile->method;
    bool is_between = entry->state == TARGET_PROFILED || (entry->state == TARGET_COLD && entry->compilation_count);
    if (is_between && entry->profile->entry_count) {
        set_state(entry, TARGET_QUEUED);
        queue_add(entry);
    } else if (is_between || entry->state == TARGET_COLD) {
        set_state(entry, TARGET_COLD);
        method_set_profiled_locked(method, false);
    }
}

void tiers_prepare_fork(Thread *self) {
    if (!will_fork) return;
    is_paused = true;
    runtime_lock();
    PROFILES_FOR_EACH (profile) {
        Target *entry = find_target(profile, NO_OSR_PC);
        if (entry) settle_entry(entry);
    }
    runtime_unlock();
    queue_drain(self);
}

void tiers_after_fork(Thread *self) {
    if (!will_fork) return;
    will_fork = is_paused = queue_options.is_unsparing = false;
    self->ticks = (int32_t)MIN((uint64_t)limits.period_ticks * UNSAMPLED_CHILD_PERIODS, INT32_MAX);
}
