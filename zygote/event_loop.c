#include "zygote/event_loop.h"

#include "base/hash_table.h"
#include "base/memory.h"
#include "base/vector.h"

#include <limits.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CHILDREN_PER_SWEEP_MS = 256, BACK_OFF_MS = 20 };

struct EventLoop {
    int epoll;
    DescriptorWatch child_signals;
    Timer sweep;
    HashTable processes;
    VECTOR(Timer *) timers; /* a binary heap, with the first that is due on top */
    bool was_timer_last;    /* timers and descriptors take turns, so that neither starves the other */
};

static int64_t read_clock_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t event_loop_now_us(void) {
    return read_clock_us(CLOCK_MONOTONIC);
}

int64_t event_loop_thread_cpu_us(void) {
    return read_clock_us(CLOCK_THREAD_CPUTIME_ID);
}

static bool watches_pid(const void *entry, const void *key) {
    return ((const ProcessWatch *)entry)->pid == *(const pid_t *)key;
}

ProcessWatch *event_loop_find_process(const EventLoop *loop, pid_t pid) {
    return hash_table_find(&loop->processes, hash_word((uint64_t)pid), watches_pid, &pid);
}

/* Returns whether there was one to reap. */
static bool reap_child(EventLoop *loop, idtype_t which, pid_t pid) {
    /* The zombie keeps its pid from reuse while the callback kills what is left of its group. */
    siginfo_t end = {0};
    if (waitid(which, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid) return false;
    ProcessWatch *watch = event_loop_find_process(loop, end.si_pid);
    if (watch) {
        event_loop_forget_process(loop, watch);
        watch->signal = end.si_code == CLD_EXITED ? 0 : end.si_status;
        watch->on_end(watch->context, watch->signal ? 128 + watch->signal : end.si_status);
    }
    waitpid(end.si_pid, NULL, 0);
    return true;
}

static void sweep_children(void *loop) {
    while (reap_child(loop, P_ALL, 0)) continue;
}

/* Ends that come together send one signal, so the rest must be looked for. The kernel does that by going through all
 * the children, so the more there are, the less often it is asked to. */
static void reap_children(void *context) {
    EventLoop *loop = context;
    struct signalfd_siginfo delivered;
    if (read(loop->child_signals.descriptor, &delivered, sizeof delivered) < 0) return;
    reap_child(loop, P_PID, (pid_t)delivered.ssi_pid);
    int64_t delay_ms = loop->processes.count / CHILDREN_PER_SWEEP_MS;
    if (!delay_ms) {
        sweep_children(loop);
    } else if (!loop->sweep.is_active) {
        event_loop_start_timer(loop, &loop->sweep, delay_ms);
    }
}

int event_loop_open_stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

EventLoop *event_loop_new(void) {
    EventLoop *loop = memory_allocate(1, sizeof *loop);
    loop->epoll = epoll_create1(EPOLL_CLOEXEC);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    loop->sweep = (Timer){.on_time = sweep_children, .context = loop};
    loop->child_signals = (DescriptorWatch){.on_readable = reap_children, .context = loop};
    event_loop_watch(loop, &loop->child_signals, signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
    return loop;
}

void event_loop_turn(EventLoop *loop) {
    Timer *first = loop->timers.count ? loop->timers.items[0] : NULL;
    int64_t wait_ms = first ? (first->due_us - event_loop_now_us() + 999) / 1000 : -1;
    loop->was_timer_last = first && wait_ms <= 0 && !loop->was_timer_last;
    if (loop->was_timer_last) {
        event_loop_stop_timer(loop, first);
        first->on_time(first->context);
        return;
    }
    /* One event at a time, so that none is held for a watch that a callback has freed. */
    struct epoll_event event;
    if (epoll_wait(loop->epoll, &event, 1, first && wait_ms < 0 ? 0 : (int)MIN(wait_ms, INT_MAX)) == 1) {
        DescriptorWatch *watch = event.data.ptr;
        watch->on_readable(watch->context);
    }
}

static void add_watch(EventLoop *loop, DescriptorWatch *watch, int descriptor, uint32_t events) {
    watch->descriptor = descriptor;
    watch->is_active = true;
    struct epoll_event event = {.events = events, .data.ptr = watch};
    if (epoll_ctl(loop->epoll, EPOLL_CTL_ADD, descriptor, &event) != 0) memory_exhausted("epoll watches");
}

void event_loop_watch(EventLoop *loop, DescriptorWatch *watch, int descriptor) {
    add_watch(loop, watch, descriptor, EPOLLIN);
}

void event_loop_watch_for_room(EventLoop *loop, DescriptorWatch *watch, int descriptor) {
    add_watch(loop, watch, descriptor, EPOLLOUT);
}

void event_loop_pause(EventLoop *loop, DescriptorWatch *watch, bool is_paused) {
    struct epoll_event event = {.events = is_paused ? 0 : EPOLLIN, .data.ptr = watch};
    if (watch->is_active) epoll_ctl(loop->epoll, EPOLL_CTL_MOD, watch->descriptor, &event);
}

static void end_back_off(void *context) {
    BackOff *back_off = context;
    event_loop_pause(back_off->loop, back_off->watch, false);
}

void event_loop_back_off(EventLoop *loop, DescriptorWatch *watch, BackOff *back_off) {
    event_loop_stop_timer(loop, &back_off->timer);
    *back_off = (BackOff){.timer = {.on_time = end_back_off, .context = back_off}, .loop = loop, .watch = watch};
    event_loop_pause(loop, watch, true);
    event_loop_start_timer(loop, &back_off->timer, BACK_OFF_MS);
}

void event_loop_forget(EventLoop *loop, DescriptorWatch *watch) {
    if (watch->is_active) epoll_ctl(loop->epoll, EPOLL_CTL_DEL, watch->descriptor, NULL);
    watch->is_active = false;
}

void event_loop_close(EventLoop *loop, DescriptorWatch *watch) {
    if (!watch->is_active) return;
    event_loop_forget(loop, watch);
    close(watch->descriptor);
}

bool event_loop_watch_process(EventLoop *loop, ProcessWatch *watch, pid_t pid) {
    siginfo_t state;
    if (waitid(P_PID, (id_t)pid, &state, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
    watch->pid = pid;
    watch->is_active = true;
    hash_table_add(&loop->processes, NULL, hash_word((uint64_t)pid), watch);
    return true;
}

void event_loop_forget_process(EventLoop *loop, ProcessWatch *watch) {
    watch->is_active = false;
    hash_table_remove(&loop->processes, hash_word((uint64_t)watch->pid), watch);
}

static void put_timer(EventLoop *loop, Timer *timer, size_t index) {
    loop->timers.items[index] = timer;
    timer->index = index;
}

/* Moves the timer up or down the heap from `index` to where it belongs. */
static void settle_timer(EventLoop *loop, Timer *timer, size_t index) {
    Timer **heap = loop->timers.items;
    for (; index && heap[(index - 1) / 2]->due_us > timer->due_us; index = (index - 1) / 2) {
        put_timer(loop, heap[(index - 1) / 2], index);
    }
    for (size_t child; (child = 2 * index + 1) < loop->timers.count; index = child) {
        if (child + 1 < loop->timers.count && heap[child + 1]->due_us < heap[child]->due_us) child++;
        if (heap[child]->due_us >= timer->due_us) break;
        put_timer(loop, heap[child], index);
    }
    put_timer(loop, timer, index);
}

void event_loop_start_timer(EventLoop *loop, Timer *timer, int64_t delay_ms) {
    event_loop_stop_timer(loop, timer);
    timer->is_active = true;
    timer->due_us = event_loop_now_us() + delay_ms * 1000;
    VECTOR_PUSH(&loop->timers, timer);
    settle_timer(loop, timer, loop->timers.count - 1);
}

void event_loop_stop_timer(EventLoop *loop, Timer *timer) {
    if (!timer->is_active) return;
    timer->is_active = false;
    Timer *last = loop->timers.items[--loop->timers.count];
    if (last != timer) settle_timer(loop, last, timer->index);
}
