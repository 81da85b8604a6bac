/* The supervisor's one loop, over descriptors, child processes and timers. Nothing that it calls may block.
 * The caller owns each watch or timer, and sets its first two fields; a zeroed one is inactive, and stopping or
 * pausing an inactive one does nothing. A callback may stop and free any of them, its own included. */
#pragma once

#include "base/macros.h"

#include <signal.h>

typedef struct {
    void (*on_readable)(void *context); /* also at end of file; called again while that holds */
    void *context;
    int descriptor;
    bool is_active;
} DescriptorWatch;

typedef struct {
    /* `status` is the exit status, or 128 + N after signal N. The process is reaped when this returns. */
    void (*on_end)(void *context, int status);
    void *context;
    pid_t pid;
    int signal; /* during on_end: the one that ended it, or 0 */
    bool is_active;
} ProcessWatch;

typedef struct {
    void (*on_time)(void *context); /* called once */
    void *context;
    int64_t due_us;
    size_t index; /* among the loop's timers */
    bool is_active;
} Timer;

typedef struct EventLoop EventLoop;

typedef struct {
    Timer timer;
    EventLoop *loop;
    DescriptorWatch *watch;
} BackOff;

/* Blocks SIGCHLD. The loop reaps every child of the process, watched or not. */
EventLoop *event_loop_new(void);
/* Blocks SIGTERM, SIGINT and SIGHUP, and returns a descriptor that is readable once one has come. */
int event_loop_open_stop_signals(void);
/* Waits for one event and handles it. */
void event_loop_turn(EventLoop *loop);

/* The watch takes the descriptor over. */
void event_loop_watch(EventLoop *loop, DescriptorWatch *watch, int descriptor);
void event_loop_pause(EventLoop *loop, DescriptorWatch *watch, bool is_paused);
/* Pauses it for a moment, as when `accept` lacks a descriptor and the loop would spin. `back_off` starts zeroed. */
void event_loop_back_off(EventLoop *loop, DescriptorWatch *watch, BackOff *back_off);
/* Calls on_readable when the descriptor can be written, or never will be. */
void event_loop_watch_for_room(EventLoop *loop, DescriptorWatch *watch, int descriptor);
/* Leaves the descriptor open. */
void event_loop_forget(EventLoop *loop, DescriptorWatch *watch);
/* Closes the descriptor. */
void event_loop_close(EventLoop *loop, DescriptorWatch *watch);

/* Returns false if `pid` is not a child, or has been reaped. */
bool event_loop_watch_process(EventLoop *loop, ProcessWatch *watch, pid_t pid);
void event_loop_forget_process(EventLoop *loop, ProcessWatch *watch);
/* The active watch of that process, or NULL. */
ProcessWatch *event_loop_find_process(const EventLoop *loop, pid_t pid);

/* The clock of the timers, and the processor time that the loop has used. */
int64_t event_loop_now_us(void);
int64_t event_loop_thread_cpu_us(void);
/* Starts the timer, or moves it. */
void event_loop_start_timer(EventLoop *loop, Timer *timer, int64_t delay_ms);
void event_loop_stop_timer(EventLoop *loop, Timer *timer);
