#include "libcore/system/process.h"

#include "base/trace_log.h"
#include "libcore/app_image/app_recording.h"
#include "libcore/native_libraries.h"
#include "libcore/system/clock.h"
#include "libcore/system/processors.h"
#include "runtime/code/perf_map.h"
#include "runtime/object.h"
#include "runtime/stack.h"

#include <stdio.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <unistd.h>

static const JavaOptions default_options;
static AppRequest app = {.options = &default_options, .odex_descriptor = -1};
static __thread Thread *exiting_thread;
static int64_t start_time_ms, start_ticks_ns;

void process_begin(const AppRequest *request) {
    app = *request;
    start_time_ms = clock_read_ns(CLOCK_REALTIME) / NS_PER_MS;
    start_ticks_ns = clock_read_ns(CLOCK_MONOTONIC);
}

bool process_has_begun(void) {
    return app.options != &default_options;
}

const AppRequest *process_request(void) {
    return &app;
}

const JavaOptions *process_options(void) {
    return app.options;
}

int64_t process_start_time_ms(void) {
    return start_time_ms;
}

int64_t process_uptime_ns(void) {
    return process_uptime_at_ns(clock_read_ns(CLOCK_MONOTONIC));
}

int64_t process_uptime_at_ns(int64_t ticks_ns) {
    return ticks_ns - start_ticks_ns;
}

int32_t process_processor_count(void) {
    uint64_t given = app.options->active_processor_count;
    return given ? (int32_t)MIN(given, INT32_MAX) : processors_available();
}

/* libc knows only whether there has ever been another, in this process or in the one that it was forked from. */
bool process_has_one_thread(void) {
    enum { LINKS_WITH_ONE_THREAD = 3 };
    struct stat threads;
    return __libc_single_threaded ||
           (stat("/proc/self/task", &threads) == 0 && threads.st_nlink == LINKS_WITH_ONE_THREAD);
}

/* The world is stopped, which holds every thread but those in native methods. Of those, Java knows which are waiting,
 * except for the reference handler. One with no peer is the VM's own. */
static bool may_be_in_native(const Thread *thread) {
    const Method *method = thread->top_frame ? thread->top_frame->method : NULL;
    if (!thread->peer || !method || (method->kind != METHOD_IS_JNI && method->kind != METHOD_IS_DIRECT_NATIVE))
        return false;
    if (OBJECT_FIELD(int32_t, ref_decode(thread->peer), FIELD_THREAD_STATUS) != JAVA_THREAD_RUNNABLE) return false;
    return !method->class->is_from_jdk || !text_equals(method->name, "waitForReferencePendingList");
}

static bool stop_other_threads(Thread *self) {
    thread_enter_vm(self);
    world_stop(self);
    for (const Thread *thread = world_threads(); thread; thread = thread->next) {
        if (thread != self && may_be_in_native(thread)) return false;
    }
    return true;
}

bool process_silence(void) {
    if (__libc_single_threaded) return true;
    if (!exiting_thread || native_libraries_may_have_threads()) return process_has_one_thread();
    return stop_other_threads(exiting_thread);
}

void process_exit_from(Thread *self, int status) {
    exiting_thread = self;
    process_exit(status);
}

void process_exit(int status) {
    static bool is_exiting;
    if (__atomic_exchange_n(&is_exiting, true, __ATOMIC_SEQ_CST)) {
        for (;;) pause();
    }
    trace_phase(PHASE_EXIT);
    perf_map_finish();
    app_recording_send(true);
    /* This flushes as exit does, without waiting for a stream that another thread is blocked on. It comes first because
     * on_exit may get the process killed. */
    fcloseall();
    trace_phase(PHASE_END);
    if (app.on_exit) app.on_exit(status);
    _exit(status);
}
