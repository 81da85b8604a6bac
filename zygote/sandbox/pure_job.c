#include "zygote/sandbox/pure_job.h"

#include "zygote/limits/oom_score.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The limit by the clock, for a job that is stuck, is a multiple of that on its processor time. */
enum { CLOCK_FACTOR = 10, PATIENT_CLOCK_FACTOR = 100 };

#define OUTPUT_LIMIT_BYTES (4 * GIB)

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

static const struct sock_filter code[] = {
    LOAD(arch),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    LOAD(nr),
    ALLOW(write),
    ALLOW(brk),
    ALLOW(mmap),
    ALLOW(mremap),
    ALLOW(munmap),
    ALLOW(exit_group),
#ifdef __SANITIZE_ADDRESS__
    ALLOW(sigaltstack), /* it asks before any call that does not return */
#endif
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
};

static bool lower_limit(int resource, rlim_t value) {
    return setrlimit(resource, &(struct rlimit){value, value}) == 0 || errno == EPERM; /* it is lower already */
}

bool job_limit(unsigned cpu_seconds, bool is_patient, Error *error) {
    alarm((is_patient ? PATIENT_CLOCK_FACTOR : CLOCK_FACTOR) * cpu_seconds);
    return (lower_limit(RLIMIT_CPU, cpu_seconds) && lower_limit(RLIMIT_FSIZE, OUTPUT_LIMIT_BYTES) &&
            lower_limit(RLIMIT_CORE, 0)) ||
           error_set_errno(error, "cannot limit the job");
}

bool pure_job_confine(size_t input_bytes, bool is_confined, Error *error) {
    if (!job_limit(job_cpu_seconds_for(input_bytes), false, error)) return false;
    if (!is_confined) return true;
    oom_score_raise();
    struct sock_fprog program = {COUNT_OF(code), (struct sock_filter *)code};
    return (close_range(STDERR_FILENO + 1, ~0U, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0) ||
           error_set_errno(error, "cannot confine the job");
}
