/* Starting a thread costs as much as a small app's whole run, so the dispatcher is started from the signal handler.
 * pthread_create is not meant for that: it takes the locks of malloc, of the dynamic linker and of the stack cache. But
 * the interrupted code can be in the middle of those only if it is inside the C library, and is not then waiting in a
 * system call. When it might be, a timer brings the handler back a moment later. */
#include "libcore/system/signal_dispatcher.h"

#include "arch/x86_64/signal_context.h"
#include "libcore/heap_dump/heap_dump.h"
#include "libcore/system/clock.h"
#include "libcore/system/process.h"
#include "libcore/system/thread_dump.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/invoke.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DISPATCHER_STACK_BYTES = 256 * KIB, RETRY_NS = NS_PER_MS / 4, SIGNALLED_STATUS = 128 };

enum { HEAP_DUMP_REQUEST = 0 }; /* counted like a signal */

static uint32_t pending_counts[NSIG];
static uint32_t posts; /* futex */
static bool is_started;

/* A signal that cannot reach its Java handler does what it would have done with none. A heap dump is just not made. */
static void fail_to_start(void) {
    __atomic_store_n(&is_started, false, __ATOMIC_SEQ_CST);
    for (int number = 1; number < NSIG; number++) {
        if (__atomic_load_n(&pending_counts[number], __ATOMIC_SEQ_CST)) process_exit(SIGNALLED_STATUS + number);
    }
}

static void dispatch(Thread *self, int number) {
    if (number == HEAP_DUMP_REQUEST) { /* it needs no peer, for which the heap may have no room */
        heap_dump_serve_requests(self);
        return;
    }
    if (!self->peer && !thread_create_system_peer(self, "Signal Dispatcher")) process_exit(SIGNALLED_STATUS + number);
    if (number == SIGQUIT) {
        thread_dump_print(self);
        return;
    }
    invoke(self, METHOD_SIGNAL_DISPATCH, number);
    Error error;
    if (exception_is_pending(self) && !exception_to_error(self, &error)) {
        report("cannot run the handler of SIG%s: %s", sigabbrev_np(number), error.message);
    }
}

static void *run_dispatcher(__attribute__((unused)) void *unused) {
    Error error;
    Thread *self = thread_attach(&error);
    if (!self) {
        fail_to_start();
        return NULL;
    }
    for (;;) {
        uint32_t seen = __atomic_load_n(&posts, __ATOMIC_SEQ_CST);
        for (int number = 0; number < NSIG; number++) {
            uint32_t count = __atomic_exchange_n(&pending_counts[number], 0, __ATOMIC_SEQ_CST);
            for (; count; count--) dispatch(self, number);
        }
        thread_wait_on(self, &posts, seen, FOREVER);
    }
}

/* _dl_find_object takes no lock. */
static const void *library_of(const void *address) {
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

static bool can_create_thread_over(const void *context) {
    static const long waiting_calls[] = {
        BROKEN_OFF_SYSTEM_CALL,
        SYS_futex,
        SYS_read,
        SYS_readv,
        SYS_write,
        SYS_writev,
        SYS_sendfile,
        SYS_openat,
        SYS_fcntl,
        SYS_flock,
        SYS_ioctl,
        SYS_wait4,
        SYS_waitid,
        SYS_accept,
        SYS_accept4,
        SYS_connect,
        SYS_recvfrom,
        SYS_recvmsg,
        SYS_sendto,
        SYS_sendmsg,
    };
    const void *library = library_of(signal_context_pc(context));
    /* malloc is a sanitizer's, in such a build. */
    if (library != library_of(getauxval) && library != library_of(malloc) &&
        library != library_of((const void *)getauxval(AT_BASE))) {
        return true;
    }
    long call = signal_context_system_call(context);
    for (size_t i = 0; i < COUNT_OF(waiting_calls); i++) {
        if (call == waiting_calls[i]) return true;
    }
    return false;
}

static bool retry_soon(void) {
    static int timer = -1;
    struct sigaction action = {.sa_sigaction = signal_dispatcher_post,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGNAL_RETRY};
    struct itimerspec delay = {.it_value.tv_nsec = RETRY_NS};
    return sigaction(SIGNAL_RETRY, &action, NULL) == 0 &&
           (timer >= 0 || syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0) &&
           syscall(SYS_timer_settime, timer, 0, &delay, NULL) == 0;
}

static void start_dispatcher(const void *context) {
    if (!can_create_thread_over(context) && retry_soon()) return;
    if (__atomic_exchange_n(&is_started, true, __ATOMIC_SEQ_CST)) return;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, thread_stack_bytes_for(DISPATCHER_STACK_BYTES));
    if (pthread_create(&thread, &attributes, run_dispatcher, NULL) != 0) fail_to_start();
    pthread_attr_destroy(&attributes);
}

void signal_dispatcher_post(int number, siginfo_t *information, void *context) {
    int saved_errno = errno;
    if (number == SIGQUIT && information->si_code == SI_QUEUE) number = HEAP_DUMP_REQUEST;
    if (number != SIGNAL_RETRY) __atomic_fetch_add(&pending_counts[number], 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&posts, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&is_started, __ATOMIC_SEQ_CST)) {
        futex_wake(&posts, 1);
    } else {
        start_dispatcher(context);
    }
    errno = saved_errno;
}
