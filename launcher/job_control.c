#include "launcher/job_control.h"

#include "launcher/x86_64/system_call.h"

#include <linux/sockios.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>

#define SIGNAL_BIT(signal) ((uint64_t)1 << ((signal)-1))
#define PASSED_SIGNALS                                                                                           \
    (SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGTERM) | SIGNAL_BIT(SIGHUP) | SIGNAL_BIT(SIGQUIT) | SIGNAL_BIT(SIGUSR1) | \
     SIGNAL_BIT(SIGUSR2))
#define ENDING_SIGNALS (SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGTERM) | SIGNAL_BIT(SIGHUP))
#define STOP_SIGNALS (SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) | SIGNAL_BIT(SIGTTOU))

enum { SIGNAL_STATUS_BASE = 128 };

static uint64_t change_mask(int how, uint64_t signals) {
    uint64_t before = 0;
    SYSTEM_CALL(rt_sigprocmask, how, &signals, &before, sizeof signals);
    return before;
}

static bool is_ignored(int signal) {
    struct {
        void (*handler)(int);
        uint64_t rest[3];
    } action = {0};
    SYSTEM_CALL(rt_sigaction, signal, NULL, &action, sizeof(uint64_t));
    return action.handler == SIG_IGN;
}

/* The app gets SIGSTOP, because the kernel discards the other stop signals in a group that no shell looks after. The
 * launcher stops by the signal itself, for the shell to name. Returns when the job is continued. */
static void stop_job(int connection, Terminal *terminal, int signal) {
    connection_send_signal(connection, SIGSTOP | WIRE_SIGNAL_TO_GROUP);
    terminal_suspend(terminal);
    long self = SYSTEM_CALL(getpid);
    SYSTEM_CALL(kill, self, signal);
    change_mask(SIG_UNBLOCK, SIGNAL_BIT(signal));
    change_mask(SIG_BLOCK, SIGNAL_BIT(signal));
    connection_send_signal(connection, SIGCONT | WIRE_SIGNAL_TO_GROUP);
}

/* Returns one that concerns the app, or 0. A signal that the caller ignores, as under nohup, stays ignored. */
static int take_signal(int source, Terminal *terminal, bool *is_from_terminal) {
    struct signalfd_siginfo delivered;
    delivered.ssi_signo = delivered.ssi_code = 0;
    SYSTEM_CALL(read, source, &delivered, sizeof delivered);
    int signal = (int)delivered.ssi_signo;
    *is_from_terminal = delivered.ssi_code == SI_KERNEL;
    if (signal == SIGWINCH) terminal_resize(terminal);
    return !signal || signal == SIGWINCH || is_ignored(signal) ? 0 : signal;
}

static void pass_signal(int connection, Terminal *terminal, int signal, bool is_from_terminal) {
    if (SIGNAL_BIT(signal) & STOP_SIGNALS) {
        stop_job(connection, terminal, signal);
    } else {
        /* One from the terminal would reach the whole process group of a `java`. */
        connection_send_signal(connection, signal | (is_from_terminal ? WIRE_SIGNAL_TO_GROUP : 0));
    }
}

static bool has_unread_bytes(int connection) {
    int count = 0;
    SYSTEM_CALL(ioctl, connection, SIOCOUTQ, &count);
    return count > 0;
}

int job_control_attend(int connection, Terminal *terminal, Reply *reply) {
    enum { CONNECTION, SIGNALS, TERMINAL };
    uint64_t signals = PASSED_SIGNALS | STOP_SIGNALS | SIGNAL_BIT(SIGWINCH), mask = change_mask(SIG_BLOCK, signals);
    int source = (int)SYSTEM_CALL(signalfd4, -1, &signals, sizeof signals, SFD_CLOEXEC | SFD_NONBLOCK);
    struct pollfd watches[TERMINAL + TERMINAL_WATCH_COUNT] = {
        [CONNECTION] = {.fd = connection, .events = POLLIN}, [SIGNALS] = {.fd = source, .events = POLLIN}};
    bool has_sent_signal = false, is_waiting_for_zygote = true;
    terminal_resize(terminal); /* only now can no change be missed */
    for (;;) {
        int timeout_ms = terminal_watch(terminal, watches + TERMINAL);
        long ready_count = SYSTEM_CALL(poll, watches, COUNT_OF(watches), timeout_ms);
        if (ready_count < 0) continue;
        if (watches[CONNECTION].revents) break;
        bool is_from_terminal = false;
        int signal = watches[SIGNALS].revents ? take_signal(source, terminal, &is_from_terminal) : 0;
        if (signal) {
            /* While init holds the socket of a zygote that is down, nobody else can end the wait. */
            is_waiting_for_zygote = is_waiting_for_zygote && has_unread_bytes(connection);
            pass_signal(connection, terminal, signal, is_from_terminal);
            has_sent_signal = true;
            if (is_waiting_for_zygote && (SIGNAL_BIT(signal) & ENDING_SIGNALS)) {
                terminal_close(terminal);
                SYSTEM_CALL(exit_group, SIGNAL_STATUS_BASE + signal);
            }
        }
        terminal_serve(terminal, watches + TERMINAL, ready_count == 0);
    }
    SYSTEM_CALL(close, source);
    terminal_close(terminal);
    int failure = connection_receive(connection, has_sent_signal, reply);
    if (failure) change_mask(SIG_SETMASK, mask);
    return failure;
}
