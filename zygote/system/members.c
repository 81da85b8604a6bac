#include "zygote/system/members.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/program.h"
#include "zygote/channel.h"
#include "zygote/options.h"
#include "zygote/request.h"
#include "zygote/system/refusal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    KEPT_IDLE = 64,
    MAXIMUM_FOR_ONE_UID = 32, /* its processes may differ in their groups */
    HURRIED_AT_EACH_START = 2,
    QUEUE_BYTES = 512 * KIB, /* about 1,400 connections */
};

static bool serves(const void *entry, const void *key) {
    const Member *member = entry;
    const Destination *wanted = key;
    return identity_equals(&member->identity, &wanted->identity) &&
           (member->app && wanted->app ? text_equals(member->app, wanted->app) : member->app == wanted->app);
}

static void withdraw(Member *member) {
    member->is_serving = false;
    hash_table_remove(&member->all->serving, hash_word(member->identity.uid), member);
}

static void move_to_end(Member *member) {
    TAILQ_REMOVE(&member->all->all, member, link);
    TAILQ_INSERT_TAIL(&member->all->all, member, link);
}

bool member_send(const Member *member, const Handover *handover) {
    errno = EPIPE;
    return member->channel.is_active && handover_send(member->channel.descriptor, handover);
}

static void dismiss(Member *member) {
    withdraw(member);
    if (!member->channel.is_active) return;
    event_loop_forget(member->all->loop, &member->channel);
    connection_discard(member->channel.descriptor);
}

static void on_message(void *context) {
    Member *member = context;
    SCOPED_ARENA(arena);
    Handover handover;
    if (!handover_receive(member->channel.descriptor, &arena, &handover)) {
        for (int i = 0; i < handover.descriptor_count; i++) connection_discard(handover.descriptors[i]);
        dismiss(member);
    } else if (handover.kind == HANDOVER_LEAVING) {
        withdraw(member);
        if (!member_send(member, &(Handover){.kind = HANDOVER_RELEASED})) shutdown(member->channel.descriptor, SHUT_WR);
    } else {
        member->all->on_message(member->all->context, member, &handover);
    }
}

static void member_free(Member *member) {
    arena_free(&member->arena);
    free(member);
}

static void on_end(void *context, int status) {
    Member *member = context;
    Members *members = member->all;
    bool is_manager = member->is_manager;
    dismiss(member);
    TAILQ_REMOVE(&members->all, member, link);
    members->count--;
    member_free(member);
    if (is_manager) members->on_manager_end(members->context, status);
}

/* A supervisor has another user's rights, so of the environment it gets only what any app may see. */
static const char *const *environment_for(const Member *member, Arena *arena) {
    Texts own = texts_over(environ), given = {0};
    VECTOR_FOR_EACH (variable, &own) {
        if (member->is_manager || request_is_locale_variable(*variable) || text_after(*variable, "TZ="))
            VECTOR_PUSH_IN(arena, &given, *variable);
    }
    VECTOR_PUSH_IN(arena, &given, NULL);
    return given.items;
}

static pid_t spawn(const Member *member, const char *cache_folder, int channel, Error *error) {
    SCOPED_ARENA(arena);
    Texts words = {0};
    VECTOR_FOR_EACH (word, &member->all->command) VECTOR_PUSH_IN(&arena, &words, *word);
    VECTOR_PUSH_IN(&arena, &words, member->is_manager ? "--role=" ROLE_MANAGER : "--role=" ROLE_SUPERVISOR);
    if (cache_folder) VECTOR_PUSH_IN(&arena, &words, arena_format(&arena, "--cache=%s", cache_folder));
    VECTOR_PUSH_IN(&arena, &words, NULL);
    const int descriptors[] = {-1, -1, STDERR_FILENO, [HANDOVER_CHANNEL] = channel};
    return program_start(&(Program){words.items, environment_for(member, &arena), descriptors, COUNT_OF(descriptors)},
                         error);
}

static Member *start(Members *members, const Destination *destination, bool is_manager, Error *error) {
    int ends[2];
    if (!channel_new(ends, error)) return NULL;
    AUTO_CLOSE int far_end = ends[1];
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    if (setsockopt(ends[0], SOL_SOCKET, SO_SNDBUFFORCE, &(int){QUEUE_BYTES}, sizeof(int)) != 0)
        setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){QUEUE_BYTES}, sizeof(int));

    Member *member = memory_allocate(1, sizeof *member);
    *member = (Member){.all = members,
                       .is_manager = is_manager,
                       .channel = {.on_readable = on_message, .context = member},
                       .process = {.on_end = on_end, .context = member}};
    member->identity = identity_copy(&destination->identity, &member->arena);
    member->app = destination->app ? arena_format(&member->arena, "%s", destination->app) : NULL;
    Handover welcome = {.kind = HANDOVER_WELCOME, .identity = member->identity, .text = member->app};
    pid_t pid = handover_send(ends[0], &welcome) || error_set_errno(error, "cannot start a supervisor")
                    ? spawn(member, destination->cache_folder, far_end, error)
                    : -1;
    if (pid < 0 || !event_loop_watch_process(members->loop, &member->process, pid)) {
        close(ends[0]);
        member_free(member);
        return NULL;
    }
    event_loop_watch(members->loop, &member->channel, ends[0]);
    TAILQ_INSERT_TAIL(&members->all, member, link);
    members->count++;
    return member;
}

bool members_start_manager(Members *members, Error *error) {
    SCOPED_ARENA(arena);
    return start(members, &(Destination){.identity = identity_of_self(&arena)}, true, error);
}

/* Only a supervisor knows whether it is idle. One that is not goes to the back, so all are asked in time. */
static void thin_out(Members *members) {
    if (members->count < MIN(KEPT_IDLE, members->maximum_count / 2)) return;
    for (size_t i = 0; i < MIN(HURRIED_AT_EACH_START, members->count); i++) {
        Member *oldest = TAILQ_FIRST(&members->all);
        if (oldest->is_serving) member_send(oldest, &(Handover){.kind = HANDOVER_HURRY});
        move_to_end(oldest);
    }
}

static bool has_room(const Members *members, uid_t uid, Error *error) {
    size_t count = 0, own_count = 0;
    for (const Member *member = TAILQ_FIRST(&members->all); member; member = TAILQ_NEXT(member, link)) {
        count += !member->is_manager;
        own_count += member->identity.uid == uid;
    }
    if (own_count >= MAXIMUM_FOR_ONE_UID)
        return error_set(error, "the system zygote already has %d supervisors for uid %u", MAXIMUM_FOR_ONE_UID, uid);
    return count < members->maximum_count ||
           error_set(error, "the system zygote is full: it has %zu supervisors, its --maximum-supervisors", count);
}

static Member *find_or_start(Members *members, const Destination *destination, Error *error) {
    uint32_t hash = hash_word(destination->identity.uid);
    Member *member = hash_table_find(&members->serving, hash, serves, destination);
    if (member) return member;
    thin_out(members);
    member = has_room(members, destination->identity.uid, error) ? start(members, destination, false, error) : NULL;
    if (!member) return NULL;
    member->is_serving = true;
    hash_table_add(&members->serving, NULL, hash, member);
    return member;
}

bool members_deliver(Members *members, const Destination *destination, const Handover *handover, Error *error) {
    uid_t uid = destination->identity.uid;
    for (int attempt = 0; attempt < 2; attempt++) {
        Member *member = find_or_start(members, destination, error);
        if (!member) return false;
        move_to_end(member);
        if (member_send(member, handover)) return true;
        if (errno == EAGAIN) return error_set(error, "too many requests are waiting for the supervisor of uid %u", uid);
        error_set_errno(error, "the system zygote cannot reach the supervisor of uid %u", uid);
        if (errno != EPIPE && errno != ECONNRESET) break;
        withdraw(member); /* it has just died */
    }
    return false;
}

void members_stop(const Members *members) {
    for (const Member *member = TAILQ_FIRST(&members->all); member; member = TAILQ_NEXT(member, link)) {
        if (member->is_manager && kill(member->process.pid, SIGTERM) == 0) return;
    }
    members_signal(members, SIGTERM);
}

void members_signal(const Members *members, int signal) {
    for (const Member *member = TAILQ_FIRST(&members->all); member; member = TAILQ_NEXT(member, link)) {
        kill(member->process.pid, signal);
    }
}
