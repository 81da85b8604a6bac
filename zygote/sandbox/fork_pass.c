#include "zygote/sandbox/fork_pass.h"

#include "zygote/sandbox/x86_64/secret_calls.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define SKIP(value, if_equal, if_other) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, if_other)
#define COMBINE(operation, operand) BPF_STMT(BPF_ALU | (operation) | (operand), 0)

enum { FIRST_HALF = 6, SECOND_HALF = 9 };

/* Other calls get past it by their number alone, so the kernel can still remember its answers to them. One jump
 * decides on both halves, or an app could time its guesses at each. */
static const struct sock_filter check[] = {
    LOAD(arch),
    SKIP(AUDIT_ARCH_X86_64, 0, 11),
    LOAD(nr),
    SKIP(SYS_clone, 1, 0),
    SKIP(SYS_setsid, 0, 8),
    LOAD(args[4]),
    [FIRST_HALF] = COMBINE(BPF_XOR, BPF_K),
    BPF_STMT(BPF_MISC | BPF_TAX, 0),
    LOAD(args[5]),
    [SECOND_HALF] = COMBINE(BPF_XOR, BPF_K),
    COMBINE(BPF_OR, BPF_X),
    SKIP(0, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
};

static const struct sock_filter *issued = check;

static bool draw_secret(struct sock_filter *comparison) {
    return getrandom(&comparison->k, sizeof comparison->k, 0) == sizeof comparison->k;
}

bool fork_pass_issue(Bytes rules, struct sock_fprog *program) {
    size_t size_bytes = sizeof check + rules.size;
    struct sock_filter *code = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED || madvise(code, size_bytes, MADV_DONTFORK) != 0) return false;
    memcpy(mempcpy(code, check, sizeof check), rules.bytes, rules.size);
    *program = (struct sock_fprog){(unsigned short)(size_bytes / sizeof *code), code};
    issued = code;
    return draw_secret(&code[FIRST_HALF]) && draw_secret(&code[SECOND_HALF]);
}

pid_t fork_pass_clone(unsigned long flags, pid_t *tid_address) {
    long result = clone_and_lead_session(flags, tid_address, &issued[FIRST_HALF].k, &issued[SECOND_HALF].k);
    if (result < 0) errno = (int)-result;
    return (pid_t)MAX(result, -1);
}
