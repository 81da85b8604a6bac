/* Handing a run to a child. */
#include "zygote/run/state.h"

#include <errno.h>

bool run_is_preloaded(const Run *run) {
    const InstalledLaunch *launch = &run->launch;
    return launch->is_installed && launch->app.preload.is_wanted && launch->is_as_installed && !run->options.allow_all;
}

static Child *take_primed_child(Run *run) {
    Visit visit = {.is_confined = !run->options.allow_all,
                   .is_measured = run->meter.plan.is_measured,
                   .request = &run->client->request,
                   .app_argument_count = run->options.java.app_arguments.count,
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
    run->claim.is_measured = run->meter.plan.is_measured;
    if (run_is_preloaded(run) && app_zygotes_claim(run->runs->app_zygotes, &run->launch.app, &run->assignment.grants,
                                                   &run->client->request.environment, &run->claim)) {
        return;
    }
    Child *primed = run->role || !run->runs->setup->pool_size ? NULL : take_primed_child(run);
    if (primed) {
        run->claim.on_child(run, primed, NULL);
    } else {
        pool_claim(run->runs->pool, !run->options.allow_all, &run->client->request.environment, &run->claim);
    }
}

void run_replace_child(void *context, Child *child, const char *cause) {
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

void run_on_child(void *context, Child *child, const char *remark) {
    Run *run = context;
    if (!child) {
        run_fail(run, remark);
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
    if (child_assign(child, &message, &run->assignment.grants, &run_child_events, run)) {
        run->child = child;
        if (run->working_set && !child->nest) child->working_set = working_set_hold(run->working_set);
        client_send_pid(run->client, child->process.pid);
        run->entry.pid = child->process.pid;
        if (run->is_stopped) child_signal(child, SIGSTOP, true);
    } else if (errno == EPIPE || errno == ECONNRESET) {
        claim_child(run); /* it died while it waited */
    } else {
        error_set_errno(&error, "the zygote cannot hand over the request");
        run_fail(run, error.message);
    }
}

void run_prepare_start(Run *run) {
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
