/* What belongs to one run of an app, and so to no image: its options, its start time, and its end. */
#pragma once

#include "libcore/launch.h"

/* Starts the app's clock and keeps `request`, which must last as long as the process. */
void process_begin(const AppRequest *request);
bool process_has_begun(void);
/* All defaults before process_begin. */
const AppRequest *process_request(void);
const JavaOptions *process_options(void);
int64_t process_start_time_ms(void);
int64_t process_uptime_ns(void);
/* The same at another reading of CLOCK_MONOTONIC. */
int64_t process_uptime_at_ns(int64_t ticks_ns);
/* Runtime.availableProcessors: -XX:ActiveProcessorCount, or else what affinity and the cgroup's quota allow. */
int32_t process_processor_count(void);
/* Whether the calling thread is the only one. */
bool process_has_one_thread(void);

/* The one way out: flushes C's streams, tells the request's on_exit, and ends the process without waiting for other
 * threads. It runs no Java. Any thread may call it, in the VM or out of it; the first caller's status wins. */
NO_RETURN void process_exit(int status);
/* The same, by a thread that has left the VM and holds none of its locks. */
NO_RETURN void process_exit_from(Thread *self, int status);
/* For AppRequest.on_exit. Returns whether no other thread can use a descriptor any more, having stopped them for good
 * if it could. */
bool process_silence(void);
