#include "zygote/supervisor.h"

#include "base/file.h"
#include "base/memory.h"
#include "zygote/installed/launch.h"
#include "zygote/listener.h"
#include "zygote/preload/app_zygotes.h"
#include "zygote/run.h"
#include "zygote/system/link.h"
#include "zygote/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SILENCE_WHEN_FULL_MS = 100,
    STOP_DEADLINE_MS = 5000,
    MAXIMUM_UNFINISHED_REQUESTS = 256,
    /* Callers are admitted only while none of them can come to lack a descriptor. */
    DESCRIPTORS_PER_CLIENT = 16,
    DESCRIPTORS_RESERVED = 128,
    MINIMUM_CLIENT_CAPACITY = 4,
    /* A caller in the backlog has descriptors in transit, and the kernel lets no process send any while its user has
     * more in transit than its soft limit, often 1,024. Callers beyond the backlog wait in connect, and have none. */
    MAXIMUM_BACKLOG = 128,
};

/* A file that must stay as it was when the supervisor started. */
typedef struct {
    const char *path;
    struct stat status; /* zeroed if it was absent */
} Foundation;

typedef enum {
    SERVING,
    RETIRING, /* takes no new launch, and lets its apps finish */
    STOPPING, /* has killed everything, and waits for the ends */
    STOPPED,
} SupervisorState;

struct Supervisor {
    const ZygoteSetup *setup;
    SupervisorState state;
    EventLoop *loop;
    Arena arena;
    VECTOR(Foundation) foundations;
    Listener listener;
    DescriptorWatch connections, signals;
    BackOff accepting;
    Timer idle, crowding, stop_deadline;
    unsigned idle_seconds;
    ClientHandlers handlers;
    size_t client_count, client_capacity;
    unsigned long launch_count;
    Children children;
    bool lacks_folder; /* the root of the temporary folders could not be made */
    Runs runs;
};

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static void add_foundation(Supervisor *supervisor, const char *folder, const char *name) {
    const char *path = arena_format(&supervisor->arena, "%s/%s", folder, name);
    VECTOR_PUSH_IN(&supervisor->arena, &supervisor->foundations, (Foundation){path, status_of(path)});
}

/* Not by the ctime, which a new link to the file changes too. */
static bool has_changed(const Foundation *foundation) {
    struct stat then = foundation->status, now = status_of(foundation->path);
    if (!file_is_same(&now, &then)) return true;
    return !S_ISDIR(now.st_mode) &&
           (now.st_size != then.st_size || memcmp(&now.st_mtim, &then.st_mtim, sizeof now.st_mtim) != 0);
}

static void retire(Supervisor *supervisor) {
    if (supervisor->state != SERVING) return;
    supervisor->state = RETIRING;
    if (supervisor->setup->link) {
        system_link_leave(supervisor->setup->link);
    } else {
        listener_step_aside(&supervisor->listener, &supervisor->arena);
    }
}

/* Returns whether a launch should go to a successor. */
static bool retire_if_outdated(void *context) {
    Supervisor *supervisor = context;
    /* The disk was full. Once this succeeds, a foundation has changed, and a successor starts with all its folders. */
    Error still_full;
    if (supervisor->lacks_folder)
        supervisor->lacks_folder = !paths_make_user_folder(supervisor->children.temporary_root, &still_full);
    VECTOR_FOR_EACH (foundation, &supervisor->foundations) {
        if (has_changed(foundation)) retire(supervisor);
    }
    return supervisor->state != SERVING;
}

static void stop(Supervisor *supervisor) {
    if (supervisor->state >= STOPPING) return;
    retire(supervisor);
    supervisor->state = STOPPING;
    if (!supervisor->setup->link) {
        listener_unlink(&supervisor->listener);
        event_loop_close(supervisor->loop, &supervisor->connections);
    }
    runs_close(&supervisor->runs, "the zygote was stopped");
    event_loop_start_timer(supervisor->loop, &supervisor->stop_deadline, STOP_DEADLINE_MS);
}

static void reply_with_status(const Supervisor *supervisor, Client *client) {
    SCOPED_BUFFER(text);
    buffer_format(&text, "zygote: pid %d, %zu running, %lu launched\nsocket: %s\njdk: %s", getpid(),
                  supervisor->runs.count - app_zygotes_run_count(supervisor->runs.app_zygotes),
                  supervisor->launch_count, supervisor->listener.path, supervisor->setup->jdk);
    buffer_format(&text, "\n" WIRE_STATUS_STORE_LABEL "%s", supervisor->setup->folders.data);
    buffer_format(&text, "\ncache: %s", supervisor->setup->folders.cache);
    if (supervisor->setup->stored_list) {
        buffer_format(&text, "\npreloaded classes: %s (%.8s)", supervisor->setup->list_name,
                      basename(supervisor->setup->stored_list));
    }
    pool_describe(supervisor->runs.pool, &text);
    size_t primed_count = regulars_count_children(supervisor->runs.regulars);
    if (primed_count) buffer_format(&text, "\nprimed children: %zu", primed_count);
    app_zygotes_describe(supervisor->runs.app_zygotes, &text);
    client_reply(client, EXIT_SUCCESS, buffer_text(&text));
}

static void launch(Supervisor *supervisor, Client *client) {
    regulars_rouse(supervisor->runs.regulars, &client->request);
    if (retire_if_outdated(supervisor)) {
        client_reply(client, WIRE_STATUS_RETRY, NULL);
        return;
    }
    supervisor->launch_count += !client->request.only_compiles;
    client_send_receipt(client);
    run_start(&supervisor->runs, client);
}

static void on_request(void *context, Client *client) {
    Supervisor *supervisor = context;
    if (client->request.kind == REQUEST_STATUS) {
        reply_with_status(supervisor, client);
    } else if (client->request.kind == REQUEST_QUESTION) {
        roster_serve(&supervisor->runs.roster, supervisor->setup, client);
    } else if (client->request.kind == REQUEST_STOP) {
        stop(supervisor);
        fcntl(client->connection.descriptor, F_DUPFD_CLOEXEC, 0); /* so that the connection ends when we do */
        client_reply(client, EXIT_SUCCESS, NULL);
    } else if (client->request.kind == REQUEST_RETIRE) {
        retire(supervisor);
        client_reply(client, EXIT_SUCCESS, NULL);
    } else if (!installed_launch_forward(supervisor->setup, client)) {
        launch(supervisor, client);
    }
}

static void on_client_closed(void *context) {
    Supervisor *supervisor = context;
    if (supervisor->client_count == supervisor->client_capacity)
        event_loop_pause(supervisor->loop, &supervisor->connections, false);
    if (--supervisor->client_count || !supervisor->idle_seconds) return;
    event_loop_start_timer(supervisor->loop, &supervisor->idle, supervisor->idle_seconds * (int64_t)1000);
}

/* A spare connection of libroe must not keep a place from a caller that has a launch. */
static void make_room(void *context) {
    Supervisor *supervisor = context;
    if (supervisor->client_count == supervisor->client_capacity) clients_dismiss_silent(&supervisor->handlers);
}

/* While the socket is paused, callers wait in its queue. */
static void on_connection(void *context) {
    Supervisor *supervisor = context;
    if (supervisor->client_count == supervisor->client_capacity) {
        event_loop_pause(supervisor->loop, &supervisor->connections, true);
        event_loop_start_timer(supervisor->loop, &supervisor->crowding, SILENCE_WHEN_FULL_MS);
        return;
    }
    if (supervisor->setup->link) {
        if (!system_link_receive(supervisor->setup->link)) {
            event_loop_close(supervisor->loop, &supervisor->connections);
            retire(supervisor);
        }
        return;
    }
    int connection = listener_accept(supervisor->connections.descriptor);
    if (connection >= 0) {
        supervisor->client_count++;
        client_start(&supervisor->handlers, connection);
    } else if (errno != EAGAIN && errno != EPERM) {
        event_loop_back_off(supervisor->loop, &supervisor->connections, &supervisor->accepting);
    }
}

static size_t find_client_capacity(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t available = limit.rlim_cur - MIN(limit.rlim_cur, DESCRIPTORS_RESERVED);
    return MAX(available / DESCRIPTORS_PER_CLIENT, MINIMUM_CLIENT_CAPACITY);
}

static void on_idle(void *context) {
    Supervisor *supervisor = context;
    if (!supervisor->client_count) retire(supervisor);
}

static void on_stop_signal(void *context) {
    Supervisor *supervisor = context;
    event_loop_close(supervisor->loop, &supervisor->signals);
    stop(supervisor);
}

static void on_stop_deadline(void *context) {
    ((Supervisor *)context)->state = STOPPED;
}

static void on_client_opened(void *context) {
    ((Supervisor *)context)->client_count++;
}

static bool on_first_bytes(void *context, int connection, Bytes received) {
    SystemLink *link = ((Supervisor *)context)->setup->link;
    return link && system_link_take_android(link, connection, received);
}

static void on_question(void *context, uid_t asker, const char *question, Buffer *answer) {
    roster_answer(&((Supervisor *)context)->runs.roster, asker, question, answer);
}

/* Returns the descriptor by which connections come, or -1. */
static int open_door(Supervisor *supervisor, const char *socket, Error *error) {
    SystemLink *link = supervisor->setup->link;
    int backlog = (int)MIN(supervisor->client_capacity, MAXIMUM_BACKLOG);
    if (!link) return listener_open(&supervisor->listener, socket, backlog, error);
    supervisor->listener.path = "the system zygote's";
    return system_link_attach(link, &(LinkHandlers){&supervisor->handlers, on_client_opened, on_idle, on_question});
}

static bool has_work(const Supervisor *supervisor) {
    const SystemLink *link = supervisor->setup->link;
    return supervisor->client_count || (link && !system_link_is_released(link));
}

Supervisor *supervisor_new(const ZygoteSetup *setup, const char *socket, unsigned idle_seconds, Error *error) {
    Supervisor *self = memory_allocate(1, sizeof *self);
    EventLoop *loop = event_loop_new();
    size_t capacity = find_client_capacity();
    *self = (Supervisor){
        .setup = setup,
        .loop = loop,
        .connections = {.on_readable = on_connection, .context = self},
        .signals = {.on_readable = on_stop_signal, .context = self},
        .idle = {.on_time = on_idle, .context = self},
        .crowding = {.on_time = make_room, .context = self},
        .stop_deadline = {.on_time = on_stop_deadline, .context = self},
        .idle_seconds = idle_seconds,
        .client_capacity = capacity,
        .handlers = {on_request, retire_if_outdated, on_first_bytes, on_client_closed, self, loop,
                     .maximum_unfinished = MIN(capacity / 2, MAXIMUM_UNFINISHED_REQUESTS),
                     .unfinished = TAILQ_HEAD_INITIALIZER(self->handlers.unfinished)},
        .children = {.loop = loop, .temporary_root = temporary_root_new(setup->folders.cache, error)},
    };
    if (!self->children.temporary_root) return NULL;
    event_loop_watch(loop, &self->signals, event_loop_open_stop_signals());
    int descriptor = open_door(self, socket, error);
    if (descriptor < 0) {
        rmdir(self->children.temporary_root);
        return NULL;
    }
    event_loop_watch(loop, &self->connections, descriptor);
    runs_open(&self->runs, setup, &self->children);

    add_foundation(self, setup->private_folder, "../../bin/roe-zygote");
    add_foundation(self, setup->private_folder, "roe-template");
    add_foundation(self, setup->private_folder, "roe-cache-job");
    add_foundation(self, setup->private_folder, "boot.image");
    add_foundation(self, setup->jdk_as_named, "lib/modules");
    add_foundation(self, self->children.temporary_root, ".");
    self->lacks_folder = access(self->children.temporary_root, F_OK) != 0;
    app_zygotes_set_idle_seconds(self->runs.app_zygotes, idle_seconds);
    if (idle_seconds) event_loop_start_timer(loop, &self->idle, idle_seconds * (int64_t)1000);
    return self;
}

void supervisor_run(Supervisor *supervisor) {
    while (supervisor->state == SERVING || (supervisor->state == RETIRING && has_work(supervisor))) {
        event_loop_turn(supervisor->loop);
    }
    stop(supervisor);
    while (supervisor->state == STOPPING && supervisor->children.live_count) event_loop_turn(supervisor->loop);
    rmdir(supervisor->children.temporary_root);
}
