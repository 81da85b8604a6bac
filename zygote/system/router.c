#include "zygote/system/router.h"

#include "base/memory.h"
#include "zygote/installed/record.h"
#include "zygote/system/members.h"
#include "zygote/system/peer.h"
#include "zygote/system/refusal.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

/* init sends SIGKILL after 3 seconds. */
enum { STOP_DEADLINE_MS = 2500 };

typedef struct {
    const RouterSetup *setup;
    EventLoop *loop;
    Identity self;
    Namespaces namespaces;
    Members members;
    Refusals refusals;
    DescriptorWatch connections, signals;
    BackOff accepting;
    Timer stop_deadline;
    bool is_stopping, has_failed;
    Error *failure;
} Router;

/* The rules */

static Destination destination_for(const Router *router, const Identity *identity, Arena *arena) {
    const RouterSetup *setup = router->setup;
    if (!setup->is_shared) return (Destination){.identity = router->self, .cache_folder = setup->cache_folder};
    return (Destination){.identity = *identity,
                         .cache_folder = arena_format(arena, "%s/%u", setup->cache_folder, identity->uid)};
}

static bool admit_caller(const Router *router, int connection, Arena *arena, Identity *caller, Error *error) {
    if (!peer_identify(connection, &router->namespaces, arena, caller, error)) return false;
    return router->setup->is_shared || caller->uid == router->self.uid ||
           error_set(error, "this zygote serves only uid %u", router->self.uid);
}

static bool find_identity(const Router *router, const Identity *caller, const Identity *wanted, Arena *arena,
                          Destination *destination, Error *error) {
    bool is_own = identity_is_equivalent(caller, wanted);
    if (!is_own && caller->uid != 0) return error_set(error, "only root may ask for another uid, gid or groups");
    *destination = destination_for(router, is_own ? caller : wanted, arena);
    return true;
}

static bool find_app(const Router *router, const Identity *caller, const char *name, Arena *arena,
                     Destination *destination, Error *error) {
    if (!router->setup->is_shared) return find_identity(router, caller, caller, arena, destination, error);
    InstalledApp app;
    InstalledState state = installed_app_read(router->setup->store, name, arena, &app, error);
    if (state == INSTALLED_ABSENT) return error_set(error, "%s is not installed", name);
    if (state != INSTALLED_FOUND) return false;
    if (app.uid == 0) return error_set(error, "%s has no uid of its own: install it again", name);
    Identity member = identity_copy(caller, arena);
    VECTOR_PUSH_IN(arena, &member.groups, caller->gid);
    if (!installed_app_admits(&app, member.uid, member.groups.items, member.groups.count))
        return error_set(error, "uid %u may not launch %s", caller->uid, name);
    *destination =
        (Destination){.identity = {.uid = app.uid, .gid = app.uid}, .app = name, .cache_folder = app.cache_folder};
    return true;
}

static bool concerns(const Member *member, uid_t asker) {
    return !member->is_manager && (asker == 0 || member->app || member->identity.uid == asker);
}

/* Routing */

static void on_connection(void *context) {
    Router *router = context;
    int connection = accept4(router->connections.descriptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection < 0) {
        if (errno != EAGAIN) event_loop_back_off(router->loop, &router->connections, &router->accepting);
        return;
    }
    SCOPED_ARENA(arena);
    Identity caller;
    Error error;
    if (admit_caller(router, connection, &arena, &caller, &error)) {
        Destination destination = destination_for(router, &caller, &arena);
        Handover handover = {
            .kind = HANDOVER_CONNECTION, .launcher = caller.uid, .descriptors = {connection}, .descriptor_count = 1};
        if (members_deliver(&router->members, &destination, &handover, &error)) {
            connection_discard(connection);
            return;
        }
    }
    refusals_add(&router->refusals, connection, error.message);
}

/* Who sent it is the router's own knowledge, whatever the message says. */
static void pass_on(Router *router, const Member *sender, const Handover *received) {
    SCOPED_ARENA(arena);
    const Identity *caller = &sender->identity;
    int descriptor = received->descriptors[0];
    Handover handover = {
        .kind = received->kind, .launcher = caller->uid, .descriptors = {descriptor}, .descriptor_count = 1};
    Destination destination;
    Error error;
    bool is_allowed = router->is_stopping ? error_set(&error, "the zygote was stopped")
                      : received->text
                          ? find_app(router, caller, received->text, &arena, &destination, &error)
                          : find_identity(router, caller, &received->identity, &arena, &destination, &error);
    if (!is_allowed || !members_deliver(&router->members, &destination, &handover, &error)) {
        if (handover.kind == HANDOVER_CONNECTION) {
            refusals_add(&router->refusals, descriptor, error.message);
            return;
        }
        handover.text = error.message;
        member_send(sender, &handover);
    }
    connection_discard(descriptor);
}

static void spread_question(const Router *router, const Member *sender, Handover question) {
    question.launcher = sender->identity.uid;
    bool has_missed = false;
    for (const Member *member = TAILQ_FIRST(&router->members.all); member; member = TAILQ_NEXT(member, link)) {
        if (member != sender && concerns(member, question.launcher) && !member_send(member, &question))
            has_missed |= errno != EPIPE && errno != ECONNRESET;
    }
    if (has_missed) send(question.descriptors[SURVEY_PENDING], "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void on_member_message(void *context, Member *sender, const Handover *handover) {
    Router *router = context;
    bool may_ask = !sender->app;
    if (may_ask && (handover->kind == HANDOVER_CONNECTION || handover->kind == HANDOVER_PARCEL)) {
        pass_on(router, sender, handover);
        return;
    }
    if (may_ask && handover->kind == HANDOVER_SURVEY) spread_question(router, sender, *handover);
    for (int i = 0; i < handover->descriptor_count; i++) connection_discard(handover->descriptors[i]);
}

/* Its life */

/* Those who connect from now on wait in the socket's queue for a successor. */
static void stop(void *context) {
    Router *router = context;
    if (router->is_stopping) return;
    router->is_stopping = true;
    event_loop_close(router->loop, &router->connections);
    event_loop_close(router->loop, &router->signals);
    members_stop(&router->members);
    event_loop_start_timer(router->loop, &router->stop_deadline, STOP_DEADLINE_MS);
}

static void on_stop_deadline(void *context) {
    members_signal(&((Router *)context)->members, SIGKILL);
}

static void on_manager_end(void *context, int status) {
    Router *router = context;
    if (router->is_stopping) {
        members_stop(&router->members);
        return;
    }
    router->has_failed = true;
    error_set(router->failure, "the app manager ended with status %d, so the zygote ends too", status);
    stop(router);
}

bool router_run(const RouterSetup *setup, Error *error) {
    static Arena arena;
    static Router router;
    EventLoop *loop = event_loop_new();
    router = (Router){.setup = setup,
                      .loop = loop,
                      .self = identity_of_self(&arena),
                      .members = {.loop = loop,
                                  .command = setup->member_command,
                                  .maximum_count = setup->maximum_supervisors,
                                  .on_message = on_member_message,
                                  .on_manager_end = on_manager_end,
                                  .context = &router,
                                  .all = TAILQ_HEAD_INITIALIZER(router.members.all)},
                      .connections = {.on_readable = on_connection, .context = &router},
                      .signals = {.on_readable = stop, .context = &router},
                      .stop_deadline = {.on_time = on_stop_deadline, .context = &router},
                      .failure = error};
    refusals_open(&router.refusals, loop);
    event_loop_watch(loop, &router.signals, event_loop_open_stop_signals());
    if (!peer_find_own_namespaces(&router.namespaces, error)) return false;
    if (setup->starts_manager && !members_start_manager(&router.members, error)) return false;
    event_loop_watch(loop, &router.connections, setup->socket);
    while (!router.is_stopping || router.members.count) event_loop_turn(loop);
    return !router.has_failed;
}
