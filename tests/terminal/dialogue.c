/* Plays a person at a terminal: runs a command on a new pty, and follows the steps on standard input.
 *
 *     dialogue COMMAND... <STEPS
 *
 *     enter TEXT         types the text and Return
 *     type TEXT          types the text; ^C is a control character and ^^ a caret, here and in every other step
 *     see TEXT           waits for the text, after that of the last `see`
 *     never TEXT         the text has not been shown so far
 *     modes LETTERS      waits until exactly these are on: c for canonical input, e for echo; - for neither
 *     stopped FILE       waits until every process whose pid is in the file has stopped
 *     resize ROWS COLS
 *     end                waits until nothing has the terminal open
 *
 * A step that fails prints all that the terminal showed. The command's group is killed at the end, and the terminal
 * hangs up. */
#include <err.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, LOOK_MS = 5, MAXIMUM_SHOWN_BYTES = 8 << 20, REPORTED_BYTES = 4000 };

static int terminal;
static char shown[MAXIMUM_SHOWN_BYTES + 1];
static size_t shown_bytes, seen_bytes;
static bool has_ended;

static void expand_controls(char *text) {
    char *out = text;
    for (; *text; text++) {
        bool is_control = *text == '^' && text[1] && *++text != '^';
        *out++ = (char)(is_control ? *text ^ '@' : *text);
    }
    *out = 0;
}

static void look(void) {
    if (poll(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, LOOK_MS) != 1) return;
    ssize_t got = read(terminal, shown + shown_bytes, MAXIMUM_SHOWN_BYTES - shown_bytes);
    has_ended = got <= 0;
    if (got > 0) shown_bytes += (size_t)got;
}

static bool has_shown(const char *text) {
    const char *found = strstr(shown + seen_bytes, text);
    if (found) seen_bytes = (size_t)(found - shown) + strlen(text);
    return found;
}

static bool has_modes(const char *letters) {
    struct termios modes;
    tcflag_t wanted = (strchr(letters, 'c') ? ICANON : 0) | (strchr(letters, 'e') ? ECHO : 0);
    return tcgetattr(terminal, &modes) == 0 && (modes.c_lflag & (ICANON | ECHO)) == wanted;
}

static bool has_stopped(long pid) {
    char path[64], status[256] = "";
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    FILE *file = fopen(path, "r");
    bool is_read = file && fgets(status, sizeof status, file);
    if (file) fclose(file);
    return is_read && strstr(status, ") T ");
}

static bool have_stopped(const char *pid_file) {
    FILE *pids = fopen(pid_file, "r");
    bool all = pids != NULL;
    for (char line[32]; all && fgets(line, sizeof line, pids);) all = has_stopped(strtol(line, NULL, 10));
    if (pids) fclose(pids);
    return all;
}

static bool is_over(__attribute__((unused)) const char *unused) {
    return has_ended;
}

static bool await(bool (*holds)(const char *), const char *text) {
    for (time_t deadline = time(NULL) + PATIENCE_SECONDS; !holds(text); look()) {
        if (has_ended || time(NULL) > deadline) return false;
    }
    return true;
}

static bool take_step(const char *verb, char *text) {
    if (strcmp(verb, "enter") == 0) return dprintf(terminal, "%s\r", text) > 0;
    if (strcmp(verb, "type") == 0) return dprintf(terminal, "%s", text) > 0;
    if (strcmp(verb, "see") == 0) return await(has_shown, text);
    if (strcmp(verb, "never") == 0) return !strstr(shown, text);
    if (strcmp(verb, "modes") == 0) return await(has_modes, text);
    if (strcmp(verb, "stopped") == 0) return await(have_stopped, text);
    if (strcmp(verb, "end") == 0) return await(is_over, text);
    if (strcmp(verb, "resize") != 0) return false;
    struct winsize size = {.ws_row = (unsigned short)strtol(text, &text, 10)};
    size.ws_col = (unsigned short)strtol(text, NULL, 10);
    return ioctl(terminal, TIOCSWINSZ, &size) == 0;
}

int main(int count, char **arguments) {
    if (count < 2) errx(EXIT_FAILURE, "usage: dialogue COMMAND... <STEPS");
    pid_t command = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 200});
    if (command < 0) err(EXIT_FAILURE, "forkpty");
    if (command == 0) {
        for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
        execvp(arguments[1], arguments + 1);
        err(EXIT_FAILURE, "%s", arguments[1]);
    }
    bool is_right = true;
    for (char line[BUFSIZ]; is_right && fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\n")] = 0;
        char *text = line + strspn(line, " "), *verb = strsep(&text, " ");
        if (!text) text = verb + strlen(verb);
        expand_controls(text);
        is_right = take_step(verb, text);
        size_t start = shown_bytes > REPORTED_BYTES ? shown_bytes - REPORTED_BYTES : 0;
        if (!is_right) printf("failed: %s %s\nthe terminal showed:\n%s\n", verb, text, shown + start);
    }
    kill(-command, SIGKILL);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
