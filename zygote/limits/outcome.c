#include "zygote/limits/outcome.h"

enum { SIGNALLED_STATUS = 128 };

static const char *describe_passed(const Outcome *outcome, const Meter *meter, Arena *arena) {
    Limit limit = meter->reading.passed;
    const char *option = limit_option(limit), *amount = limit_format(limit, meter->plan.limits.amounts[limit], arena);
    if (!meter->plan.given->is_set[limit]) {
        return arena_format(arena, "the app passed the default cap of %s; %s sets another", amount, option);
    }
    bool is_heap = limit == LIMIT_MEMORY && outcome->has_exhausted_heap;
    return arena_format(arena, "the app %s %s %s", is_heap ? "ran out of memory under" : "passed", option, amount);
}

static Verdict judge_own_end(const Outcome *outcome, bool is_measured) {
    /* With no --memory-limit the app went on, as it would under `java`, and its status is its own. */
    if (outcome->has_exhausted_heap) return VERDICT_MEMORY_LIMIT;
    if (outcome->forwarded_signal && outcome->status == SIGNALLED_STATUS + outcome->forwarded_signal)
        return VERDICT_CANCELLED;
    if (outcome->signal) return VERDICT_SIGNAL;
    if (outcome->status == EXIT_SUCCESS) return VERDICT_OK;
    if (outcome->status == EXIT_ROE_FAILED && is_measured && !outcome->has_started) return VERDICT_ERROR;
    return outcome->has_thrown ? VERDICT_EXCEPTION : VERDICT_EXIT;
}

const char *outcome_judge(const Outcome *outcome, const Meter *meter, Arena *arena, RunResult *result) {
    const Reading *reading = &meter->reading;
    *result = (RunResult){.verdict = judge_own_end(outcome, meter->plan.is_measured),
                          .exit_code = (uint32_t)outcome->status,
                          .peak_threads = reading->peak_threads,
                          .cpu_us = reading->cpu_us,
                          .wall_us = reading->wall_us,
                          .peak_memory_bytes = reading->peak_memory_bytes,
                          .peak_disk_bytes = reading->peak_disk_bytes};
    if (reading->passed != LIMIT_COUNT) {
        result->verdict = limit_verdict(reading->passed);
        result->exit_code = EXIT_LIMIT_PASSED;
        return describe_passed(outcome, meter, arena);
    }
    if (outcome->is_cancelled) {
        result->verdict = VERDICT_CANCELLED;
        result->exit_code = (uint32_t)(SIGNALLED_STATUS + outcome->forwarded_signal);
    } else if (outcome->output_failure) {
        result->verdict = VERDICT_ERROR;
        result->exit_code = EXIT_ROE_FAILED;
        return arena_format(arena, "cannot write the app's output: %s", strerror(outcome->output_failure));
    } else if (result->verdict == VERDICT_SIGNAL) {
        result->signal = (uint32_t)outcome->signal;
    }
    return NULL;
}
