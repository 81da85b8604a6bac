#include "zygote/template/terminal.h"

#include "base/macros.h"

#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_adopted;

static bool is_launchers_pty(int descriptor) {
    struct termios modes;
    return syscall(SYS_ioctl, descriptor, TCGETS, &modes) == 0 && modes.c_lflag & EXTPROC;
}

void terminal_adopt(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !is_adopted; stream++) {
        is_adopted = is_launchers_pty(stream) && ioctl(stream, TIOCSCTTY, 0) == 0;
    }
}

/* When a session's leader exits, the terminal's foreground group gets SIGHUP. So the foreground goes to a group that
 * has nothing to lose. */
void terminal_spare_programs(void) {
    if (!is_adopted || __libc_single_threaded) return; /* Java has a thread wait for each program that it starts */
    pid_t stand_in = _Fork();
    if (stand_in == 0) _exit(setpgid(0, 0));
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)stand_in, &(siginfo_t){0}, WEXITED | WNOWAIT));
    ioctl(open("/dev/tty", O_RDWR | O_CLOEXEC), TIOCSPGRP, &stand_in);
}

/* Takes the place of libc's, for the JDK's libraries too. The launcher passes input on only to an app that waits for
 * it, and cannot see one that keeps asking System.in.available(). Stopping and starting the output tells it. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
__attribute__((visibility("default"))) int ioctl(int descriptor, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    int result = (int)syscall(SYS_ioctl, descriptor, request, argument);
    if (is_adopted && request == FIONREAD && result == 0 && *(int *)argument == 0 && is_launchers_pty(descriptor)) {
        syscall(SYS_ioctl, descriptor, TCXONC, TCOOFF);
        syscall(SYS_ioctl, descriptor, TCXONC, TCOON);
    }
    return result;
}
