/* Times commands in turns, from spawn to exit, and prints each one's median in microseconds.
 *
 *     timer WARM_UP_ROUNDS ROUNDS INPUT --run COMMAND... [--run COMMAND... | --run-unchecked COMMAND...]...
 *
 * Taking turns spreads the machine's noise evenly, so ratios within one run hold where absolute times do not.
 * A command may begin with one NAME=VALUE, for its environment.
 * Every run must succeed and, unless it is unchecked, print what the first command did.
 * If INPUT is /dev/tty, it takes the output too, which is then not checked. */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_COMMANDS = 8, MAX_ROUNDS = 10000, MAX_OUTPUT_BYTES = 1 << 20, PAUSE_MICROSECONDS = 10000 };

typedef struct {
    char **arguments;
    bool is_checked;
    int64_t nanoseconds[MAX_ROUNDS];
} Command;

typedef struct {
    ssize_t size;
    char bytes[MAX_OUTPUT_BYTES];
} Output;

static int64_t now_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Returns how long one run took. Its output goes to memory, so that no reader competes for a CPU. */
static int64_t run_once(const Command *command, const char *input_path, Output *output) {
    char **arguments = command->arguments;
    char *setting = *arguments && **arguments != '/' && strchr(*arguments, '=') ? *arguments++ : NULL;
    if (setting) putenv(setting);
    const char *program = *arguments;
    if (!program) errx(EXIT_FAILURE, "a command is empty");
    int input = open(input_path, (strcmp(input_path, "/dev/tty") == 0 ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    int capture = memfd_create("output", MFD_CLOEXEC);
    if (input < 0 || capture < 0) err(EXIT_FAILURE, "%s", input < 0 ? input_path : "memfd_create");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, isatty(input) ? input : capture, STDOUT_FILENO);

    pid_t child;
    int status;
    int64_t start = now_nanoseconds();
    int failure = posix_spawn(&child, program, &actions, NULL, arguments, environ);
    if (failure) errx(EXIT_FAILURE, "%s: %s", program, strerror(failure));
    if (waitpid(child, &status, 0) < 0) err(EXIT_FAILURE, "waitpid");
    int64_t elapsed = now_nanoseconds() - start;
    if (setting) unsetenv(strndupa(setting, strcspn(setting, "=")));

    if (WIFSIGNALED(status)) errx(EXIT_FAILURE, "%s: %s", program, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status)) errx(EXIT_FAILURE, "%s exited with status %d", program, WEXITSTATUS(status));
    output->size = pread(capture, output->bytes, sizeof output->bytes, 0);
    if (output->size < 0) err(EXIT_FAILURE, "reading the output of %s", program);
    posix_spawn_file_actions_destroy(&actions);
    close(input);
    close(capture);
    return elapsed;
}

static int compare_times(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static double median_microseconds(int64_t *nanoseconds, int count) {
    qsort(nanoseconds, count, sizeof *nanoseconds, compare_times);
    int64_t middle_pair = nanoseconds[(count - 1) / 2] + nanoseconds[count / 2];
    return (double)middle_pair / 2000;
}

/* Cuts the words into commands at each marker, and returns how many there are. */
static int split_commands(char **words, Command *commands) {
    int count = 0;
    for (; *words; words++) {
        bool is_checked = strcmp(*words, "--run") == 0;
        if (!is_checked && strcmp(*words, "--run-unchecked") != 0) continue;
        if (count == MAX_COMMANDS) errx(EXIT_FAILURE, "more than %d commands", MAX_COMMANDS);
        commands[count].arguments = words + 1;
        commands[count++].is_checked = is_checked;
        *words = NULL;
    }
    return count;
}

int main(int count, char **words) {
    static Command commands[MAX_COMMANDS];
    static Output first, output;
    if (count < 6) errx(EXIT_FAILURE, "usage: timer WARM_UP_ROUNDS ROUNDS INPUT --run COMMAND...");
    int warm_up_rounds = atoi(words[1]), rounds = atoi(words[2]);
    if (rounds < 1 || rounds > MAX_ROUNDS) errx(EXIT_FAILURE, "ROUNDS must be from 1 to %d", MAX_ROUNDS);
    int command_count = split_commands(words + 4, commands);

    for (int round = -warm_up_rounds; round < rounds; round++) {
        for (int i = 0; i < command_count; i++) {
            usleep(PAUSE_MICROSECONDS);
            int64_t elapsed = run_once(&commands[i], words[3], i == 0 ? &first : &output);
            if (round >= 0) commands[i].nanoseconds[round] = elapsed;
            if (i == 0 || !commands[i].is_checked) continue;
            if (output.size != first.size || memcmp(output.bytes, first.bytes, first.size) != 0) {
                errx(EXIT_FAILURE, "%s and %s print different things", commands[0].arguments[0],
                     commands[i].arguments[0]);
            }
        }
    }
    for (int i = 0; i < command_count; i++) {
        printf("%.1f%c", median_microseconds(commands[i].nanoseconds, rounds), i + 1 < command_count ? ' ' : '\n');
    }
    return EXIT_SUCCESS;
}
