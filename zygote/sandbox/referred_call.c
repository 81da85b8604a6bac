#include "zygote/sandbox/referred_call.h"

#include "base/file.h"
#include "base/texts.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/capability.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fail(int error) {
    errno = error;
    return false;
}

int referred_call_handle(int listener, const struct seccomp_notif *notice, CallHandler *handler, void *context) {
    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%u", notice->pid);
    AUTO_CLOSE int process = open(folder, O_PATH | O_CLOEXEC);
    AUTO_CLOSE int memory = openat(process, "mem", O_RDWR | O_CLOEXEC);
    /* While the call still waits, its thread's id cannot have passed to another. */
    if (memory < 0 || ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &notice->id) != 0) return EPERM;

    cap_t held = cap_get_proc(), lowered = cap_dup(held);
    int verdict = EPERM;
    if (cap_clear_flag(lowered, CAP_EFFECTIVE) == 0 && cap_set_proc(lowered) == 0) {
        verdict = handler(&(ReferredCall){listener, notice, process, memory}, context);
        CHECK(cap_set_proc(held) == 0);
    }
    cap_free(held);
    cap_free(lowered);
    return verdict;
}

bool referred_call_copy(const ReferredCall *call, uint64_t address, void *bytes, size_t size_bytes) {
    return pread(call->memory, bytes, size_bytes, (off_t)address) == (ssize_t)size_bytes || fail(EFAULT);
}

bool referred_call_copy_text(const ReferredCall *call, uint64_t address, char *text, size_t capacity) {
    ssize_t got = pread(call->memory, text, capacity, (off_t)address); /* short if the mapping ends */
    return (got > 0 && memchr(text, 0, (size_t)got)) || fail(got == (ssize_t)capacity ? ENAMETOOLONG : EFAULT);
}

static int open_descriptor(const ReferredCall *call, int descriptor) {
    char name[32] = "cwd";
    if (descriptor != AT_FDCWD) snprintf(name, sizeof name, "fd/%d", descriptor);
    int file = openat(call->process, name, O_PATH | O_CLOEXEC);
    if (file < 0) errno = EBADF;
    return file;
}

static bool take_target(CallTarget *target, int descriptor) {
    target->descriptor = descriptor;
    if (descriptor < 0) return false;
    snprintf(target->alias, sizeof target->alias, "/proc/self/fd/%d", descriptor);
    ssize_t length = readlink(target->alias, target->path, sizeof target->path - 1);
    if (length >= 0) target->path[length] = 0;
    return length >= 0;
}

bool call_target_open_descriptor(CallTarget *target, const ReferredCall *call, int descriptor) {
    return take_target(target, open_descriptor(call, descriptor));
}

bool call_target_open(CallTarget *target, const ReferredCall *call, int folder, uint64_t address, int flags) {
    char path[PATH_MAX];
    if (!referred_call_copy_text(call, address, path, sizeof path)) return false;
    if (!*path && flags & AT_EMPTY_PATH) return call_target_open_descriptor(target, call, folder);
    /* This is how libc changes the mode of a file without following links. */
    const char *own = text_after(path, "/proc/self/fd/");
    if (own && *own && !own[strspn(own, "0123456789")]) {
        return call_target_open_descriptor(target, call, (int)strtol(own, NULL, 10));
    }
    AUTO_CLOSE int start = open_descriptor(call, *path == '/' ? AT_FDCWD : folder);
    struct open_how how = {.flags = O_PATH | O_CLOEXEC | (flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0),
                           .resolve = RESOLVE_NO_MAGICLINKS};
    return start >= 0 && take_target(target, (int)syscall(SYS_openat2, start, path, &how, sizeof how));
}

void call_target_close(CallTarget *target) {
    file_close(&target->descriptor);
}

int referred_call_return(const ReferredCall *call, int64_t value) {
    ioctl(call->listener, SECCOMP_IOCTL_NOTIF_SEND, &(struct seccomp_notif_resp){.id = call->notice->id, .val = value});
    return ANSWERED;
}

int referred_call_return_descriptor(const ReferredCall *call, int descriptor, bool closes_on_exec) {
    struct seccomp_notif_addfd gift = {.id = call->notice->id,
                                       .flags = SECCOMP_ADDFD_FLAG_SEND,
                                       .srcfd = (uint32_t)descriptor,
                                       .newfd_flags = closes_on_exec ? O_CLOEXEC : 0};
    return ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
}

bool parked_call_give(const ParkedCall *call, int descriptor, int number) {
    struct seccomp_notif_addfd gift = {.id = call->id,
                                       .flags = SECCOMP_ADDFD_FLAG_SETFD,
                                       .srcfd = (uint32_t)descriptor,
                                       .newfd = (uint32_t)number,
                                       .newfd_flags = O_CLOEXEC};
    return ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift) == number;
}

void parked_call_resume(ParkedCall *call) {
    struct seccomp_notif_resp response = {.id = call->id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (call->is_parked) ioctl(call->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    call->is_parked = false;
}
