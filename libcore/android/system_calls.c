/* The natives of android.system.Kernel, through which android.system.Os makes its system calls. They are the app's
 * own, so its sandbox judges them. */
#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "runtime/natives.h"
#include "runtime/string.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CALL(name) \
    { #name, SYS_##name }

static const struct {
    const char *name;
    long number;
} calls[] = {
    CALL(accept4),   CALL(bind),       CALL(clock_gettime), CALL(close),       CALL(connect),    CALL(dup),
    CALL(dup3),      CALL(faccessat),  CALL(fchmod),        CALL(fchmodat),    CALL(fchownat),   CALL(fcntl),
    CALL(fdatasync), CALL(fsync),      CALL(ftruncate),     CALL(getegid),     CALL(geteuid),    CALL(getgid),
    CALL(getpid),    CALL(getppid),    CALL(getpriority),   CALL(getsockopt),  CALL(gettid),     CALL(getuid),
    CALL(ioctl),     CALL(kill),       CALL(linkat),        CALL(listen),      CALL(lseek),      CALL(mkdirat),
    CALL(mknodat),   CALL(openat),     CALL(pipe2),         CALL(ppoll),       CALL(pread64),    CALL(pwrite64),
    CALL(read),      CALL(readlinkat), CALL(renameat),      CALL(setpriority), CALL(setsockopt), CALL(shutdown),
    CALL(socket),    CALL(socketpair), CALL(statx),         CALL(symlinkat),   CALL(umask),      CALL(uname),
    CALL(unlinkat),  CALL(write),
};

/* int callNumber(String name) */
NATIVE(call_number) {
    SCOPED_ARENA(arena);
    const char *name = string_to_utf8(&arena, argument_object(arguments, 0));
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (text_equals(calls[i].name, name)) return value_int((int32_t)calls[i].number);
    }
    return throw_unsupported(self, name);
}

/* long enter(int number, long a, long b, long c, long d, long e), which gives minus the error's number if it fails */
NATIVE(enter) {
    enum { MOST_ARGUMENTS = 5 };
    int32_t number = argument_int(arguments, 0);
    long words[MOST_ARGUMENTS];
    for (size_t i = 0; i < MOST_ARGUMENTS; i++) words[i] = argument_long(arguments, 1 + 2 * i);
    thread_leave_vm(self);
    long result = syscall(number, words[0], words[1], words[2], words[3], words[4]);
    thread_enter_vm(self);
    return value_long(result == -1 ? -errno : result);
}

/* String errorName(int number) */
NATIVE(error_name) {
    const char *name = strerrorname_np(argument_int(arguments, 0));
    return name ? value_object(string_from_utf8(self, name)) : NO_VALUE;
}

/* String errorText(int number) */
NATIVE(error_text) {
    const char *text = strerrordesc_np(argument_int(arguments, 0));
    return value_object(string_from_utf8(self, text ? text : "Unknown error"));
}

/* long configuration(int name), which takes glibc's numbers */
NATIVE(configuration) {
    return value_long(sysconf(argument_int(arguments, 0)));
}

#define KERNEL "android/system/Kernel"
NATIVE_METHODS(system_call_natives) = {
    {KERNEL, "callNumber", NULL, call_number},      {KERNEL, "enter", NULL, enter},
    {KERNEL, "errorName", NULL, error_name},        {KERNEL, "errorText", NULL, error_text},
    {KERNEL, "configuration", NULL, configuration},
};
