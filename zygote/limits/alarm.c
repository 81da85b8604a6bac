#include "zygote/limits/alarm.h"

#include <sys/signalfd.h>
#include <unistd.h>

#define ALARM_SIGNAL SIGRTMIN

static bool is_for_pid(const void *entry, const void *key) {
    return ((const Alarm *)entry)->pid == *(const pid_t *)key;
}

/* The signal names a pid and not an alarm, since it may outlive its timer. */
static void ring(void *context) {
    Alarms *alarms = context;
    struct signalfd_siginfo delivered;
    if (read(alarms->signals.descriptor, &delivered, sizeof delivered) < 0) return;
    pid_t pid = delivered.ssi_int;
    Alarm *alarm = hash_table_find(&alarms->by_pid, hash_word((uint64_t)pid), is_for_pid, &pid);
    if (alarm) alarm->on_ring(alarm->context);
}

void alarms_start(Alarms *alarms, EventLoop *loop) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, ALARM_SIGNAL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    *alarms = (Alarms){.signals = {.on_readable = ring, .context = alarms}};
    event_loop_watch(loop, &alarms->signals, signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
}

bool alarm_set(Alarms *alarms, Alarm *alarm, pid_t pid, uint64_t cpu_us) {
    if (!alarm->pid) {
        clockid_t clock;
        struct sigevent event = {
            .sigev_notify = SIGEV_SIGNAL, .sigev_signo = ALARM_SIGNAL, .sigev_value.sival_int = pid};
        if (clock_getcpuclockid(pid, &clock) != 0 || timer_create(clock, &event, &alarm->timer) != 0) return false;
        alarm->pid = pid;
        hash_table_add(&alarms->by_pid, NULL, hash_word((uint64_t)pid), alarm);
    }
    struct itimerspec due = {.it_value = {(time_t)(cpu_us / 1000000), (long)(cpu_us % 1000000 * 1000)}};
    return timer_settime(alarm->timer, TIMER_ABSTIME, &due, NULL) == 0;
}

void alarm_cancel(Alarms *alarms, Alarm *alarm) {
    if (!alarm->pid) return;
    timer_delete(alarm->timer);
    hash_table_remove(&alarms->by_pid, hash_word((uint64_t)alarm->pid), alarm);
    alarm->pid = 0;
}
