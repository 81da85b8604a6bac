#include "zygote/template/app.h"

#include "base/file.h"
#include "base/trace_log.h"
#include "libcore/system/process.h"
#include "runtime/futex.h"
#include "zygote/assignment.h"
#include "zygote/channel.h"
#include "zygote/limits/survey.h"
#include "zygote/sandbox/sandbox.h"
#include "zygote/sandbox/second_try.h"
#include "zygote/template/denials.h"
#include "zygote/template/dump_descriptors.h"
#include "zygote/template/faulting.h"
#include "zygote/template/forking.h"
#include "zygote/template/holdings.h"
#include "zygote/template/leftovers.h"
#include "zygote/template/terminal.h"
#include "zygote/template/title.h"
#include "zygote/template/witness.h"
#include "zygote/template_contract.h"
#include "zygote/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { USUAL_ASSIGNMENT_BYTES = 4 * KIB, LIKELY_DESCRIPTOR_COUNT = 32 };

_Static_assert(sizeof(cpu_set_t) == WIRE_AFFINITY_BYTES, "the wire carries a whole cpu_set_t");

_Static_assert(TEMPLATE_CHANNEL + 1 == PRELOADING_FIRST_DESCRIPTOR, "the channel is no descriptor of the app's");

/* The one request that a process takes. A child of an app's zygote has the zygote's as well. */
typedef struct {
    Message message;
    Arena arena;
    Assignment assignment;
    Sandbox sandbox;
    RunOptions options;
    AppRequest app;
    MessageSpace space;
} Launch;

static bool is_measured;
static Heritage zygotes_heritage;

static void record_limits(Heritage *heritage) {
    for (int resource = 0; resource < WIRE_LIMIT_COUNT; resource++) getrlimit(resource, &heritage->limits[resource]);
    sched_getaffinity(0, sizeof heritage->affinity, &heritage->affinity);
}

void app_record_inheritance(Heritage *heritage) {
    record_limits(heritage);
    DIR *descriptors = opendir("/proc/self/fd");
    CHECK(descriptors);
    for (struct dirent *entry; (entry = readdir(descriptors));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > TEMPLATE_CHANNEL && descriptor != dirfd(descriptors)) close(descriptor);
    }
    closedir(descriptors);
}

/* Those that it still has keep its caller waiting for the teardown. The class library keeps a socket with no peer, as
 * soon as it has used a file channel. */
static void close_uncounted_descriptors(void) {
    struct pollfd probes[LIKELY_DESCRIPTOR_COUNT];
    for (int i = 0; i < LIKELY_DESCRIPTOR_COUNT; i++) probes[i] = (struct pollfd){.fd = TEMPLATE_CHANNEL + 1 + i};
    close_range(0, TEMPLATE_CHANNEL - 1, 0);
    if (poll(probes, COUNT_OF(probes), 0) < 0) return;
    for (const struct pollfd *probe = probes; probe < probes + COUNT_OF(probes); probe++) {
        struct stat status;
        if (probe->revents & POLLNVAL || fstat(probe->fd, &status) != 0) continue;
        int unread_bytes = -1;
        if (S_ISSOCK(status.st_mode) && probe->revents & POLLHUP) ioctl(probe->fd, FIONREAD, &unread_bytes);
        if (!survey_counts_descriptor(&status) || !unread_bytes) close(probe->fd);
    }
}

/* Lets the caller go on before the kernel has torn the VM down. The app's files, locks and ports must be released
 * first, and that is safe only if no other thread could still use their descriptors. A measured app keeps those that
 * the supervisor's last look would count. */
static void announce_exit(int status) {
    if (is_measured) {
        if (process_silence()) close_uncounted_descriptors();
        /* While it runs, the supervisor would otherwise see its processor time as of the last tick. */
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){0});
    } else {
        if (!process_silence() || holdings_may_exist()) return;
        close_range(0, TEMPLATE_CHANNEL - 1, 0);
        close_range(TEMPLATE_CHANNEL + 1, ~0U, 0);
        leftovers_remove();
    }
    if (channel_send(TEMPLATE_CHANNEL, &(Message){.kind = MESSAGE_EXIT, .value = status})) {
        channel_await_end(TEMPLATE_CHANNEL);
    }
}

/* An unconfined app may leave programs running, as it may under `java`. */
static void announce_unconfined_exit(int status) {
    terminal_spare_programs();
    announce_exit(status);
}

static bool send_profile_part(Bytes part) {
    enum { PATIENCE_MS = 1000 };
    while (!channel_send(TEMPLATE_CHANNEL, &(Message){.kind = MESSAGE_PROFILE, .payload = part})) {
        struct pollfd channel = {.fd = TEMPLATE_CHANNEL, .events = POLLOUT};
        if (errno != EAGAIN || TEMP_FAILURE_RETRY(poll(&channel, 1, PATIENCE_MS)) != 1) return false;
    }
    return true;
}

static void send_profile(Bytes profile, bool is_exiting) {
    (void)is_exiting;
    for (size_t done = 0, size_bytes = 1; size_bytes; done += size_bytes) {
        size_bytes = MIN(profile.size - done, sizeof(MessageSpace));
        if (!send_profile_part((Bytes){profile.bytes + done, size_bytes})) return;
    }
}

/* It is only a hint. */
static void send_folder_loads(uint32_t size_bytes) {
    if (!channel_send(TEMPLATE_CHANNEL, &(Message){.kind = MESSAGE_FOLDER_LOADS, .value = (int)size_bytes})) return;
}

static void take_cache_entries(const Assignment *assignment, const Message *message, AppRequest *app) {
    const int *next = message->descriptors + REQUEST_DESCRIPTOR_COUNT,
              *end = message->descriptors + message->descriptor_count;
    app->odex_descriptor = assignment->has_odex && next < end ? *next++ : -1;
    app->places = assignment->places;
    app->has_app_image = assignment->has_app_image && next < end;
    app->app_image_descriptor = *next;
    if (assignment->is_recorded) app->take_profile = send_profile;
    if (assignment->is_recorded) app->on_folder_loads = send_folder_loads;
    app->wants_full_profile = assignment->wants_full_profile;
}

/* Each first touch of a page costs a fault, so do now the ones that a request would cause. The same goes for the
 * processor's caches, in a child that has slept since. */
static void rehearse(MessageSpace *space) {
    static const char *arguments[] = {"-cp", "app.jar", "Main"};
    SCOPED_ARENA(arena);
    RunOptions options;
    Error error;
    CHECK(run_options_parse((Texts){.items = arguments, .count = COUNT_OF(arguments)}, true, NULL, &arena, &options,
                            &error));
    explicit_bzero(space, USUAL_ASSIGNMENT_BYTES);
    clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
    fflush(NULL);
}

/* All that needs no request. */
static bool prepare(const Heritage *heritage, const char *temporary_folder, Sandbox *sandbox, Error *error) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != heritage->supervisor || getsid(0) != getpid()) {
        return error_set_errno(error, "the zygote's child cannot start a session");
    }
    title_set("roe-app", "roe-app");
    if (temporary_folder && mkdir(temporary_folder, S_IRWXU) != 0 && !temporary_lacks_room(errno)) {
        return error_set_errno(error, "cannot create %s", temporary_folder);
    }
    if (heritage->is_confined &&
        !(sandbox_prepare(sandbox, &heritage->setup, error) &&
          (!temporary_folder || sandbox_add_temporary_folder(sandbox, temporary_folder, error)))) {
        return false;
    }
    return true;
}

static bool prime(const Message *order, const Heritage *heritage, const Sandbox *sandbox) {
    const int *next = order->descriptors + 1;
    int odex = order->value & PRIME_HAS_ODEX ? *next++ : -1;
    launch_map_ahead(odex, order->value & PRIME_HAS_APP_IMAGE ? *next : -1);
    working_set_fault_in(order->descriptors[0]);
    for (int i = 0; i < order->descriptor_count; i++) close(order->descriptors[i]);
    Message answer = {
        .kind = MESSAGE_PRIMED, .descriptors = {sandbox->paths.descriptor}, .descriptor_count = heritage->is_confined};
    return channel_send(TEMPLATE_CHANNEL, &answer);
}

static bool has_message(int timeout_ms) {
    return TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = TEMPLATE_CHANNEL, .events = POLLIN}, 1, timeout_ms)) == 1;
}

/* The assignment is usually moments away, and would otherwise have to wake an idle processor. */
static void give_way_awake(void) {
    enum { PATIENCE_NS = 100000 };
    int64_t deadline_ns = monotonic_now_ns() + PATIENCE_NS;
    do sched_yield();
    while (!has_message(0) && monotonic_now_ns() < deadline_ns);
}

/* Polls first, so that a child that is killed while it waits leaves its assignment unread, for another to get. */
static bool await_assignment(const Heritage *heritage, Launch *launch) {
    Message *message = &launch->message;
    if (!channel_send(TEMPLATE_CHANNEL, &(Message){.kind = MESSAGE_READY, .value = getpid()})) return false;
    while (has_message(-1) && channel_receive(TEMPLATE_CHANNEL, &launch->space, message)) {
        if (message->kind == MESSAGE_ROUSE) {
            rehearse(&launch->space);
            launch_rehearse_repairs(heritage->self);
            if (message->value == ROUSE_HAS_RECEIPT) give_way_awake();
        } else if (message->kind != MESSAGE_PRIME) {
            return true;
        } else if (!prime(message, heritage, &launch->sandbox)) {
            break;
        }
    }
    return false;
}

static void take_limits(const Heritage *heritage, const Request *request) {
    umask(request->umask);
    for (int resource = 0; resource < WIRE_LIMIT_COUNT; resource++) {
        struct rlimit limit = heritage->limits[resource];
        if (resource == RLIMIT_NOFILE) continue; /* java raises it to the hard limit */
        if (limit.rlim_cur == request->soft_limits[resource]) continue;
        limit.rlim_cur = MIN(request->soft_limits[resource], limit.rlim_max);
        setrlimit(resource, &limit);
    }
    cpu_set_t affinity;
    memcpy(&affinity, request->affinity, sizeof affinity);
    if (!CPU_EQUAL(&affinity, &heritage->affinity)) sched_setaffinity(0, sizeof affinity, &affinity);
}

static bool take_resource_limits(const RunOptions *options, Error *error) {
    VECTOR_FOR_EACH (given, &options->resource_limits) {
        if (setrlimit(given->resource, &given->limit) != 0)
            return error_set_errno(error, "--rlimit %d", given->resource);
    }
    return true;
}

static void take_environment(const Request *request, const RunOptions *options, const char *temporary_folder,
                             Arena *arena) {
    const char **variables = ARENA_ARRAY(arena, const char *, request->environment.count + 2), **next = variables;
    VECTOR_FOR_EACH (variable, &request->environment) {
        if (grants_allow_variable(options, *variable)) *next++ = *variable;
    }
    environ = (char **)variables;
    /* The programs that it starts cannot write to /tmp. */
    if (options->allow_exec && temporary_folder && !getenv("TMPDIR"))
        *next = arena_format(arena, "TMPDIR=%s", temporary_folder);
}

static bool take_descriptors(const Message *message, Error *error) {
    if (message->descriptor_count < REQUEST_DESCRIPTOR_COUNT) return error_set(error, "the app has no descriptors");
    for (int stream = DESCRIPTOR_INPUT; stream <= DESCRIPTOR_ERROR; stream++)
        dup2(message->descriptors[stream], stream);
    if (fchdir(message->descriptors[DESCRIPTOR_DIRECTORY]) != 0) {
        return error_set_errno(error, "cannot enter the working directory");
    }
    for (int i = 0; i < REQUEST_DESCRIPTOR_COUNT; i++) close(message->descriptors[i]);
    return true;
}

static bool specialise(const Heritage *heritage, Launch *launch, Error *error) {
    const Assignment *assignment = &launch->assignment;
    const Request *request = &assignment->request;
    RunOptions *options = &launch->options;
    Sandbox *sandbox = &launch->sandbox;
    if (!take_descriptors(&launch->message, error)) return false;
    if (!assignment_decode(launch->message.payload, &launch->arena, &launch->assignment))
        return error_set(error, "malformed assignment");
    if (!run_options_parse(request->arguments, true, &request->environment, &launch->arena, options, error))
        return false;
    CHECK(options->allow_all != heritage->is_confined);
    if (assignment->temporary_folder && !sandbox_add_temporary_folder(sandbox, assignment->temporary_folder, error))
        return false;
    take_cache_entries(assignment, &launch->message, &launch->app);
    title_set_for_app(options, assignment->preload.is_wanted);
    terminal_adopt();
    take_environment(request, options, sandbox->temporary_folder, &launch->arena);
    take_limits(heritage, request);
    if (heritage->is_confined && !sandbox_enter(sandbox, &assignment->grants, error)) return false;
    if (heritage->is_confined) denials_start(&heritage->setup, assignment);
    if (assignment->preload.is_wanted) return true;
    if (!take_resource_limits(options, error)) return false;
    VECTOR_FOR_EACH (note, &assignment->notes) report("%s", *note);
    return true;
}

static NO_RETURN void fail(const Error *error) {
    report("%s", error->message);
    _exit(EXIT_ROE_FAILED);
}

/* The app is left the mapping alone. */
static void start_tracing(Message *message) {
    PhaseMark woken = phase_mark_now();
    Error error;
    AUTO_CLOSE int log = message->descriptors[--message->descriptor_count];
    if (!trace_log_attach(log, &error)) {
        dup2(message->descriptors[DESCRIPTOR_ERROR], STDERR_FILENO);
        fail(&error);
    }
    trace_log->timeline.marks[PHASE_SANDBOX] = woken;
}

static void become_app(const Heritage *heritage, Launch *launch) {
    Error error;
    if (launch->message.value & ASSIGN_IS_TRACED && launch->message.descriptor_count) start_tracing(&launch->message);
    launch->app = (AppRequest){.options = &launch->options.java,
                               .on_exit = heritage->is_confined ? announce_exit : announce_unconfined_exit};
    if (!specialise(heritage, launch, &error)) fail(&error);
    launch->app.temporary_folder = launch->sandbox.temporary_folder;
    /* The app's programs, or an app zygote's children, may still be using the folder. */
    if (!launch->options.allow_exec && !launch->assignment.preload.is_wanted)
        leftovers_watch(launch->sandbox.temporary_folder);
    holdings_start();
    dump_descriptors_attend(&launch->app, heritage->is_confined);
    is_measured = launch->message.value & ASSIGN_IS_MEASURED;
    if (is_measured) witness_attend(&launch->app, &launch->options.limits);
}

/* An app's own zygote. It has no channel once it is ready: see zygote/preload/app_zygote.h. */

static void fork_children(void) {
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int descriptor = 0; descriptor <= TEMPLATE_CHANNEL; descriptor++) dup2(nowhere, descriptor);
    close(nowhere);
    record_limits(&zygotes_heritage);
    forking_settle_malloc();
    pid_t pid;
    while ((pid = forking_make_sibling()) > 0) continue;
    if (pid < 0) _exit(EXIT_ROE_FAILED);
}

static const AppRequest *await_preloaded_launch(void) {
    static SPARSE Launch launch;
    Error error;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    title_set("roe-app", "roe-app");
    if (!sandbox_prepare(&launch.sandbox, &zygotes_heritage.setup, &error)) fail(&error);
    second_try_expect_outer_rules();
    rehearse(&launch.space);
    working_set_fault_in(TEMPLATE_CHANNEL);
    if (setsid() < 0 || !channel_receive(TEMPLATE_CHANNEL, &launch.space, &launch.message)) _exit(EXIT_ROE_FAILED);
    become_app(&zygotes_heritage, &launch);
    return &launch.app;
}

static void order_preloading(const Heritage *heritage, Launch *launch) {
    static Preloading preloading;
    const PreloadOrder *order = &launch->assignment.preload;
    preloading = (Preloading){order->class_list, order->warm_up, order->code, fork_children, await_preloaded_launch};
    zygotes_heritage = *heritage;
    launch->app.preloading = &preloading;
    launch->app.memory_limit_bytes = launch->options.limits.amounts[LIMIT_MEMORY];
}

void app_main(const Heritage *heritage, const char *temporary_folder, bool rehearses) {
    static SPARSE Launch launch;
    Error error;
    if (!prepare(heritage, temporary_folder, &launch.sandbox, &error)) {
        channel_send_failure(TEMPLATE_CHANNEL, &error);
        _exit(EXIT_ROE_FAILED);
    }
    launch_prepare_child(heritage->self, rehearses);
    if (rehearses) rehearse(&launch.space);
    if (!await_assignment(heritage, &launch)) _exit(EXIT_ROE_FAILED);
    become_app(heritage, &launch);
    if (launch.assignment.preload.is_wanted) order_preloading(heritage, &launch);
    launch_run(heritage->self, &launch.app);
}
