#include "launcher/terminal.h"

#include "launcher/terminal_readers.h"
#include "launcher/x86_64/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    OUTER,
    MASTER,
    OPEN_FLAGS = O_RDWR | O_NOCTTY | O_CLOEXEC,
    LONGEST_LOOK_MS = 32,
    BACKGROUND_LOOK_MS = 50, /* a shell sends no signal when it brings a running job to the foreground */
    PTY_CAPACITY_CHUNKS = 64,
};

static bool is_controlling_terminal(int descriptor) {
    int session = 0;
    return SYSTEM_CALL(ioctl, descriptor, TIOCGSID, &session) == 0 && session == SYSTEM_CALL(getsid);
}

/* A terminal that has hung up has no background. */
static bool is_in_foreground(const Terminal *terminal) {
    int group = terminal->group;
    SYSTEM_CALL(ioctl, terminal->outer, TIOCGPGRP, &group);
    return group == terminal->group;
}

static void set_pty_modes(Terminal *terminal) {
    terminal->modes.c_lflag |= EXTPROC;
    SYSTEM_CALL(ioctl, terminal->master, TCSETS, &terminal->modes);
}

static void inherit_modes(Terminal *terminal) {
    SYSTEM_CALL(ioctl, terminal->outer, TCGETS, &terminal->inherited);
    terminal->modes = terminal->inherited;
    set_pty_modes(terminal);
}

static bool has_own_modes(const Terminal *terminal) {
    return !terminal_modes_equal(&terminal->modes, &terminal->inherited);
}

/* The kernel sends the app SIGWINCH if the size is new. */
void terminal_resize(const Terminal *terminal) {
    struct winsize size;
    if (terminal->is_open && SYSTEM_CALL(ioctl, terminal->outer, TIOCGWINSZ, &size) == 0) {
        SYSTEM_CALL(ioctl, terminal->master, TIOCSWINSZ, &size);
    }
}

static void close_descriptors(Terminal *terminal) {
    const int descriptors[] = {terminal->probe, terminal->slave, terminal->master, terminal->outer};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++) SYSTEM_CALL(close, descriptors[i]);
    terminal->is_open = false;
}

int terminal_open(Terminal *terminal, int *descriptors) {
    unsigned replaced = 0;
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++) replaced |= is_controlling_terminal(descriptors[i]) << i;
    terminal->is_open = replaced;
    if (!replaced) return 0;

    terminal->outer = (int)SYSTEM_CALL(open, "/dev/tty", OPEN_FLAGS | O_NONBLOCK);
    terminal->master = (int)SYSTEM_CALL(open, "/dev/ptmx", OPEN_FLAGS | O_NONBLOCK);
    SYSTEM_CALL(ioctl, terminal->master, TIOCSPTLCK, &(int){0});
    terminal->slave = (int)SYSTEM_CALL(ioctl, terminal->master, TIOCGPTPEER, OPEN_FLAGS);
    terminal->probe = -1;
    int failure = terminal->outer < 0 ? terminal->outer : terminal->master < 0 ? terminal->master : terminal->slave;
    if (failure < 0) {
        close_descriptors(terminal);
        return failure;
    }
    inherit_modes(terminal);
    terminal_resize(terminal);
    SYSTEM_CALL(ioctl, terminal->master, TIOCPKT, &(int){1});
    terminal->group = (int)SYSTEM_CALL(getpgrp);
    terminal->is_foreground = is_in_foreground(terminal);
    terminal->loan.is_active = terminal->must_lend = terminal->is_new_wish = terminal->was_asked = false;
    terminal->holds_end = false;
    terminal->look_again_ms = 0;
    terminal->output_start = terminal->output_end = 0;
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++) {
        if (replaced >> i & 1) descriptors[i] = terminal->slave;
    }
    return 0;
}

/* Modes. */

static void notice_modes(Terminal *terminal) {
    TerminalModes before = terminal->modes;
    SYSTEM_CALL(ioctl, terminal->master, TCGETS, &terminal->modes);
    if (!terminal_modes_equal(&before, &terminal->modes)) terminal->must_lend = terminal->is_new_wish = true;
}

static void lend_modes(Terminal *terminal) {
    if (!terminal->must_lend || !terminal->is_foreground) return;
    if (has_own_modes(terminal)) {
        terminal_modes_lend(&terminal->loan, terminal->outer, &terminal->modes);
    } else {
        terminal_modes_put_back(&terminal->loan, terminal->outer);
    }
    terminal->must_lend = terminal->is_new_wish = false;
}

/* `stty sane` clears it. It is set again only later, because stty reads the modes back and wants them unchanged. */
static bool lacks_extproc(const Terminal *terminal) {
    return !(terminal->modes.c_lflag & EXTPROC);
}

static void notice_foreground(Terminal *terminal) {
    bool was_foreground = terminal->is_foreground;
    terminal->is_foreground = is_in_foreground(terminal);
    if (!terminal->is_foreground || was_foreground) return;
    notice_modes(terminal);
    if (!has_own_modes(terminal)) inherit_modes(terminal); /* what it had may be those of the shell's line editor */
    terminal_resize(terminal);
}

/* Output. */

static bool has_output(const Terminal *terminal) {
    return terminal->output_start < terminal->output_end;
}

/* Both terminals would put a return before each newline. */
static void remove_returns(Terminal *terminal) {
    char *bytes = terminal->output;
    size_t kept = terminal->output_start;
    for (size_t i = kept; i < terminal->output_end; i++) {
        if (bytes[i] != '\r' || i + 1 == terminal->output_end || bytes[i + 1] != '\n') bytes[kept++] = bytes[i];
    }
    terminal->output_end = kept;
}

static void take_status(Terminal *terminal, uint8_t status) {
    terminal->was_asked |= (status & (TIOCPKT_STOP | TIOCPKT_START)) != 0; /* see zygote/template/terminal.c */
    if (status & TIOCPKT_FLUSHREAD && terminal->is_foreground) SYSTEM_CALL(ioctl, terminal->outer, TCFLSH, TCIFLUSH);
    if (status & TIOCPKT_IOCTL) notice_modes(terminal);
}

/* A packet is a status byte, or a zero and output. A status overtakes output, so a password's prompt never shows before
 * its echo is off. Returns whether there was one. */
static bool read_packet(Terminal *terminal) {
    char *bytes = terminal->output;
    long size = SYSTEM_CALL(read, terminal->master, bytes, TERMINAL_CHUNK_BYTES);
    if (size <= 0) return false;
    take_status(terminal, (uint8_t)bytes[0]);
    /* Keep a return together with its newline. The packet's first byte lands on the return. */
    for (long more = 1; more == 1 && size > 1 && bytes[size - 1] == '\r';) {
        more = SYSTEM_CALL(read, terminal->master, bytes + size - 1, 2);
        if (more == 1) take_status(terminal, (uint8_t)bytes[size - 1]);
        bytes[size - 1] = '\r';
        size += more == 2;
    }
    terminal->output_start = 1;
    terminal->output_end = (size_t)size;
    if (lacks_extproc(terminal)) notice_modes(terminal);
    lend_modes(terminal);
    if (size == 1) return true;
    TerminalModes outer = {0};
    SYSTEM_CALL(ioctl, terminal->outer, TCGETS, &outer);
    if ((outer.c_oflag & (OPOST | ONLCR)) == (OPOST | ONLCR)) remove_returns(terminal);
    return true;
}

/* Once the terminal has hung up, output is dropped. */
static void write_output(Terminal *terminal) {
    size_t size = terminal->output_end - terminal->output_start;
    long written = size ? SYSTEM_CALL(write, terminal->outer, terminal->output + terminal->output_start, size) : 0;
    if (written != -EAGAIN && written != -EINTR) terminal->output_start += written < 0 ? size : (size_t)written;
}

/* Takes no more than a pty holds, since a program that the app left running may write for ever. */
static void drain_output(Terminal *terminal) {
    for (int chunk = 0; chunk < PTY_CAPACITY_CHUNKS && (has_output(terminal) || read_packet(terminal)); chunk++) {
        for (write_output(terminal); has_output(terminal); write_output(terminal)) {
            SYSTEM_CALL(poll, (&(struct pollfd){.fd = terminal->outer, .events = POLLOUT}), 1, -1);
        }
    }
}

/* Input. */

static bool has_input(const Terminal *terminal) {
    return SYSTEM_CALL(poll, (&(struct pollfd){.fd = terminal->outer, .events = POLLIN}), 1, 0) > 0;
}

static bool is_app_reading(Terminal *terminal) {
    if (terminal->probe < 0) {
        terminal->probe = (int)SYSTEM_CALL(ioctl, terminal->master, TIOCGPTPEER, OPEN_FLAGS | O_NONBLOCK);
    }
    return terminal_has_reader(terminal->probe);
}

static bool wants_input(Terminal *terminal) {
    /* One piece at a time: the pty knows the end-of-file character only when it stands alone. */
    if (SYSTEM_CALL(poll, (&(struct pollfd){.fd = terminal->slave, .events = POLLIN}), 1, 0) != 0) return false;
    bool takes_keys = has_own_modes(terminal) && !(terminal->modes.c_lflag & ICANON);
    if (takes_keys || (terminal->was_asked && has_input(terminal)) || is_app_reading(terminal)) return true;
    int app = 0;
    SYSTEM_CALL(ioctl, terminal->master, TIOCGSID, &app);
    return terminal->look_again_ms == LONGEST_LOOK_MS && terminal_has_polling_program(app);
}

/* In the background the kernel refuses this read, whatever the app has made us believe. */
static void pass_input(Terminal *terminal) {
    if (!wants_input(terminal)) {
        terminal->look_again_ms = MIN(MAX(2 * terminal->look_again_ms, 1), LONGEST_LOOK_MS);
        return;
    }
    terminal->look_again_ms = 0;
    if (lacks_extproc(terminal)) set_pty_modes(terminal);
    if (terminal->holds_end) {
        terminal->holds_end = false;
        if (terminal->modes.c_lflag & ICANON) SYSTEM_CALL(write, terminal->master, &terminal->modes.c_cc[VEOF], 1);
        return;
    }
    uint8_t bytes[TERMINAL_CHUNK_BYTES];
    long size = SYSTEM_CALL(read, terminal->outer, bytes, sizeof bytes);
    if (size > 0) SYSTEM_CALL(write, terminal->master, bytes, size);
    /* In the pty an end of file counts as an available byte, and a reader that fills its buffer would drop it. So it
     * waits for a read of its own. */
    terminal->holds_end = size == 0;
    if (size <= 0) terminal->look_again_ms = 1;
}

/* The signal with which the kernel would stop a background job that did what the app is doing, or 0. */
static int background_offence(Terminal *terminal) {
    TerminalModes outer = {0};
    if (has_output(terminal)) SYSTEM_CALL(ioctl, terminal->outer, TCGETS, &outer);
    if (terminal->is_new_wish || outer.c_lflag & TOSTOP) return SIGTTOU;
    return is_app_reading(terminal) ? SIGTTIN : 0;
}

int terminal_watch(const Terminal *terminal, struct pollfd *watches) {
    watches[OUTER] = watches[MASTER] = (struct pollfd){.fd = -1};
    if (!terminal->is_open) return -1;
    if (has_output(terminal)) {
        watches[OUTER].events |= POLLOUT;
    } else {
        watches[MASTER] = (struct pollfd){.fd = terminal->master, .events = POLLIN};
    }
    if (terminal->is_foreground && !terminal->look_again_ms) watches[OUTER].events |= POLLIN;
    if (watches[OUTER].events) watches[OUTER].fd = terminal->outer;
    if (!terminal->is_foreground) return BACKGROUND_LOOK_MS;
    return terminal->look_again_ms ? terminal->look_again_ms : lacks_extproc(terminal) ? LONGEST_LOOK_MS : -1;
}

void terminal_serve(Terminal *terminal, const struct pollfd *watches, bool has_timed_out) {
    if (!terminal->is_open) return;
    notice_foreground(terminal);
    if (lacks_extproc(terminal)) {
        notice_modes(terminal);
        if (has_timed_out) set_pty_modes(terminal);
    }
    if (watches[MASTER].revents) read_packet(terminal);
    lend_modes(terminal);
    bool may_offend = !terminal->is_foreground && (has_timed_out || watches[MASTER].revents);
    int offence = may_offend ? background_offence(terminal) : 0;
    if (offence && !is_in_foreground(terminal)) SYSTEM_CALL(kill, 0, offence);
    if (offence != SIGTTOU) write_output(terminal);
    if (terminal->is_foreground && (terminal->look_again_ms || watches[OUTER].revents || terminal->was_asked)) {
        if (terminal->holds_end || has_input(terminal)) {
            pass_input(terminal);
        } else {
            terminal->look_again_ms = 0;
        }
    }
    terminal->was_asked = false;
}

void terminal_suspend(Terminal *terminal) {
    if (!terminal->is_open) return;
    terminal->must_lend |= terminal->loan.is_active;
    terminal->is_foreground = false;
    terminal_modes_put_back(&terminal->loan, terminal->outer);
}

void terminal_close(Terminal *terminal) {
    if (!terminal->is_open) return;
    drain_output(terminal);
    terminal_modes_put_back(&terminal->loan, terminal->outer);
    close_descriptors(terminal);
}
