#include "zygote/sandbox/filter.h"

#include "base/file.h"
#include "zygote/sandbox/fork_pass.h"
#include "zygote/sandbox/landlock.h"

#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CALL(name) SYS_##name

/* clang-format off */
/* Calls that stay within the process, its descriptors, and the paths that Landlock allows, unless a rule below says
 * otherwise. Any call that neither table names gets ENOSYS, on which libc falls back from clone3 and its kind. */
static const int ordinary_calls[] = {
    /* Descriptors. */
    CALL(read), CALL(write), CALL(readv), CALL(writev), CALL(pread64), CALL(pwrite64), CALL(preadv), CALL(pwritev),
    CALL(preadv2), CALL(pwritev2), CALL(lseek), CALL(close), CALL(close_range), CALL(dup), CALL(dup2), CALL(dup3),
    CALL(pipe), CALL(pipe2), CALL(fcntl), CALL(flock), CALL(fsync), CALL(fdatasync), CALL(ftruncate), CALL(fallocate),
    CALL(fadvise64), CALL(readahead), CALL(sendfile), CALL(splice), CALL(tee), CALL(copy_file_range), CALL(fstat),
    CALL(fstatfs), CALL(getdents), CALL(getdents64), CALL(fchdir), CALL(fgetxattr), CALL(flistxattr),
    /* Waiting. */
    CALL(poll), CALL(ppoll), CALL(select), CALL(pselect6), CALL(epoll_create), CALL(epoll_create1), CALL(epoll_ctl),
    CALL(epoll_wait), CALL(epoll_pwait), CALL(eventfd), CALL(eventfd2), CALL(timerfd_create), CALL(timerfd_settime),
    CALL(timerfd_gettime), CALL(signalfd4), CALL(inotify_rm_watch),
    CALL(futex), CALL(nanosleep), CALL(clock_nanosleep), CALL(pause), CALL(sched_yield),
    CALL(wait4), CALL(waitid), CALL(restart_syscall),
    /* Paths. */
    CALL(open), CALL(openat), CALL(creat), CALL(truncate), CALL(stat), CALL(lstat), CALL(newfstatat), CALL(statx),
    CALL(statfs), CALL(access), CALL(faccessat), CALL(faccessat2), CALL(readlink), CALL(readlinkat), CALL(getcwd),
    CALL(chdir), CALL(mkdir), CALL(mkdirat), CALL(mknodat), CALL(rmdir), CALL(unlink), CALL(unlinkat), CALL(rename),
    CALL(renameat), CALL(renameat2), CALL(link), CALL(linkat), CALL(symlink), CALL(symlinkat), CALL(umask),
    CALL(getxattr), CALL(lgetxattr), CALL(listxattr), CALL(llistxattr),
    /* Memory. */
    CALL(brk), CALL(mmap), CALL(munmap), CALL(mremap), CALL(mprotect), CALL(madvise), CALL(msync), CALL(mincore),
    CALL(mlock), CALL(munlock), CALL(membarrier),
    /* Sockets, once there is one. */
    CALL(socketpair), CALL(bind), CALL(listen), CALL(accept), CALL(accept4), CALL(connect),
    CALL(shutdown), CALL(getsockname), CALL(getpeername), CALL(getsockopt), CALL(setsockopt), CALL(sendto),
    CALL(recvfrom), CALL(sendmsg), CALL(recvmsg), CALL(sendmmsg), CALL(recvmmsg),
    /* Its own threads, signals and timers. */
    CALL(clone), CALL(exit), CALL(exit_group), CALL(set_tid_address), CALL(set_robust_list), CALL(rseq),
    CALL(arch_prctl), CALL(rt_sigaction), CALL(rt_sigprocmask), CALL(rt_sigreturn), CALL(rt_sigpending),
    CALL(rt_sigsuspend), CALL(rt_sigtimedwait), CALL(sigaltstack), CALL(alarm), CALL(getitimer), CALL(setitimer),
    CALL(timer_create), CALL(timer_settime), CALL(timer_gettime), CALL(timer_delete), CALL(getrlimit),
    CALL(setrlimit), CALL(prlimit64), CALL(sched_setaffinity),
    /* Questions. */
    CALL(getpid), CALL(gettid), CALL(getppid), CALL(getpgrp), CALL(getpgid), CALL(getsid), CALL(getuid),
    CALL(geteuid), CALL(getgid), CALL(getegid), CALL(getresuid), CALL(getresgid), CALL(getgroups), CALL(capget),
    CALL(getpriority), CALL(getrusage), CALL(times), CALL(getcpu), CALL(sched_getaffinity), CALL(sched_getparam),
    CALL(sched_getscheduler), CALL(sched_get_priority_min), CALL(sched_get_priority_max), CALL(uname), CALL(sysinfo),
    CALL(time), CALL(gettimeofday), CALL(clock_gettime), CALL(clock_getres), CALL(getrandom),
    /* Confining itself further. With no capabilities it can choose only among the ids that it has. */
    CALL(setuid), CALL(setgid), CALL(setresuid), CALL(setresgid),
    CALL(landlock_create_ruleset), CALL(landlock_add_rule), CALL(landlock_restrict_self),
};

/* The referee decides each of these. */
static const int referred_calls[] = {
    CALL(fork), CALL(vfork), CALL(execve), CALL(execveat), CALL(setsid), CALL(setpriority), CALL(socket),
    CALL(kill), CALL(tkill), CALL(tgkill), CALL(rt_sigqueueinfo), CALL(rt_tgsigqueueinfo),
    CALL(chmod), CALL(fchmod), CALL(fchmodat), CALL(chown), CALL(fchown), CALL(lchown), CALL(fchownat),
    CALL(utimensat), CALL(setxattr), CALL(lsetxattr), CALL(fsetxattr),
    CALL(removexattr), CALL(lremovexattr), CALL(fremovexattr),
    CALL(inotify_init), CALL(inotify_init1), CALL(inotify_add_watch), CALL(openat2),
};

/* None of these types into a terminal, takes one from another session, or changes a file's attributes. */
static const unsigned allowed_ioctls[] = {
    FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, TCGETS, TCGETS2, TCSETS, TCSETSW, TCSETSF, TIOCGWINSZ, TIOCGPGRP, TIOCOUTQ,
    TCFLSH, TCXONC, TCSBRK, TCSETS2, TCSETSW2, TCSETSF2, TIOCSCTTY, TIOCGSID,
    SIOCATMARK,
};

/* Any socket answers these, one of a pair too. So they are referred, and go with --allow-net. */
static const unsigned interface_ioctls[] = {
    SIOCGIFCONF, SIOCGIFNAME, SIOCGIFINDEX, SIOCGIFFLAGS, SIOCGIFADDR, SIOCGIFBRDADDR, SIOCGIFNETMASK, SIOCGIFMTU,
    SIOCGIFHWADDR,
};

static const unsigned allowed_prctls[] = {
    PR_SET_NAME, PR_GET_NAME, PR_GET_DUMPABLE, PR_GET_NO_NEW_PRIVS, PR_CAPBSET_READ, PR_SET_TIMERSLACK,
    PR_GET_TIMERSLACK, PR_SET_VMA,
};
/* clang-format on */

typedef struct {
    int call;
    int error; /* or REFER */
    struct scmp_arg_cmp conditions[2];
} Rule;

enum { REFER = 0, SOCKET_TYPE_BITS = 0xf };

/* The kernel reads an int from the low half of a register, so IS ignores the high half. IS_NOT may see both, since
 * more calls then match a rule, and a rule only restricts. */
#define BITS_ARE(index, mask, value) \
    { index, SCMP_CMP_MASKED_EQ, mask, value }
#define IS(index, value) BITS_ARE(index, UINT32_MAX, value)
#define IS_NOT(index, value) \
    { index, SCMP_CMP_NE, value, 0 }
#define HAS(index, bit) BITS_ARE(index, bit, bit)
/* clang-format off */
#define NO_SET_ID(name, mode_index, when) \
    {CALL(name), EPERM, {HAS(mode_index, S_ISUID), when}}, {CALL(name), EPERM, {HAS(mode_index, S_ISGID), when}}
/* clang-format on */

/* Exceptions among the ordinary calls. */
static const Rule rules[] = {
    {CALL(clone), REFER, {BITS_ARE(0, CLONE_THREAD, 0)}},
    {CALL(prlimit64), REFER, {IS_NOT(0, 0)}},
    {CALL(sched_setaffinity), REFER, {IS_NOT(0, 0)}},
    {CALL(rt_sigaction), REFER, {IS(0, SIGCHLD), IS_NOT(1, 0)}},
    /* Only a stream pair can never be pointed at another address. */
    {CALL(socketpair), EACCES, {IS_NOT(0, AF_UNIX)}},
    {CALL(socketpair), EACCES, {BITS_ARE(1, SOCKET_TYPE_BITS, SOCK_DGRAM)}},
    {CALL(socketpair), EACCES, {BITS_ARE(1, SOCKET_TYPE_BITS, SOCK_RAW)}},
    {CALL(socketpair), EACCES, {BITS_ARE(1, SOCKET_TYPE_BITS, SOCK_SEQPACKET)}},
    /* These would read the attributes of any file. Those of an open file can be read through its descriptor. */
    {CALL(getxattr), EOPNOTSUPP, {{0}}},
    {CALL(lgetxattr), EOPNOTSUPP, {{0}}},
    {CALL(listxattr), EOPNOTSUPP, {{0}}},
    {CALL(llistxattr), EOPNOTSUPP, {{0}}},
    /* Each of these has the kernel signal another process, or hold it up. */
    {CALL(fcntl), EPERM, {IS(1, F_SETOWN)}},
    {CALL(fcntl), EPERM, {IS(1, F_SETOWN_EX)}},
    {CALL(fcntl), EPERM, {IS(1, F_SETLEASE)}},
    {CALL(fcntl), EPERM, {IS(1, F_SETFL), HAS(2, O_ASYNC)}},
    /* Each of these takes memory or disk that the supervisor cannot see, or faster than it looks. So would a memfd. */
    {CALL(mmap), EPERM, {HAS(3, MAP_SHARED | MAP_ANONYMOUS)}},
    {CALL(fcntl), EPERM, {IS(1, F_SETPIPE_SZ)}},
    {CALL(fallocate), EOPNOTSUPP, {{0}}},
    /* A set-id file would lend its maker's identity to whoever ran it later. */
    NO_SET_ID(open, 2, HAS(1, O_CREAT)),
    NO_SET_ID(open, 2, HAS(1, O_TMPFILE)),
    NO_SET_ID(openat, 3, HAS(2, O_CREAT)),
    NO_SET_ID(openat, 3, HAS(2, O_TMPFILE)),
    NO_SET_ID(creat, 1, {0}),
    NO_SET_ID(mknodat, 2, {0}),
};

/* Where Landlock does not cover truncation: the ways to truncate a file without opening it for writing. */
static const Rule truncation_rules[] = {
    {CALL(truncate), EACCES, {{0}}},
    {CALL(open), EACCES, {BITS_ARE(1, O_TRUNC | O_ACCMODE, O_TRUNC)}},
    {CALL(open), EACCES, {HAS(1, O_TRUNC | O_ACCMODE)}},
    {CALL(openat), EACCES, {BITS_ARE(2, O_TRUNC | O_ACCMODE, O_TRUNC)}},
    {CALL(openat), EACCES, {HAS(2, O_TRUNC | O_ACCMODE)}},
};

/* A filter being built. Failure is sticky. */
typedef struct {
    scmp_filter_ctx context;
    uint32_t referral; /* the action that stands for REFER */
    int failure;
} Filter;

static Filter filter_new(uint32_t default_action, bool can_refer) {
    Filter filter = {seccomp_init(default_action), can_refer ? SCMP_ACT_NOTIFY : SCMP_ACT_ERRNO(EPERM), 0};
    /* Calls of another architecture, x32 among them, have other numbers. */
    filter.failure = seccomp_attr_set(filter.context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    if (!filter.failure) filter.failure = seccomp_attr_set(filter.context, SCMP_FLTATR_API_SYSRAWRC, 1);
    return filter;
}

static void add(Filter *filter, uint32_t action, const Rule *rule) {
    unsigned count = (rule->conditions[0].op != 0) + (rule->conditions[1].op != 0);
    if (!filter->failure)
        filter->failure = seccomp_rule_add_array(filter->context, action, rule->call, count, rule->conditions);
}

static void add_rules(Filter *filter, const Rule *table, size_t count) {
    for (const Rule *rule = table; rule < table + count; rule++) {
        add(filter, rule->error == REFER ? filter->referral : SCMP_ACT_ERRNO((unsigned)rule->error), rule);
    }
}

static void add_ioctls(Filter *filter, uint32_t action, const unsigned *requests, size_t count) {
    for (size_t i = 0; i < count; i++) add(filter, action, &(Rule){CALL(ioctl), .conditions = {IS(1, requests[i])}});
}

/* Once the supervisor has received a call, no signal interrupts it, so it is never done twice, nor for a caller that
 * has moved on. Debian 12's libseccomp cannot ask for that. Returns the listener, or an errno, negated. */
static int load_with_listener(scmp_filter_ctx context) {
    AUTO_CLOSE int file = memfd_create("roe-filter", MFD_CLOEXEC);
    int failure = file < 0 ? -errno : seccomp_export_bpf(context, file);
    if (failure) return failure;
    SCOPED_BUFFER(code);
    if (lseek(file, 0, SEEK_SET) != 0 || !file_read_descriptor(file, &code)) return -errno;
    struct sock_fprog program;
    if (!fork_pass_issue(buffer_bytes(&code), &program)) return -errno;
    int flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    int listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    return listener < 0 ? -errno : listener;
}

static bool load(Filter *filter, int *listener, Error *error) {
    if (!filter->failure && listener) {
        *listener = load_with_listener(filter->context);
        filter->failure = MIN(*listener, 0);
    } else if (!filter->failure) {
        filter->failure = seccomp_load(filter->context);
    }
    seccomp_release(filter->context);
    errno = -filter->failure;
    return !filter->failure ||
           error_set_errno(error, "cannot install the sandbox's seccomp filter (--allow-all runs an app without it)");
}

/* Two filters, because libseccomp cannot make an exception to an unconditional rule. The stricter answer wins. */
bool filter_install(int landlock_abi, int *listener, Error *error) {
    Filter exceptions = filter_new(SCMP_ACT_ALLOW, listener);
    add_rules(&exceptions, rules, COUNT_OF(rules));
    if (landlock_abi < LANDLOCK_ABI_TRUNCATE) add_rules(&exceptions, truncation_rules, COUNT_OF(truncation_rules));
    for (size_t i = 0; i < COUNT_OF(referred_calls); i++)
        add(&exceptions, exceptions.referral, &(Rule){.call = referred_calls[i]});
    add_ioctls(&exceptions, exceptions.referral, interface_ioctls, COUNT_OF(interface_ioctls));
    if (!load(&exceptions, listener, error)) return false;

    Filter known = filter_new(SCMP_ACT_ERRNO(ENOSYS), false);
    for (size_t i = 0; i < COUNT_OF(ordinary_calls); i++)
        add(&known, SCMP_ACT_ALLOW, &(Rule){.call = ordinary_calls[i]});
    for (size_t i = 0; i < COUNT_OF(referred_calls); i++)
        add(&known, SCMP_ACT_ALLOW, &(Rule){.call = referred_calls[i]});
    add_ioctls(&known, SCMP_ACT_ALLOW, allowed_ioctls, COUNT_OF(allowed_ioctls));
    add_ioctls(&known, SCMP_ACT_ALLOW, interface_ioctls, COUNT_OF(interface_ioctls));
    for (size_t i = 0; i < COUNT_OF(allowed_prctls); i++) {
        add(&known, SCMP_ACT_ALLOW, &(Rule){CALL(prctl), .conditions = {IS(0, allowed_prctls[i])}});
    }
    /* A child asks to die with the supervisor, and its app cannot take that back. */
    add(&known, SCMP_ACT_ALLOW, &(Rule){CALL(prctl), .conditions = {IS(0, PR_SET_PDEATHSIG), IS(1, SIGKILL)}});
    return load(&known, NULL, error);
}
