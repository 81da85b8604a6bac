#include "zygote/sandbox/referee.h"

#include "base/memory.h"
#include "zygote/sandbox/attributes.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    const Children *children;
    DescriptorWatch listener;
    pid_t template;
} Referee;

/* A verdict is an errno, 0 for a call that has been done for the app, or this. */
enum { LET_THROUGH = -1 };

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

static int judge(const Referee *referee, const struct seccomp_notif *call) {
    pid_t session = getsid((pid_t)call->pid);
    const Child *app = child_find_by_session(referee->children, session);
    if (!app) return session == referee->template ? LET_THROUGH : EPERM;
    const __u64 *arguments = call->data.args;
    switch (call->data.nr) {
    case SYS_socket: return judge_socket(&app->grants, (int)arguments[0], (int)arguments[1], (int)arguments[2]);
    case SYS_clone: return app->grants.exec && !(arguments[0] & ~(__u64)ORDINARY_CLONE_FLAGS) ? LET_THROUGH : EACCES;
    case SYS_fork:
    case SYS_vfork:
    case SYS_execve:
    case SYS_execveat: return app->grants.exec ? LET_THROUGH : EACCES;
    case SYS_setsid: return EPERM;
    case SYS_kill:
    case SYS_tkill:
    case SYS_tgkill:
    case SYS_rt_sigqueueinfo:
    case SYS_rt_tgsigqueueinfo:
    case SYS_prlimit64:
    case SYS_sched_setaffinity: return judge_target(session, (pid_t)arguments[0]);
    case SYS_setpriority: return (int)arguments[0] == PRIO_PROCESS ? judge_target(session, (pid_t)arguments[1]) : EPERM;
    default: return attributes_change(referee->listener.descriptor, call, &app->grants);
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
    struct seccomp_notif_resp response = {.id = call.id};
    if (verdict == LET_THROUGH) {
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    } else {
        response.error = -verdict;
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void referee_start(const Children *children, int listener, pid_t template) {
    Referee *referee = memory_allocate(1, sizeof *referee);
    *referee = (Referee){children, {.on_readable = on_call, .context = referee}, template};
    event_loop_watch(children->loop, &referee->listener, listener);
}
