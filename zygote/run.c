#include "zygote/run.h"

#include "zygote/compile_request.h"
#include "zygote/limits/caps.h"
#include "zygote/run/state.h"

void run_release(void *context) {
    Run *run = context;
    if (run->is_asking_cache) {
        cache_jobs_cancel(run->runs->cache, &run->query);
    } else {
        cache_jobs_finish(run->runs->cache, &run->query);
    }
    image_jobs_withdraw(cache_jobs_images(run->runs->cache), &run->compilation);
    profile_intake_close(&run->profile);
    working_set_release(run->working_set);
    claim_withdraw(&run->claim);
    if (run->child) child_abandon(run->child);
    meter_close(&run->meter);
    relay_close(&run->relay);
    event_loop_stop_timer(run->runs->meters.loop, &run->drain_deadline);
    installed_launch_close(&run->launch);
    heap_dump_offer_close(&run->dump_offer);
    roster_remove(&run->entry);
    LIST_REMOVE(run, link);
    run->runs->count--;
}

void run_fail(Run *run, const char *message) {
    run_release(run);
    client_reply(run->client, EXIT_ROE_FAILED, message);
}

static bool may_follow(void *context, const char *path) {
    Run *run = context;
    return run->options.allow_all || grants_allow_manifest_entry(&run->assignment.grants, run->runs->setup, path);
}

/* An app must meet what it writes to a folder in each class that it has yet to load, and an image loads them early. */
static bool may_copy(void *context, const char *folder) {
    Run *run = context;
    return !run->options.allow_all && !run->role && !run->launch.is_installed &&
           grants_allow_only_reading(&run->assignment.grants, run->runs->setup, folder);
}

static void on_compiled(void *context, const char *failure) {
    Run *run = context;
    run_release(run);
    client_reply(run->client, failure ? EXIT_ROE_FAILED : EXIT_SUCCESS, failure);
}

/* With no arguments, the order is for all that waits. */
static void compile(Run *run) {
    Error error;
    run->compilation = (ImageOrder){.on_done = on_compiled, .context = run};
    if (run->client->request.arguments.count &&
        !compile_request_understand(run->client, &run->query, &run->compilation, &error)) {
        run_fail(run, error.message);
    } else {
        image_jobs_order(cache_jobs_images(run->runs->cache), &run->compilation);
    }
}

static void order_preloading(Run *run) {
    Arena *arena = &run->client->arena;
    const PreloadOptions *options = &run->role->app->preload;
    const char *code = run->options.installed_code;
    PreloadOrder *order = &run->assignment.preload;
    *order =
        (PreloadOrder){.is_wanted = true, .warm_up = options->warm_up, .code = texts_copy(&run->query.followed, arena)};
    if (options->has_class_list) order->class_list = arena_format(arena, "%s/" INSTALLED_CLASS_LIST_FILE, code);
    VECTOR_PUSH_IN(arena, &order->code, code);
    VECTOR_PUSH_IN(arena, &order->code, run->runs->setup->jdk);
    VECTOR_PUSH_IN(arena, &run->assignment.grants.writable, run->role->nest);
}

static void on_cache_answer(void *context) {
    Run *run = context;
    Arena *arena = &run->client->arena;
    run->is_asking_cache = false;
    if (run->client->request.only_compiles) {
        compile(run);
        return;
    }
    run->assignment.is_recorded =
        profile_intake_open(&run->profile, cache_jobs_images(run->runs->cache), &run->query.image_key);
    VECTOR_FOR_EACH (path, &run->query.followed) VECTOR_PUSH_IN(arena, &run->assignment.grants.readable, *path);
    VECTOR_FOR_EACH (path, &run->query.refused) {
        VECTOR_PUSH_IN(arena, &run->assignment.notes, grants_describe_refusal(*path, arena));
    }
    if (run->role) order_preloading(run);
    supervisor_trace_mark(run->client->trace, PHASE_POOL);
    run_prepare_start(run);
}

bool run_end_preloading(Run *run) {
    Meter *meter = &run->meter;
    bool has_programs = family_kill_others(&meter->family);
    meter->family.may_have_others = false;
    meter->family.others.count = 0;
    run->options.limits = (Limits){0};
    meter->plan.limits = caps_apply(&run->runs->setup->caps, &run->options);
    return !has_programs;
}

StoreName run_image_key(const Run *run) {
    return run->query.image_key;
}

void run_cancel(Run *run) {
    run_on_signal(run, SIGKILL, true);
}

static void cancel(void *run) {
    run_cancel(run);
}

static void dump_heap(void *run, uid_t asker, const char *address) {
    heap_dump_request(((Run *)run)->child, asker, address);
}

Run *run_new(Runs *runs, Client *client, const ZygoteRole *role) {
    Run *run = ARENA_NEW(&client->arena, Run);
    run->runs = runs;
    run->client = client;
    run->role = role;
    run->claim = (Claim){.on_child = run_on_child, .context = run};
    run->query = (CacheQuery){.options = &run->options.java,
                              .arena = &client->arena,
                              .may_follow = may_follow,
                              .may_copy = may_copy,
                              .on_answer = on_cache_answer,
                              .context = run,
                              .entry = -1,
                              .app_image = -1};
    client->owner = run;
    client->on_signal = run_on_signal;
    client->on_hang_up = run_release;
    LIST_INSERT_HEAD(&runs->all, run, link);
    runs->count++;
    return run;
}

/* A launch without its odex translates classes itself, which a limit or a report would charge it for. So that one does
 * without only where all of them would take about a tick of the kernel's clock. */
static uint64_t choose_unwaited_bytes(const Run *run) {
    const Request *request = &run->client->request;
    if (request->only_compiles || run->role || run->launch.is_installed) return 0;
    return request->wants_result || limits_has_any(&run->options.limits) ? 64 * KIB : UINT64_MAX;
}

void run_begin(Run *run) {
    Runs *runs = run->runs;
    Client *client = run->client;
    if (client->request.only_compiles && !client->request.arguments.count) {
        compile(run);
        return;
    }
    Error error;
    if (!run_accept_request(run, &error)) {
        run_fail(run, error.message);
        return;
    }
    run->entry = (RosterEntry){run_options_app_name(&run->options),
                               run->launch.is_installed || run->role,
                               client->launcher,
                               cancel,
                               dump_heap,
                               .context = run,
                               .is_zygote = run->role != NULL};
    if (!client->request.only_compiles) {
        roster_add(&runs->roster, &run->entry);
        if (!run_is_preloaded(run)) pool_expect(runs->pool, !run->options.allow_all, &client->request.environment);
    }
    supervisor_trace_mark(client->trace, PHASE_CACHE);
    run->is_asking_cache = true;
    run->query.unwaited_bytes = choose_unwaited_bytes(run);
    cache_jobs_ask(runs->cache, &run->query);
}

void run_start(Runs *runs, Client *client) {
    run_begin(run_new(runs, client, NULL));
}

void runs_open(Runs *runs, const ZygoteSetup *setup, Children *children) {
    *runs = (Runs){.setup = setup,
                   .pool = pool_new(children, setup),
                   .app_zygotes = app_zygotes_new(runs, children),
                   .cache = cache_jobs_new(children->loop, setup)};
    runs->regulars = regulars_new(children->loop, runs->pool);
    meters_start(&runs->meters, children->loop);
}

void runs_close(Runs *runs, const char *cause) {
    while (runs->count) run_fail(LIST_FIRST(&runs->all), cause);
    app_zygotes_close(runs->app_zygotes);
    cache_jobs_close(runs->cache);
    regulars_close(runs->regulars);
    pool_close(runs->pool);
}
