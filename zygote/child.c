#include "zygote/child.h"

#include "base/file.h"
#include "base/memory.h"
#include "zygote/limits/usage.h"
#include "zygote/template_contract.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* An app that says more than this is not speaking through roe. */
enum { WORD_LIMIT = 16, PROFILE_PART_LIMIT = 8192 };

enum { RULESET_HOLD_MS = 4 };

static MessageSpace space;

static void announce_end(Child *child) {
    const ChildEvents *events = child->events;
    child->events = NULL;
    if (events) events->on_end(child->owner, child->status, child->signal);
}

static void announce_loss(Child *child, const char *cause) {
    const ChildEvents *events = child->events;
    child->events = NULL;
    if (events) events->on_lost(child->owner, child, cause);
}

static void finish(void *context, int remover_status) {
    (void)remover_status;
    Child *child = context;
    announce_end(child);
    child->all->live_count--;
    if (child->nest) nest_release(child->nest);
    working_set_release(child->working_set);
    free(child->temporary_path);
    arena_free(&child->arena);
    free(child);
}

static void release_ruleset(void *context) {
    Child *child = context;
    event_loop_stop_timer(child->all->loop, &child->ruleset_timer);
    file_close(&child->ruleset);
}

void child_clean_up(Child *child) {
    child->state = CHILD_CLEANING;
    release_ruleset(child);
    tether_cut(&child->tether);
    watchers_close(&child->watchers);
    event_loop_close(child->all->loop, &child->channel);
    file_close(&child->temporary_folder);
    pid_t remover = child->temporary_path ? temporary_folder_discard(child->temporary_path) : 0;
    if (!remover || !event_loop_watch_process(child->all->loop, &child->remover, remover)) finish(child, 0);
}

/* An unconfined app that ends by itself may leave programs running, as it may under `java`. */
static void kill_remains(const Child *child) {
    kill(child->temporary_path ? -child->process.pid : child->process.pid, SIGKILL);
}

static bool has_nothing_to_clean_up(const Child *child) {
    return !child->temporary_path ||
           (!child->grants.exec && temporary_folder_is_empty(child->temporary_folder, child->assigned));
}

/* Its word that it is ending may be false, but such an app has no way left to reach its caller's files or streams. */
static bool is_bare(const Child *child) {
    return child->temporary_path && child->grants.writable.count == 1 && has_nothing_to_clean_up(child) &&
           usage_holds_one_descriptor(child->process.pid);
}

/* The kernel would often tear it down where its caller is about to run. When launches come back to back, and so are not
 * primed, the supervisor needs its processor more. */
static void draw_to_this_processor(pid_t pid) {
    cpu_set_t here = {0};
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(pid, sizeof here, &here);
}

static void take_exit(Child *child, int status) {
    child->state = CHILD_ENDING;
    child->status = status;
    /* Tearing a VM down takes as long as the rest of a launch, so the caller does not wait for that. */
    if (child->is_measured ? child->is_bare : has_nothing_to_clean_up(child)) announce_end(child);
    if (child->working_set) working_set_note_run(child->working_set, child->process.pid);
    if (child->is_primed) draw_to_this_processor(child->process.pid);
    kill_remains(child);
}

static void hear_from_app(Child *child) {
    Message message;
    if (!channel_receive_bare(child->channel.descriptor, &space, &message)) {
        if (errno == ECONNRESET && child->has_been_told) return; /* its last words come after that error */
        if (errno == ECONNRESET) announce_loss(child, NULL);
    } else if (message.kind == MESSAGE_PROFILE) {
        if (child->events->on_profile) child->events->on_profile(child->owner, message.payload);
        if (++child->profile_part_count < PROFILE_PART_LIMIT) return;
    } else {
        child->is_bare = message.kind == MESSAGE_EXIT && child->is_measured && is_bare(child);
        child->events->on_word(child->owner, message.kind, message.value);
        if (message.kind == MESSAGE_EXIT) {
            take_exit(child, message.value & UINT8_MAX);
        } else if (++child->word_count < WORD_LIMIT) {
            return;
        }
    }
    event_loop_close(child->all->loop, &child->channel);
}

static void on_process_end(void *context, int status) {
    Child *child = context;
    while (child->state == CHILD_RUNNING && child->channel.is_active) hear_from_app(child);
    if (child->state == CHILD_WAITING) announce_loss(child, NULL);
    if (child->status < 0) {
        child->status = status;
        child->signal = child->process.signal;
    }
    kill_remains(child);
    child->state = CHILD_GONE;
    event_loop_close(child->all->loop, &child->channel);
    if (child->events) {
        child->events->on_gone(child->owner);
    } else {
        child_clean_up(child);
    }
}

/* An app's own zygote could have put anything in its place. */
static void open_temporary_folder(Child *child) {
    if (child->temporary_path)
        child->temporary_folder = open(child->temporary_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void hear_before_app(Child *child) {
    Message message;
    bool has_message = channel_receive(child->channel.descriptor, &space, &message);
    if (has_message && message.kind == MESSAGE_READY &&
        event_loop_watch_process(child->all->loop, &child->process, message.value)) {
        child->state = CHILD_WAITING;
        child->ready_us = event_loop_now_us();
        open_temporary_folder(child);
        if (child->events) {
            child->events->on_ready(child->owner, child);
        } else {
            child_abandon(child);
        }
        return;
    }
    if (has_message && message.kind == MESSAGE_PRIMED) {
        child->owes_answer = false;
        if (message.descriptor_count) child->ruleset = message.descriptors[0];
        return;
    }
    bool has_cause = has_message && message.kind == MESSAGE_FAILED;
    announce_loss(child, has_cause
                             ? arena_copy_text(&child->arena, (const char *)message.payload.bytes, message.payload.size)
                             : NULL);
    if (child->state == CHILD_FORKING) {
        child_clean_up(child);
    } else {
        child_abandon(child);
    }
}

static void on_message(void *context) {
    Child *child = context;
    if (child->state == CHILD_RUNNING) {
        hear_from_app(child);
    } else if (child->nest) { /* it is parked, so this is its end */
        event_loop_close(child->all->loop, &child->channel);
    } else {
        hear_before_app(child);
    }
}

static Child *child_new(Children *all, int channel, const ChildEvents *events, void *owner) {
    Child *child = memory_allocate(1, sizeof *child);
    *child = (Child){.events = events,
                     .owner = owner,
                     .all = all,
                     .channel = {.on_readable = on_message, .context = child},
                     .process = {.on_end = on_process_end, .context = child},
                     .remover = {.on_end = finish, .context = child},
                     .ruleset_timer = {.on_time = release_ruleset, .context = child},
                     .ruleset = -1,
                     .temporary_folder = -1,
                     .status = -1};
    all->live_count++;
    event_loop_watch(all->loop, &child->channel, channel);
    return child;
}

Child *child_adopt(Children *all, pid_t pid, ParkedCall call, Nest *nest, const ChildEvents *events, void *owner) {
    int ends[2];
    Error error;
    if (event_loop_find_process(all->loop, pid) || !channel_new(ends, &error)) return NULL;
    AUTO_CLOSE int far_end = ends[1];
    Child *child = child_new(all, ends[0], NULL, owner);
    /* It need not have asked to die with the supervisor, so it is tethered. */
    if (!event_loop_watch_process(all->loop, &child->process, pid) || !tether_tie(&child->tether, pid) ||
        !parked_call_give(&call, far_end, TEMPLATE_CHANNEL)) {
        if (child->process.is_active) event_loop_forget_process(all->loop, &child->process);
        child_clean_up(child);
        return NULL;
    }
    child->state = CHILD_WAITING;
    child->ready_us = event_loop_now_us();
    child->events = events;
    child->parked = call;
    child->nest = nest;
    nest->holder_count++;
    child->temporary_path = temporary_folder_name(nest->path);
    mkdir(child->temporary_path, S_IRWXU); /* on a full disk, it runs without */
    open_temporary_folder(child);
    return child;
}

Child *child_order(Children *all, int template_channel, bool is_confined, bool is_hurried, const ChildEvents *events,
                   void *owner, Error *error) {
    int ends[2];
    if (!channel_new(ends, error)) return NULL;
    AUTO_CLOSE int far_end = ends[1];
    Child *child = child_new(all, ends[0], events, owner);
    Message order = {.kind = MESSAGE_FORK,
                     .value = is_hurried ? FORK_IS_HURRIED : 0,
                     .descriptors = {far_end},
                     .descriptor_count = 1};
    if (is_confined) {
        child->temporary_path = temporary_folder_name(all->temporary_root);
        order.payload = (Bytes){(const uint8_t *)child->temporary_path, strlen(child->temporary_path) + 1};
    }
    /* If the template is gone, closing the far end reports the child as lost. */
    bool is_ordered = channel_send(template_channel, &order);
    (void)is_ordered;
    return child;
}

bool child_prime(Child *child, const Message *order, const ChildEvents *events, void *owner) {
    child->events = events;
    child->owner = owner;
    child->is_primed = child->owes_answer = true;
    if (channel_send(child->channel.descriptor, order)) return true;
    child_abandon(child);
    return false;
}

bool child_assign(Child *child, const Message *assignment, const Grants *grants, const ChildEvents *events,
                  void *owner) {
    clock_gettime(CLOCK_REALTIME_COARSE, &child->assigned);
    if (!channel_send(child->channel.descriptor, assignment)) {
        child_abandon(child);
        return false;
    }
    parked_call_resume(&child->parked);
    if (child->ruleset >= 0) event_loop_start_timer(child->all->loop, &child->ruleset_timer, RULESET_HOLD_MS);
    child->state = CHILD_RUNNING;
    child->is_measured = assignment->value & ASSIGN_IS_MEASURED;
    child->events = events;
    child->owner = owner;
    child->grants = grants_copy(grants, &child->arena);
    if (child->temporary_path) VECTOR_PUSH_IN(&child->arena, &child->grants.writable, child->temporary_path);
    return true;
}

bool child_tell(Child *child, const Message *message) {
    if (child->state != CHILD_RUNNING || !child->channel.is_active) return false;
    child->has_been_told = true;
    return channel_send(child->channel.descriptor, message);
}

/* A child of an app's own zygote makes its group only once it has its app. */
static void send_signal(const Child *child, int signal, bool to_group) {
    if (!to_group || kill(-child->process.pid, signal) != 0) kill(child->process.pid, signal);
}

void child_signal(const Child *child, int signal, bool to_group) {
    if (child->state == CHILD_RUNNING) send_signal(child, signal, to_group);
}

void child_kill(Child *child) {
    if (!child->process.is_active) return; /* either its pid is still to come, or it is gone */
    child->state = CHILD_ENDING;
    send_signal(child, SIGKILL, true);
    event_loop_close(child->all->loop, &child->channel);
}

void child_note_fork(const Child *child) {
    if (child->events) child->events->on_fork(child->owner);
}

void child_abandon(Child *child) {
    child->events = NULL;
    if (child->state == CHILD_GONE) {
        child_clean_up(child);
    } else {
        child_kill(child);
    }
}

Child *child_find_by_session(const Children *all, pid_t session) {
    ProcessWatch *watch = event_loop_find_process(all->loop, session);
    Child *child = watch && watch->on_end == on_process_end ? watch->context : NULL;
    return child && child->state == CHILD_RUNNING && child->events ? child : NULL;
}
