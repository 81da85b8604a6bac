#include "zygote/run.h"

#include "base/file.h"
#include "zygote/assignment.h"
#include "zygote/compile_request.h"
#include "zygote/heap_dumps.h"
#include "zygote/installed/command_line.h"
#include "zygote/installed/launch.h"
#include "zygote/limits/caps.h"
#include "zygote/limits/outcome.h"
#include "zygote/limits/relay.h"
#include "zygote/preload/app_zygotes.h"
#include "zygote/sandbox/enforced.h"
#include "zygote/system/link.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* What a slow reader gets, to take the last output of an app whose time is up. */
enum { SHORTEST_DRAIN_MS = 100 };

/* It lives in its client's arena. */
struct Run {
    Runs *runs;
    LIST_ENTRY(Run) link;
    Client *client;
    RunOptions options;
    InstalledLaunch launch;
    const ZygoteRole *role; /* NULL for an app */
    RosterEntry entry;
    Assignment assignment;
    int descriptors[REQUEST_DESCRIPTOR_COUNT]; /* the app's: the caller's own, or the relay's */
    Meter meter;
    Relay relay;
    Outcome outcome;
    HeapDumpOffer dump_offer;
    ProfileIntake profile;
    WorkingSet *working_set;
    bool is_stopped; /* by Ctrl-Z, before it had a child */

    /* At most one of these is under way. */
    bool is_asking_cache;
    CacheQuery query;
    ImageOrder compilation; /* in place of the rest, for `roe compile` */
    Claim claim;
    ZygoteClaim zygote_claim;
    Child *child;
    Timer drain_deadline;
};

static void release(void *context) {
    Run *run = context;
    if (run->is_asking_cache) {
        cache_jobs_cancel(run->runs->cache, &run->query);
    } else {
        cache_jobs_finish(run->runs->cache, &run->query);
    }
    image_jobs_withdraw(cache_jobs_images(run->runs->cache), &run->compilation);
    profile_intake_close(&run->profile);
    working_set_release(run->working_set);
    pool_withdraw(&run->claim);
    app_zygotes_withdraw(&run->zygote_claim);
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

static void fail(Run *run, const char *message) {
    release(run);
    client_reply(run->client, EXIT_ROE_FAILED, message);
}

static void finish(void *context) {
    Run *run = context;
    Arena *arena = &run->client->arena;
    RunResult result;
    run->outcome.output_failure = run->relay.failure;
    const char *message = outcome_judge(&run->outcome, &run->meter, arena, &result);
    if (run->meter.plan.is_measured) {
        Texts mechanisms = sandbox_enforced(run->runs->setup, !run->options.allow_all, arena);
        snprintf(result.enforced, sizeof result.enforced, "%s", texts_join(&mechanisms, arena, ' '));
    }
    release(run);
    client_reply_with_result(run->client, &result, message);
}

/* The app's end */

static void kill_app(void *context) {
    Run *run = context;
    meter_conclude(&run->meter);
    if (run->child) child_kill(run->child);
}

static void end_by_limit(Run *run, Limit limit) {
    meter_note_passed(&run->meter, limit);
    kill_app(run);
}

static void on_overflow(void *run) {
    end_by_limit(run, LIMIT_OUTPUT);
}

/* With no relay between them, the reader would have held the app up until now. */
static void on_drain_deadline(void *context) {
    Run *run = context;
    meter_note_passed(&run->meter, LIMIT_TIME);
    finish(run);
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

static void on_word(void *context, MessageKind kind) {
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
        finish(run);
    } else if (limits->is_set[LIMIT_TIME]) {
        int64_t left_ms = ((int64_t)limits->amounts[LIMIT_TIME] - (int64_t)run->meter.reading.wall_us) / 1000;
        event_loop_start_timer(run->runs->meters.loop, &run->drain_deadline, MAX(left_ms, SHORTEST_DRAIN_MS));
    }
    pool_refill_soon(runs->pool);
    regulars_prime_soon(runs->regulars);
    app_zygotes_refill_soon(runs->app_zygotes);
}

static void on_signal(void *context, int signal, bool to_group) {
    Run *run = context;
    bool is_meant_to_end = signal == SIGKILL || signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
    if (is_meant_to_end && !run->outcome.is_cancelled) run->outcome.forwarded_signal = signal;
    if (signal == SIGKILL || (is_meant_to_end && !run->child)) {
        run->outcome.is_cancelled = true;
        kill_app(run);
        if (!run->child) finish(run);
    } else if (run->child) {
        child_signal(run->child, signal, to_group);
    } else if (signal == SIGSTOP || signal == SIGCONT) {
        run->is_stopped = signal == SIGSTOP;
    }
}

/* The app's start */

static bool is_preloaded(const Run *run) {
    const InstalledLaunch *launch = &run->launch;
    return launch->is_installed && launch->app.preload.is_wanted && launch->is_as_installed && !run->options.allow_all;
}

static Child *take_primed_child(Run *run) {
    Visit visit = {.is_confined = !run->options.allow_all,
                   .is_measured = run->meter.plan.is_measured,
                   .environment = &run->client->request.environment,
                   .image_key = &run->query.image_key,
                   .odex = run->query.entry,
                   .app_image = run->query.app_image};
    working_set_release(run->working_set);
    Welcome welcome = regulars_receive(run->runs->regulars, &visit);
    run->working_set = welcome.working_set;
    run->assignment.wants_full_profile |= welcome.wants_full_profile;
    return welcome.child;
}

static void claim_child(void *context) {
    Run *run = context;
    meter_close(&run->meter);
    run->zygote_claim.is_measured = run->meter.plan.is_measured;
    if (is_preloaded(run) && app_zygotes_claim(run->runs->app_zygotes, &run->launch.app, &run->assignment.grants,
                                               &run->client->request.environment, &run->zygote_claim)) {
        return;
    }
    Child *primed = run->role || !run->runs->setup->pool_size ? NULL : take_primed_child(run);
    if (primed) {
        run->claim.on_child(run, primed, NULL);
    } else {
        pool_claim(run->runs->pool, !run->options.allow_all, &run->client->request.environment, &run->claim);
    }
}

static void on_child_lost(void *context, Child *child, const char *cause) {
    (void)child, (void)cause;
    Run *run = context;
    run->child = NULL;
    run->entry.pid = 0;
    claim_child(run);
}

/* The last of the roots that a confined app's meter surveys is its child's temporary folder. */
static void start_meter(Run *run, const Child *child) {
    Arena *arena = &run->client->arena;
    Texts *roots = &run->meter.plan.survey.roots;
    roots->count = run->options.limits.is_set[LIMIT_DISK] ? run->assignment.grants.writable.count : 0;
    if (child->temporary_path) VECTOR_PUSH_IN(arena, roots, arena_format(arena, "%s", child->temporary_path));
    if (run->role) VECTOR_PUSH_IN(arena, roots, run->role->nest);
    meter_start(&run->meter, child->process.pid);
}

static int judge(void *context, int listener, const struct seccomp_notif *call) {
    const Run *run = context;
    return run->role ? run->role->judge(run->role->context, run->child, listener, call) : UNDECIDED;
}

static void on_child(void *context, Child *child, const char *remark) {
    static const ChildEvents events = {.on_lost = on_child_lost,
                                       .on_word = on_word,
                                       .on_profile = on_profile,
                                       .on_fork = on_fork,
                                       .on_gone = on_gone,
                                       .on_end = on_app_end,
                                       .judge = judge};
    Run *run = context;
    if (!child) {
        fail(run, remark);
        return;
    }
    Arena *arena = &run->client->arena;
    if (remark) VECTOR_PUSH_IN(arena, &run->assignment.notes, arena_format(arena, "%s", remark));
    /* An app's own zygote has mapped the cache's entries, and recorded its profile. */
    run->assignment.has_odex = run->query.entry >= 0 && !child->nest;
    run->assignment.has_app_image = run->query.app_image >= 0 && !child->nest;
    run->assignment.places = child->nest ? (Texts){0} : run->query.places;
    run->assignment.is_recorded &= !child->nest;
    run->assignment.temporary_folder = child->nest ? child->temporary_path : NULL;
    SCOPED_BUFFER(payload);
    assignment_encode(&run->assignment, &payload);
    Message message = {.kind = MESSAGE_ASSIGN, .payload = buffer_bytes(&payload)};
    if (run->meter.plan.is_measured) message.value |= ASSIGN_IS_MEASURED;
    memcpy(message.descriptors, run->descriptors, sizeof run->descriptors);
    message.descriptor_count = REQUEST_DESCRIPTOR_COUNT;
    if (run->assignment.has_odex) message.descriptors[message.descriptor_count++] = run->query.entry;
    if (run->assignment.has_app_image) message.descriptors[message.descriptor_count++] = run->query.app_image;
    SupervisorTrace *trace = run->client->trace;
    if (trace) {
        message.value |= ASSIGN_IS_TRACED;
        message.descriptors[message.descriptor_count++] = trace->log;
    }
    start_meter(run, child);
    supervisor_trace_note_child(trace, child->ready_us);
    Error error;
    if (child_assign(child, &message, &run->assignment.grants, &events, run)) {
        run->child = child;
        if (run->working_set && !child->nest) child->working_set = working_set_hold(run->working_set);
        client_send_pid(run->client, child->process.pid);
        run->entry.pid = child->process.pid;
        if (run->is_stopped) child_signal(child, SIGSTOP, true);
    } else if (errno == EPIPE || errno == ECONNRESET) {
        claim_child(run); /* it died while it waited */
    } else {
        error_set_errno(&error, "the zygote cannot hand over the request");
        fail(run, error.message);
    }
}

static bool may_follow(void *context, const char *path) {
    Run *run = context;
    return run->options.allow_all || grants_allow_manifest_entry(&run->assignment.grants, run->runs->setup, path);
}

static void prepare_meter(Run *run) {
    Arena *arena = &run->client->arena;
    SurveyPlan *plan = &run->meter.plan.survey;
    for (int stream = DESCRIPTOR_INPUT; stream <= DESCRIPTOR_ERROR; stream++) {
        int callers = run->client->descriptors[stream];
        VECTOR_PUSH_IN(arena, &plan->given, callers);
        if (run->descriptors[stream] != callers) VECTOR_PUSH_IN(arena, &plan->given, run->descriptors[stream]);
    }
    VECTOR_PUSH_IN(arena, &plan->given, run->query.entry);
    VECTOR_PUSH_IN(arena, &plan->given, run->query.app_image);
    if (run->client->trace) VECTOR_PUSH_IN(arena, &plan->given, run->client->trace->log);
    if (run->options.limits.is_set[LIMIT_DISK]) {
        VECTOR_FOR_EACH (path, &run->assignment.grants.writable) VECTOR_PUSH_IN(arena, &plan->roots, *path);
    }
    meter_prepare(&run->meter, claim_child);
}

static void on_compiled(void *context, const char *failure) {
    Run *run = context;
    release(run);
    client_reply(run->client, failure ? EXIT_ROE_FAILED : EXIT_SUCCESS, failure);
}

/* With no arguments, the order is for all that waits. */
static void compile(Run *run) {
    Error error;
    run->compilation = (ImageOrder){.on_done = on_compiled, .context = run};
    if (run->client->request.arguments.count &&
        !compile_request_understand(run->client, &run->query, &run->compilation, &error)) {
        fail(run, error.message);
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
    prepare_meter(run);
}

/* The supervisor of an app with a uid of its own does not have the caller's rights. */
static bool may_create_files_for(const Run *run) {
    return !run->options.allow_all && run->client->launcher == geteuid();
}

/* The supervisor stands in the caller's directory meanwhile, since the caller's paths are relative to it. */
static bool understand(Run *run, Error *error) {
    Client *client = run->client;
    if (client->request.wants_trace && !(client->trace = supervisor_trace_open(&client->arena, error))) return false;
    if (!run->role && !installed_launch_open(&run->launch, run->runs->setup, client, error)) return false;
    run->assignment.request = client->request;
    run->query.directory = client->descriptors[DESCRIPTOR_DIRECTORY];
    if (fchdir(client->descriptors[DESCRIPTOR_DIRECTORY]) != 0) {
        return error_set_errno(error, "cannot enter the working directory");
    }
    bool is_valid = run_options_parse(client->request.arguments, true, &client->request.environment, &client->arena,
                                      &run->options, error);
    const InstalledApp *app = run->role ? run->role->app : run->launch.is_installed ? &run->launch.app : NULL;
    if (is_valid && app) installed_settle_grants(app, &run->options, &client->arena);
    if (is_valid && !run->options.allow_all)
        assignment_withhold_variables(&run->assignment, &run->options, &client->arena);
    is_valid = is_valid && (run->options.allow_all || grants_resolve(&run->options, run->runs->setup, &client->arena,
                                                                     &run->assignment.grants, error));
    if (is_valid && run->options.java.dump_heap_on_out_of_memory && may_create_files_for(run)) {
        heap_dump_offer_open(&run->dump_offer, run->options.java.heap_dump_path, &client->arena);
    }
    CHECK(chdir("/") == 0);
    if (is_valid && trace_options_are_on(&run->options.trace) && !client->trace) {
        return error_set(error, "--trace and --timing go among the options of one launch");
    }
    if (!is_valid || !run->options.report_path) return is_valid;
    return error_set(error,
                     "--report goes on the command line of `roe run`; a batch and libroe give each report themselves");
}

/* Peer credentials do not say how the caller itself is confined, so no caller gets out of the sandbox. */
static bool may_be_unconfined(const Run *run, Error *error) {
    const SystemLink *link = run->runs->setup->link;
    return !run->options.allow_all || !link || !system_link_is_shared(link) ||
           error_set(error, "the system zygote refuses --allow-all: without ROE_SOCKET, your own zygote will run it");
}

/* Of the installed limits, which are for one launch, only that on memory bounds a warm-up too. */
static void choose_preloading_limits(Run *run) {
    Limits *given = &run->options.limits, installed = *given;
    *given = (Limits){0};
    limits_set(given, LIMIT_TIME, run->role->time_limit_us);
    if (installed.is_set[LIMIT_MEMORY]) limits_set(given, LIMIT_MEMORY, installed.amounts[LIMIT_MEMORY]);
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

static bool set_up_limits(Run *run, Error *error) {
    Client *client = run->client;
    const Limits *given = &run->options.limits;
    if (run->role) choose_preloading_limits(run);
    MeterPlan plan = {.limits = caps_apply(&run->runs->setup->caps, &run->options),
                      .given = given,
                      .is_measured = !run->role && (client->request.wants_result || limits_has_any(given)),
                      .is_confined = !run->options.allow_all,
                      .survey = {.includes_mappings = given->is_set[LIMIT_DISK]},
                      .on_passed = kill_app,
                      .context = run};
    meter_open(&run->meter, &run->runs->meters, &plan);
    memcpy(run->descriptors, client->descriptors, sizeof client->descriptors);
    run->relay = (Relay){.loop = run->runs->meters.loop,
                         .room_bytes = given->amounts[LIMIT_OUTPUT],
                         .on_overflow = on_overflow,
                         .on_drained = finish,
                         .context = run};
    run->drain_deadline = (Timer){.on_time = on_drain_deadline, .context = run};
    run->assignment.relays_to_terminal = given->is_set[LIMIT_OUTPUT] && isatty(run->descriptors[DESCRIPTOR_ERROR]);
    return !given->is_set[LIMIT_OUTPUT] || relay_open(&run->relay, run->descriptors, error);
}

StoreName run_image_key(const Run *run) {
    return run->query.image_key;
}

void run_cancel(Run *run) {
    on_signal(run, SIGKILL, true);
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
    run->zygote_claim = (ZygoteClaim){.on_child = on_child, .context = run};
    run->claim = (Claim){.on_child = on_child, .context = run};
    run->query = (CacheQuery){.options = &run->options.java,
                              .arena = &client->arena,
                              .may_follow = may_follow,
                              .on_answer = on_cache_answer,
                              .context = run,
                              .entry = -1,
                              .app_image = -1};
    client->owner = run;
    client->on_signal = on_signal;
    client->on_hang_up = release;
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
    if (!understand(run, &error) || !may_be_unconfined(run, &error) || !set_up_limits(run, &error)) {
        fail(run, error.message);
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
        if (!is_preloaded(run)) pool_expect(runs->pool, !run->options.allow_all, &client->request.environment);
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
    while (runs->count) fail(LIST_FIRST(&runs->all), cause);
    app_zygotes_close(runs->app_zygotes);
    cache_jobs_close(runs->cache);
    regulars_close(runs->regulars);
    pool_close(runs->pool);
}
