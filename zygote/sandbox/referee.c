#include "zygote/sandbox/referee.h"

#include "base/memory.h"
#include "zygote/sandbox/attributes.h"
#include "zygote/sandbox/folders.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux 6.6 has these, and Debian 12's headers do not. */
#define NOTIFY_SET_FLAGS SECCOMP_IOW(4, __u64)
enum { NOTIFY_SYNCHRONOUS_WAKE_UP = 1 };

typedef struct {
    const Children *children;
    const ZygoteSetup *setup;
    DescriptorWatch listener;
    pid_t template;
} Referee;

/* Not a namespace, and not CLONE_PARENT: what an app starts is its own child. */
#define ORDINARY_CLONE_FLAGS \
    (CSIGNAL | CLONE_VM | CLONE_VFORK | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | CLONE_PARENT_SETTID)

static int judge_socket(const Grants *grants, int family, int type, int protocol) {
    type &= ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
    bool is_tcp = type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP);
    bool is_udp = type == SOCK_DGRAM && (protocol == 0 || protocol == IPPROTO_UDP);
    return grants->net && (family == AF_INET || family == AF_INET6) && (is_tcp || is_udp) ? LET_THROUGH : EACCES;
}

/* `target` is a process or a thread; 0 is the caller, or for kill its group. */
static int judge_target(pid_t session, pid_t target) {
    if (target == 0 || target == -session) return LET_THROUGH;
    if (target < 0) return EPERM;
    pid_t target_session = getsid(target);
    return target_session == session ? LET_THROUGH : target_session < 0 ? ESRCH : EPERM;
}

/* The app's first program would otherwise be the first of its processes to outlive the supervisor. */
static int judge_program(Child *app) {
    if (!app->grants.exec) return EACCES;
    child_note_fork(app);
    return tether_tie(&app->tether, app->process.pid) ? LET_THROUGH : EAGAIN;
}

/* A signal interrupts a call that waits to be received here, even one that never fails with EINTR elsewhere. dash
 * catches SIGCHLD without SA_RESTART, so it would fail to fork whenever a pipeline's earlier command ended just then.
 * The action is libc's copy, made for this call. */
static int add_restart_flag(const ReferredCall *call, void *unused) {
    (void)unused;
    uint64_t address = call->notice->data.args[1] + sizeof(sighandler_t), flags;
    if (!referred_call_copy(call, address, &flags, sizeof flags)) return errno;
    flags |= SA_RESTART;
    return pwrite(call->memory, &flags, sizeof flags, (off_t)address) < 0 ? EFAULT : LET_THROUGH;
}

/* A program such as `timeout` takes the group for one that it has made, not knowing that setpgid was refused. */
static int judge_kill(pid_t session, const struct seccomp_notif *call) {
    pid_t target = (pid_t)call->data.args[0];
    bool is_from_app = tgkill(session, (pid_t)call->pid, 0) == 0;
    return target == 0 && !is_from_app ? EPERM : judge_target(session, target);
}

static int judge(const Referee *referee, const struct seccomp_notif *call) {
    pid_t session = getsid((pid_t)call->pid);
    Child *app = child_find_by_session(referee->children, session);
    if (!app) return session == referee->template ? LET_THROUGH : EPERM;
    const __u64 *arguments = call->data.args;
    int listener = referee->listener.descriptor;
    int verdict = app->events->judge ? app->events->judge(app->owner, listener, call) : UNDECIDED;
    if (verdict != UNDECIDED) return verdict;
    FolderRights rights = {referee->setup, &app->grants, &app->watchers, session, app->nest != NULL};
    switch (call->data.nr) {
    case SYS_ioctl: return app->grants.net ? LET_THROUGH : EACCES;
    case SYS_socket: return judge_socket(&app->grants, (int)arguments[0], (int)arguments[1], (int)arguments[2]);
    case SYS_clone: return arguments[0] & ~(__u64)ORDINARY_CLONE_FLAGS ? EACCES : judge_program(app);
    case SYS_fork:
    case SYS_vfork:
    case SYS_execve:
    case SYS_execveat: return judge_program(app);
    case SYS_setsid: return EPERM;
    case SYS_kill: return judge_kill(session, call);
    case SYS_tkill:
    case SYS_tgkill:
    case SYS_rt_sigqueueinfo:
    case SYS_rt_tgsigqueueinfo:
    case SYS_prlimit64:
    case SYS_sched_setaffinity: return judge_target(session, (pid_t)arguments[0]);
    case SYS_setpriority: return (int)arguments[0] == PRIO_PROCESS ? judge_target(session, (pid_t)arguments[1]) : EPERM;
    case SYS_rt_sigaction: return referred_call_handle(listener, call, add_restart_flag, NULL);
    case SYS_inotify_init:
    case SYS_inotify_init1: return referred_call_handle(listener, call, folders_new_watcher, &rights);
    case SYS_inotify_add_watch: return referred_call_handle(listener, call, folders_watch, &rights);
    case SYS_openat2: return referred_call_handle(listener, call, folders_open, &rights);
    default: return referred_call_handle(listener, call, attributes_change, &app->grants);
    }
}

static void on_call(void *context) {
    Referee *referee = context;
    int listener = referee->listener.descriptor;
    /* Receiving blocks when there is no call, as there is none once the filter's last process has gone. */
    struct pollfd state = {.fd = listener, .events = POLLIN};
    if (poll(&state, 1, 0) != 1) return;
    if (!(state.revents & POLLIN)) {
        event_loop_close(referee->children->loop, &referee->listener);
        free(referee);
        return;
    }
    struct seccomp_notif call = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;
    int verdict = judge(referee, &call);
    if (verdict == ANSWERED) return;
    struct seccomp_notif_resp response = {.id = call.id};
    if (verdict == LET_THROUGH) {
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    } else {
        response.error = -verdict;
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void referee_start(const Children *children, const ZygoteSetup *setup, int listener, pid_t template) {
    Referee *referee = memory_allocate(1, sizeof *referee);
    *referee = (Referee){children, setup, {.on_readable = on_call, .context = referee}, template};
    /* The caller only waits meanwhile, so the answer may as well come from its processor. */
    ioctl(listener, NOTIFY_SET_FLAGS, (uint64_t)NOTIFY_SYNCHRONOUS_WAKE_UP);
    event_loop_watch(children->loop, &referee->listener, listener);
}
