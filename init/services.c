#include "init/services.h"

#include "base/memory.h"
#include "init/commands.h"
#include "init/properties.h"
#include "init/spawn.h"
#include "init/wait.h"

#include <signal.h>
#include <sys/wait.h>
#include <syslog.h>

enum {
    DEFAULT_RESTART_PERIOD_MS = 5000,
    SHORTEST_RESTART_PERIOD_MS = 20,
    GENTLE_KILL_MS = 200,
    SHUTDOWN_GRACE_MS = 3000,
    CRITICAL_FAILURE_COUNT = 5,
};

Service service_with_defaults(const char *name, const Statement *statement) {
    return (Service){.name = name,
                     .statement = *statement,
                     .user = SAME_USER,
                     .restart_period_ms = DEFAULT_RESTART_PERIOD_MS,
                     .due_ms = NEVER};
}

const char *service_state_name(ServiceState state) {
    static const char *const names[] = {
        [SERVICE_STOPPED] = "stopped",
        [SERVICE_RUNNING] = "running",
        [SERVICE_STOPPING] = "stopping",
        [SERVICE_RESTARTING] = "restarting",
    };
    return names[state];
}

bool service_is_in_class(const Service *service, const char *class) {
    if (!service->name || !class) return service->name != NULL;
    VECTOR_FOR_EACH (own, &service->classes) {
        if (text_equals(*own, class)) return true;
    }
    return !service->classes.count && text_equals(class, "default");
}

Service *services_find(const Init *init, const char *name, Error *error) {
    VECTOR_FOR_EACH (service, &init->services) {
        if ((*service)->name && text_equals((*service)->name, name)) return *service;
    }
    error_set(error, "there is no service '%s'", name);
    return NULL;
}

static void enter_state(Init *init, Service *service, ServiceState state, int64_t due_ms) {
    bool is_change = service->state != state;
    service->state = state;
    service->due_ms = due_ms;
    init->has_changed = true;
    if (!service->name || !is_change) return;
    AUTO_FREE char *property = memory_format("init.svc.%s", service->name);
    property_store(init, property, service_state_name(state));
}

static void count_failure(Init *init, Service *service) {
    if (!service->failure_count || now_ms() - service->first_failure_ms > service->critical_window_ms) {
        service->first_failure_ms = now_ms();
        service->failure_count = 0;
    }
    if (++service->failure_count < CRITICAL_FAILURE_COUNT || !service->is_critical) return;
    init_log(init, LOG_CRIT, "critical service %s has failed %d times: shutting down", service->name,
             CRITICAL_FAILURE_COUNT);
    init->exit_status = EXIT_FAILURE;
}

/* It ended by itself, or never began. */
static void settle_after_end(Init *init, Service *service, bool has_failed) {
    if (service->is_oneshot || init->is_shutting_down) {
        service->is_disabled |= service->is_oneshot;
        enter_state(init, service, SERVICE_STOPPED, NEVER);
        return;
    }
    if (has_failed) count_failure(init, service);
    enter_state(init, service, SERVICE_RESTARTING,
                service->started_ms + MAX(service->restart_period_ms, SHORTEST_RESTART_PERIOD_MS));
}

static bool launch(Init *init, Service *service, const Texts *arguments, Error *error) {
    service->started_ms = now_ms();
    /* A restart keeps its place, so that what was started after it, and may need it, still stops before it. */
    if (service->state != SERVICE_RESTARTING || !service->start_order) service->start_order = ++init->start_count;
    service->pid = spawn_service(init, service, arguments, error);
    if (service->pid > 0)
        enter_state(init, service, SERVICE_RUNNING, service->timeout_ms ? now_ms() + service->timeout_ms : NEVER);
    return service->pid > 0;
}

bool service_start(Init *init, Service *service, Error *error) {
    service->is_disabled = service->was_passed_over = false;
    service->starts_again = service->state == SERVICE_STOPPING;
    if (service->state == SERVICE_RUNNING || service->state == SERVICE_STOPPING) return true;
    SCOPED_ARENA(arena);
    Texts arguments;
    service->started_ms = now_ms();
    service->has_failed_to_start = !properties_expand_all(init, &service->arguments, &arena, &arguments, error) ||
                                   !launch(init, service, &arguments, error);
    if (!service->has_failed_to_start) {
        init_log(init, LOG_INFO, "started %s, pid %d", service->name, service->pid);
        return true;
    }
    service->pid = 0;
    settle_after_end(init, service, true);
    error_prefix(error, "cannot start %s", service->name);
    service->start_failure = *error;
    return false;
}

static void start_or_report(Init *init, Service *service) {
    Error error;
    if (!service_start(init, service, &error)) statement_report(&service->statement, "%s", error.message);
}

const Service *services_start_unnamed(Init *init, const Service *draft, const Texts *arguments, Error *error) {
    Service *service = memory_allocate(1, sizeof *service);
    *service = *draft;
    if (!launch(init, service, arguments, error)) {
        free(service);
        return NULL;
    }
    service->groups = (__typeof__(service->groups)){0}; /* the draft's, which are gone */
    VECTOR_PUSH(&init->services, service);
    return service;
}

static void begin_stopping(Init *init, Service *service, int64_t grace_ms) {
    kill(-service->pid, grace_ms ? SIGTERM : SIGKILL);
    enter_state(init, service, SERVICE_STOPPING, grace_ms ? now_ms() + grace_ms : NEVER);
}

void service_stop(Init *init, Service *service, bool disables) {
    service->is_disabled |= disables || service->is_disabled_by_file;
    service->starts_again = service->was_passed_over = false;
    if (service->state == SERVICE_RUNNING)
        begin_stopping(init, service, service->is_gently_killed ? GENTLE_KILL_MS : 0);
    if (service->state == SERVICE_RESTARTING) enter_state(init, service, SERVICE_STOPPED, NEVER);
}

void service_restart(Init *init, Service *service) {
    /* One that is waiting to restart keeps to its period, so services that restart each other cannot spin. */
    if (service->state == SERVICE_RESTARTING) return;
    service_stop(init, service, false);
    start_or_report(init, service);
}

void services_start_class(Init *init, const char *class) {
    VECTOR_FOR_EACH (entry, &init->services) {
        Service *service = *entry;
        if (!service_is_in_class(service, class) || service->state == SERVICE_RESTARTING) continue;
        service->was_passed_over = service->is_disabled;
        if (!service->is_disabled) start_or_report(init, service);
    }
}

bool services_control(Init *init, const char *verb, const char *name, Error *error) {
    Service *service = services_find(init, name, error);
    if (!service) return false;
    if (text_equals(verb, "start")) return service_start(init, service, error);
    if (text_equals(verb, "stop")) {
        service_stop(init, service, true);
    } else if (text_equals(verb, "restart")) {
        service_restart(init, service);
    } else if (text_equals(verb, "enable")) {
        service->is_disabled = service->is_disabled_by_file = false;
        return !service->was_passed_over || service_start(init, service, error);
    } else {
        return error_set(error, "a service cannot be told to '%s'", verb);
    }
    return true;
}

static void report_end(const Init *init, const Service *service, const siginfo_t *end, bool has_failed) {
    const char *how = end->si_code == CLD_EXITED ? "exited with status" : "was ended by signal";
    if (service->name) {
        init_log(init, has_failed ? LOG_WARNING : LOG_INFO, "%s %s %d", service->name, how, end->si_status);
    } else if (has_failed) {
        statement_report(&service->statement, "the program %s %d", how, end->si_status);
    }
}

static void note_end(Init *init, Service *service, const siginfo_t *end) {
    bool was_asked = service->state == SERVICE_STOPPING;
    bool has_failed = !was_asked && (end->si_code != CLD_EXITED || end->si_status != 0);
    report_end(init, service, end, has_failed);
    service->pid = 0;
    waits_note_end(init, service);
    if (!was_asked) {
        settle_after_end(init, service, has_failed);
    } else if (service->starts_again && !init->is_shutting_down) {
        enter_state(init, service, SERVICE_RESTARTING, service->started_ms + SHORTEST_RESTART_PERIOD_MS);
    } else {
        enter_state(init, service, SERVICE_STOPPED, NEVER);
    }
    if (service->state != SERVICE_RESTARTING) return;
    wait_clear(&service->wait);
    service->restart_commands_left = service->on_restart.count;
}

void services_reap(Init *init) {
    for (;;) {
        siginfo_t end = {0};
        if (waitid(P_ALL, 0, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid) return;
        for (size_t i = 0; i < init->services.count; i++) {
            Service *service = init->services.items[i];
            if (service->pid != end.si_pid) continue;
            /* While it is unreaped, its number can be no other group's. A oneshot may have meant to leave a daemon. */
            if (!service->is_oneshot || service->state == SERVICE_STOPPING) kill(-service->pid, SIGKILL);
            note_end(init, service, &end);
            if (service->name) break;
            init->services.items[i] = init->services.items[--init->services.count];
            free(service);
            break;
        }
        waitpid(end.si_pid, NULL, 0);
    }
}

/* They have no place in the queue, where any action could hold them up. Returns 0 once all are done. */
static int64_t run_restart_commands(Init *init, Service *service) {
    if (init->is_shutting_down) return 0;
    const Commands *commands = &service->on_restart;
    for (;;) {
        int64_t due_ms = wait_step(init, &service->wait);
        if (due_ms || !service->restart_commands_left) return due_ms;
        command_run(init, &commands->items[commands->count - service->restart_commands_left--], &service->wait);
    }
}

static int64_t step(Init *init, Service *service) {
    int64_t commands_due_ms = run_restart_commands(init, service);
    if (commands_due_ms && service->state == SERVICE_RESTARTING) return commands_due_ms;
    if (service->due_ms <= now_ms()) {
        service->due_ms = NEVER;
        if (service->state != SERVICE_RESTARTING) {
            kill(-service->pid, SIGKILL);
        } else if (!init->is_shutting_down) {
            start_or_report(init, service);
        }
    }
    return MIN(service->due_ms, commands_due_ms ?: NEVER);
}

int64_t services_step(Init *init) {
    int64_t due_ms = NEVER;
    /* By index, since an `exec` adds to the list. */
    for (size_t i = 0; i < init->services.count; i++) {
        int64_t own_due_ms = step(init, init->services.items[i]);
        due_ms = MIN(due_ms, own_due_ms);
    }
    return due_ms;
}

bool services_shut_down_next(Init *init) {
    Service *last = NULL;
    VECTOR_FOR_EACH (service, &init->services) {
        if ((*service)->state == SERVICE_STOPPING) return true;
        if ((*service)->state == SERVICE_RUNNING && (!last || (*service)->start_order > last->start_order))
            last = *service;
    }
    if (last) begin_stopping(init, last, SHUTDOWN_GRACE_MS);
    return last != NULL;
}
