/* Timers that run on another process's processor time. An app can take memory, threads or disk only by running, so one
 * that sleeps needs no watching until its alarm rings. The kernel checks them at each clock tick. */
#pragma once

#include "base/hash_table.h"
#include "zygote/event_loop.h"

#include <time.h>

/* What all alarms share. */
typedef struct {
    DescriptorWatch signals;
    HashTable by_pid;
} Alarms;

/* Its owner sets the first two fields, and zeroes the rest. */
typedef struct {
    void (*on_ring)(void *context);
    void *context;
    pid_t pid; /* 0 until it has a timer */
    timer_t timer;
} Alarm;

void alarms_start(Alarms *alarms, EventLoop *loop);
/* Rings once, when the process has used `cpu_us` in all. Returns false if the kernel has no timer to spare. */
bool alarm_set(Alarms *alarms, Alarm *alarm, pid_t pid, uint64_t cpu_us);
void alarm_cancel(Alarms *alarms, Alarm *alarm);
