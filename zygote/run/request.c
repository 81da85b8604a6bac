/* Turning a request into the run's options, grants and limits. */
#include "zygote/run/state.h"

#include "zygote/installed/command_line.h"
#include "zygote/limits/caps.h"
#include "zygote/system/link.h"

#include <unistd.h>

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

static bool set_up_limits(Run *run, Error *error) {
    Client *client = run->client;
    const Limits *given = &run->options.limits;
    if (run->role) choose_preloading_limits(run);
    MeterPlan plan = {.limits = caps_apply(&run->runs->setup->caps, &run->options),
                      .given = given,
                      .is_measured = !run->role && (client->request.wants_result || limits_has_any(given)),
                      .is_confined = !run->options.allow_all,
                      .survey = {.includes_mappings = given->is_set[LIMIT_DISK]},
                      .on_passed = run_kill_app,
                      .context = run};
    meter_open(&run->meter, &run->runs->meters, &plan);
    memcpy(run->descriptors, client->descriptors, sizeof client->descriptors);
    run->relay = (Relay){.loop = run->runs->meters.loop,
                         .room_bytes = given->amounts[LIMIT_OUTPUT],
                         .on_overflow = run_on_overflow,
                         .on_drained = run_finish,
                         .context = run};
    run->drain_deadline = (Timer){.on_time = run_on_drain_deadline, .context = run};
    run->assignment.relays_to_terminal = given->is_set[LIMIT_OUTPUT] && isatty(run->descriptors[DESCRIPTOR_ERROR]);
    return !given->is_set[LIMIT_OUTPUT] || relay_open(&run->relay, run->descriptors, error);
}

bool run_accept_request(Run *run, Error *error) {
    return understand(run, error) && may_be_unconfined(run, error) && set_up_limits(run, error);
}
