#include "zygote/run.h"

#include "base/file.h"
#include "zygote/assignment.h"

#include <errno.h>
#include <unistd.h>

/* It lives in its client's arena. */
struct Run {
    Runs *runs;
    LIST_ENTRY(Run) link;
    Client *client;
    RunOptions options;
    Assignment assignment;
    bool is_stopped; /* by Ctrl-Z, before it had a child */

    /* At most one of these is under way. */
    bool is_asking_cache;
    CacheQuery query;
    Claim claim;
    Child *child;
};

static void release(void *context) {
    Run *run = context;
    if (run->is_asking_cache) {
        cache_jobs_cancel(run->runs->cache, &run->query);
    } else {
        file_close(&run->query.entry);
    }
    pool_withdraw(&run->claim);
    if (run->child) child_abandon(run->child);
    LIST_REMOVE(run, link);
    run->runs->count--;
}

static void finish(Run *run, int status, const char *message) {
    release(run);
    Verdict verdict = message ? VERDICT_ERROR : status ? VERDICT_EXIT : VERDICT_OK;
    client_reply_with_result(run->client, &(RunResult){.verdict = verdict, .exit_code = (uint32_t)status}, message);
}

static void on_app_end(void *context, int status) {
    Run *run = context;
    Pool *pool = run->runs->pool;
    run->child = NULL;
    finish(run, status, NULL);
    pool_refill_soon(pool);
}

static void on_signal(void *context, int signal, bool to_group) {
    Run *run = context;
    if (run->child) {
        child_signal(run->child, signal, to_group);
    } else if (signal == SIGSTOP || signal == SIGCONT) {
        run->is_stopped = signal == SIGSTOP;
    } else if (signal != SIGQUIT) {
        finish(run, 128 + signal, NULL);
    }
}

static void claim_child(Run *run) {
    pool_claim(run->runs->pool, !run->options.allow_all, &run->client->request.environment, &run->claim);
}

static void on_child_lost(void *context, Child *child, const char *cause) {
    (void)child, (void)cause;
    Run *run = context;
    run->child = NULL;
    claim_child(run);
}

static void on_child(void *context, Child *child, const char *remark) {
    static const ChildEvents events = {.on_lost = on_child_lost, .on_end = on_app_end};
    Run *run = context;
    if (!child) {
        finish(run, EXIT_ROE_FAILED, remark);
        return;
    }
    Arena *arena = &run->client->arena;
    if (remark) VECTOR_PUSH_IN(arena, &run->assignment.notes, arena_format(arena, "%s", remark));
    SCOPED_BUFFER(payload);
    assignment_encode(&run->assignment, &payload);
    Message message = {.kind = MESSAGE_ASSIGN, .payload = buffer_bytes(&payload)};
    for (int i = 0; i < REQUEST_DESCRIPTOR_COUNT; i++) message.descriptors[i] = run->client->descriptors[i];
    message.descriptors[REQUEST_DESCRIPTOR_COUNT] = run->query.entry;
    message.descriptor_count = REQUEST_DESCRIPTOR_COUNT + (run->query.entry >= 0);
    Error error;
    if (child_assign(child, &message, &run->assignment.grants, &events, run)) {
        run->child = child;
        if (run->is_stopped) child_signal(child, SIGSTOP, true);
    } else if (errno == EPIPE || errno == ECONNRESET) {
        claim_child(run); /* it died while it waited */
    } else {
        error_set_errno(&error, "the zygote cannot hand over the request");
        finish(run, EXIT_ROE_FAILED, error.message);
    }
}

static bool may_follow(void *context, const char *path) {
    Run *run = context;
    return run->options.allow_all || grants_allow_manifest_entry(&run->assignment.grants, run->runs->setup, path);
}

static void on_cache_answer(void *context) {
    Run *run = context;
    Arena *arena = &run->client->arena;
    run->is_asking_cache = false;
    VECTOR_FOR_EACH (path, &run->query.followed) VECTOR_PUSH_IN(arena, &run->assignment.grants.readable, *path);
    VECTOR_FOR_EACH (path, &run->query.refused) {
        VECTOR_PUSH_IN(arena, &run->assignment.notes, grants_describe_refusal(*path, arena));
    }
    claim_child(run);
}

/* The supervisor stands in the caller's directory meanwhile, since the caller's paths are relative to it. */
static bool understand(Run *run, Error *error) {
    Client *client = run->client;
    if (fchdir(client->descriptors[DESCRIPTOR_DIRECTORY]) != 0) {
        return error_set_errno(error, "cannot enter the working directory");
    }
    bool is_valid = run_options_parse(client->request.arguments, true, &client->request.environment, &client->arena,
                                      &run->options, error) &&
                    (run->options.allow_all ||
                     grants_resolve(&run->options, run->runs->setup, &client->arena, &run->assignment.grants, error));
    CHECK(chdir("/") == 0);
    return is_valid;
}

void run_start(Runs *runs, Client *client) {
    Run *run = ARENA_NEW(&client->arena, Run);
    run->runs = runs;
    run->client = client;
    run->assignment.request = client->request;
    run->claim = (Claim){.on_child = on_child, .context = run};
    run->query = (CacheQuery){.options = &run->options.java,
                              .directory = client->descriptors[DESCRIPTOR_DIRECTORY],
                              .arena = &client->arena,
                              .may_follow = may_follow,
                              .on_answer = on_cache_answer,
                              .context = run,
                              .entry = -1};
    client->owner = run;
    client->on_signal = on_signal;
    client->on_hang_up = release;
    LIST_INSERT_HEAD(&runs->all, run, link);
    runs->count++;

    Error error;
    if (!understand(run, &error)) {
        finish(run, EXIT_ROE_FAILED, error.message);
        return;
    }
    pool_expect(runs->pool, !run->options.allow_all, &client->request.environment);
    run->is_asking_cache = true;
    cache_jobs_ask(runs->cache, &run->query);
}

void runs_cancel(Runs *runs, const char *cause) {
    while (runs->count) finish(LIST_FIRST(&runs->all), EXIT_ROE_FAILED, cause);
}
