#include "zygote/system/android_session.h"

#include "base/memory.h"
#include "zygote/system/android_request.h"
#include "zygote/system/log.h"
#include "zygote/system/logged_launch.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { ALREADY_PRELOADED = 1 };

typedef struct {
    const AndroidSessions *all;
    int connection;        /* -1 once it has ended */
    DescriptorWatch watch; /* active while more bytes are needed */
    Timer resumption;
    Buffer received;
    size_t holder_count; /* the connection, and each app */
} Session;

typedef struct {
    Session *session;
    Arena arena;
    LoggedLaunch launch;
} Spawn;

static void let_go(Session *session) {
    if (--session->holder_count) return;
    const AndroidSessions *all = session->all;
    free(session);
    all->on_closed(all->context);
}

static void hang_up(Session *session) {
    event_loop_forget(session->all->loop, &session->watch);
    close(session->connection);
    session->connection = -1;
    buffer_free(&session->received);
    let_go(session);
}

/* One request in a turn of the loop. */
static void go_on(Session *session, bool has_replied) {
    if (has_replied) {
        event_loop_start_timer(session->all->loop, &session->resumption, 0);
    } else {
        hang_up(session);
    }
}

static void log_refusal(const Session *session, const char *cause) {
    log_report("refused a request of uid %u: %s", session->all->caller.uid, cause);
}

static void on_app_start(void *context) {
    Spawn *spawn = context;
    go_on(spawn->session, android_reply_with_pid(spawn->session->connection, spawn->launch.pid));
}

static void on_app_end(void *context) {
    Spawn *spawn = context;
    Session *session = spawn->session;
    if (!spawn->launch.pid) go_on(session, android_reply_with_pid(session->connection, -1));
    arena_free(&spawn->arena);
    free(spawn);
    let_go(session); // NOLINT(clang-analyzer-unix.Malloc): the app has held it until now
}

/* Takes over the arena, which holds the request. */
static void spawn_app(Session *session, const AndroidRequest *request, Arena *arena) {
    const AndroidSetup *setup = &session->all->setup;
    Texts arguments = {0};
    VECTOR_FOR_EACH (option, &setup->vm_options) VECTOR_PUSH_IN(arena, &arguments, *option);
    VECTOR_PUSH_IN(arena, &arguments, "-cp");
    VECTOR_PUSH_IN(arena, &arguments, setup->class_path);
    VECTOR_FOR_EACH (argument, &request->arguments) VECTOR_PUSH_IN(arena, &arguments, *argument);
    Spawn *spawn = memory_allocate(1, sizeof *spawn);
    *spawn = (Spawn){.session = session,
                     .arena = *arena,
                     .launch = {.loop = session->all->loop,
                                .name = request->name,
                                .identity = request->identity,
                                .arguments = arguments,
                                .on_start = on_app_start,
                                .on_end = on_app_end,
                                .context = spawn}};
    *arena = (Arena){0};
    session->holder_count++;
    logged_launch_start(&spawn->launch);
}

static void serve(Session *session, Texts words, Arena *arena) {
    const AndroidSetup *setup = &session->all->setup;
    int connection = session->connection;
    AndroidRequest request;
    Error error;
    if (!android_request_parse(words, &session->all->caller, arena, &request, &error) ||
        (request.kind == ANDROID_SPAWN && !setup->class_path &&
         !error_set(&error, "the zygote has no class path: start it with -cp or CLASSPATH"))) {
        log_refusal(session, error.message);
        go_on(session, android_reply_with_pid(connection, -1));
        return;
    }
    switch (request.kind) {
    case ANDROID_SPAWN: spawn_app(session, &request, arena); break;
    case ANDROID_GET_PID:
        go_on(session, android_reply_with_text(connection, arena_format(arena, "%d", getppid())));
        break;
    case ANDROID_QUERY_ABI_LIST: go_on(session, android_reply_with_text(connection, setup->abi_list)); break;
    case ANDROID_PRELOAD: go_on(session, android_reply_with_number(connection, ALREADY_PRELOADED)); break;
    case ANDROID_ANNOUNCEMENT: go_on(session, android_reply_with_number(connection, 0)); break;
    }
}

static void take_request(void *context) {
    Session *session = context;
    Buffer *received = &session->received;
    SCOPED_ARENA(arena);
    Texts words = {0};
    Reader reader = reader_over(buffer_bytes(received));
    Framing framing = android_request_split(&reader, &arena, &words);
    if (framing == FRAMING_PARTIAL) {
        if (!session->watch.is_active) event_loop_watch(session->all->loop, &session->watch, session->connection);
    } else if (framing == FRAMING_MALFORMED) {
        log_refusal(session, "it is not a count of words and then as many lines, in at most 32 KiB");
        android_reply_with_pid(session->connection, -1);
        hang_up(session);
    } else {
        event_loop_forget(session->all->loop, &session->watch);
        received->count -= reader.position;
        memmove(received->items, received->items + reader.position, received->count);
        serve(session, words, &arena);
    }
}

static void on_bytes(void *context) {
    Session *session = context;
    uint8_t bytes[4 * KIB];
    ssize_t got = read(session->connection, bytes, sizeof bytes);
    if (got > 0) {
        buffer_append(&session->received, bytes, (size_t)got);
        take_request(session);
    } else if (got == 0 || errno != EAGAIN) {
        hang_up(session);
    }
}

void android_session_start(const AndroidSessions *sessions, int connection, Bytes received) {
    Session *session = memory_allocate(1, sizeof *session);
    *session = (Session){.all = sessions,
                         .connection = connection,
                         .watch = {.on_readable = on_bytes, .context = session},
                         .resumption = {.on_time = take_request, .context = session},
                         .holder_count = 1};
    buffer_append(&session->received, received.bytes, received.size);
    go_on(session, true);
}
