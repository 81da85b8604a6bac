/* What a running app does or is sent, down to the reply that tells its end. */
#include "zygote/run/state.h"

#include "zygote/sandbox/enforced.h"

#include <stdio.h>

/* What a slow reader gets, to take the last output of an app whose time is up. */
enum { SHORTEST_DRAIN_MS = 100 };

void run_finish(void *context) {
    Run *run = context;
    Arena *arena = &run->client->arena;
    RunResult result;
    run->outcome.output_failure = run->relay.failure;
    const char *message = outcome_judge(&run->outcome, &run->meter, arena, &result);
    if (run->meter.plan.is_measured) {
        Texts mechanisms = sandbox_enforced(run->runs->setup, !run->options.allow_all, arena);
        snprintf(result.enforced, sizeof result.enforced, "%s", texts_join(&mechanisms, arena, ' '));
    }
    run_release(run);
    client_reply_with_result(run->client, &result, message);
}

void run_kill_app(void *context) {
    Run *run = context;
    meter_conclude(&run->meter);
    if (run->child) child_kill(run->child);
}

static void end_by_limit(Run *run, Limit limit) {
    meter_note_passed(&run->meter, limit);
    run_kill_app(run);
}

void run_on_overflow(void *run) {
    end_by_limit(run, LIMIT_OUTPUT);
}

/* With no relay between them, the reader would have held the app up until now. */
void run_on_drain_deadline(void *context) {
    Run *run = context;
    meter_note_passed(&run->meter, LIMIT_TIME);
    run_finish(run);
}

/* The app can write what it likes there, so the file counts as a write grant would. */
static void give_dump_file(Run *run) {
    Arena *arena = &run->client->arena;
    const char *path = heap_dump_offer_answer(&run->dump_offer, run->child, arena);
    if (path && run->options.limits.is_set[LIMIT_DISK]) VECTOR_PUSH_IN(arena, &run->meter.plan.survey.roots, path);
}

static void take_last_look(Run *run) {
    const Child *child = run->child;
    /* A temporary file that it has deleted may live on in a mapping. */
    if (child->is_bare && (!run->options.limits.is_set[LIMIT_DISK] ||
                           temporary_folder_is_unchanged(child->temporary_folder, child->assigned))) {
        meter_note_bare(&run->meter);
    }
    meter_conclude(&run->meter);
}

static void on_word(void *context, MessageKind kind, int value) {
    Run *run = context;
    switch (kind) {
    case MESSAGE_STARTED: run->outcome.has_started = true; break;
    case MESSAGE_THREW: run->outcome.has_thrown = true; break;
    case MESSAGE_EXHAUSTED_HEAP:
        run->outcome.has_exhausted_heap = true;
        if (run->options.limits.is_set[LIMIT_MEMORY]) end_by_limit(run, LIMIT_MEMORY);
        break;
    case MESSAGE_PASSED_THREAD_LIMIT: end_by_limit(run, LIMIT_THREADS); break;
    case MESSAGE_WANTS_DUMP_FILE: give_dump_file(run); break;
    case MESSAGE_FOLDER_LOADS: cache_jobs_note_folder_loads(run->runs->cache, &run->query, (uint32_t)value); break;
    case MESSAGE_EXIT: take_last_look(run); break;
    default: break;
    }
}

static void on_profile(void *run, Bytes part) {
    profile_intake_add(&((Run *)run)->profile, part);
}

static void on_fork(void *run) {
    meter_note_fork(&((Run *)run)->meter);
}

static void on_settled(void *run) {
    child_clean_up(((Run *)run)->child);
}

static void on_gone(void *run) {
    meter_settle(&((Run *)run)->meter, on_settled);
}

static void on_app_end(void *context, int status, int signal) {
    Run *run = context;
    Runs *runs = run->runs;
    const Limits *limits = &run->options.limits;
    run->child = NULL;
    run->entry.pid = 0;
    run->outcome.status = status;
    run->outcome.signal = signal;
    if (relay_drain(&run->relay) || run->outcome.is_cancelled) {
        run_finish(run);
    } else if (limits->is_set[LIMIT_TIME]) {
        int64_t left_ms = ((int64_t)limits->amounts[LIMIT_TIME] - (int64_t)run->meter.reading.wall_us) / 1000;
        event_loop_start_timer(run->runs->meters.loop, &run->drain_deadline, MAX(left_ms, SHORTEST_DRAIN_MS));
    }
    pool_refill_soon(runs->pool);
    regulars_prime_soon(runs->regulars);
    app_zygotes_refill_soon(runs->app_zygotes);
}

void run_on_signal(void *context, int signal, bool to_group) {
    Run *run = context;
    bool is_meant_to_end = signal == SIGKILL || signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
    if (is_meant_to_end && !run->outcome.is_cancelled) run->outcome.forwarded_signal = signal;
    if (signal == SIGKILL || (is_meant_to_end && !run->child)) {
        run->outcome.is_cancelled = true;
        run_kill_app(run);
        if (!run->child) run_finish(run);
    } else if (run->child) {
        child_signal(run->child, signal, to_group);
    } else if (signal == SIGSTOP || signal == SIGCONT) {
        run->is_stopped = signal == SIGSTOP;
    }
}

static int judge(void *context, int listener, const struct seccomp_notif *call) {
    const Run *run = context;
    return run->role ? run->role->judge(run->role->context, run->child, listener, call) : UNDECIDED;
}

const ChildEvents run_child_events = {.on_lost = run_replace_child,
                                      .on_word = on_word,
                                      .on_profile = on_profile,
                                      .on_fork = on_fork,
                                      .on_gone = on_gone,
                                      .on_end = on_app_end,
                                      .judge = judge};
