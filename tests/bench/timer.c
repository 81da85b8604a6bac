/* Times commands in turns, from spawn to exit, and prints each one's median in microseconds.
 *
 *     timer [--p99] WARM_UP_ROUNDS ROUNDS INPUT MARKER COMMAND... [MARKER COMMAND...]...
 *
 * The markers are --run, --run-unchecked, and for the words of a launch through libroe, --launch and --launch-measured.
 * With --p99 each median is followed by the 99th percentile.
 * Taking turns spreads the machine's noise evenly, so ratios within one run hold where absolute times do not.
 * A command may begin with one NAME=VALUE, for its environment.
 * Every run must succeed and, unless it is unchecked, print what the first command did.
 * If INPUT is /dev/tty, it takes the output too, which is then not checked. */
#include "bench/statistics.h"
#include "bench/stopwatch.h"
#include "launcher/include/roe.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_COMMANDS = 8, MAX_ROUNDS = 10000, MAX_OUTPUT_BYTES = 1 << 20, PAUSE_MICROSECONDS = 10000 };

typedef enum { RUN, RUN_UNCHECKED, LAUNCH, LAUNCH_MEASURED, KIND_COUNT } Kind;

static const char *const markers[KIND_COUNT] = {"--run", "--run-unchecked", "--launch", "--launch-measured"};

typedef struct {
    char **arguments;
    Kind kind;
    double microseconds[MAX_ROUNDS];
} Command;

typedef struct {
    ssize_t size;
    char bytes[MAX_OUTPUT_BYTES];
} Output;

static int64_t time_process(char **arguments, int input, int output) {
    char *setting = *arguments && **arguments != '/' && strchr(*arguments, '=') ? *arguments++ : NULL;
    char *name = setting ? strndupa(setting, strcspn(setting, "=")) : NULL, *inherited = name ? getenv(name) : NULL;
    if (setting) putenv(setting);
    const char *program = *arguments;
    if (!program) errx(EXIT_FAILURE, "a command is empty");
    Process process = {.arguments = (const char *const *)arguments,
                       .environment = (const char *const *)environ,
                       .streams = {input, output, STDERR_FILENO}};

    Stopwatch stopwatch;
    int status, failure = stopwatch_start(&stopwatch, &process);
    if (failure) errx(EXIT_FAILURE, "%s: %s", program, strerror(failure));
    int64_t elapsed = stopwatch_stop(&stopwatch, &status);
    if (name && (inherited ? setenv(name, inherited, true) : unsetenv(name)) != 0) err(EXIT_FAILURE, "%s", name);

    if (status) errx(EXIT_FAILURE, "%s exited with status %d", program, status);
    return elapsed;
}

static int64_t time_launch(const Command *command, int input, int output) {
    static RoeClient *client;
    RoeError error;
    if (!client) client = roe_open(NULL, &error);
    RoeLaunch launch = {.arguments = (const char *const *)command->arguments,
                        .streams = (const int[]){input, output, STDERR_FILENO},
                        .flags = command->kind == LAUNCH ? ROE_UNMEASURED : 0};
    int64_t start = stopwatch_now_ns();
    RoeJob *job = client ? roe_launch(client, &launch, &error) : NULL;
    if (!job) errx(EXIT_FAILURE, "%s", error.message);
    const RoeResult *result = roe_wait(job, ROE_FOREVER);
    int64_t elapsed = stopwatch_now_ns() - start;
    if (result->exit_code) errx(EXIT_FAILURE, "a launch had status %d: %s", result->exit_code, result->message);
    roe_release(job);
    return elapsed;
}

/* Returns how long one run took. Its output goes to memory, so that no reader competes for a CPU. */
static int64_t run_once(const Command *command, const char *input_path, Output *output) {
    int input = open(input_path, (strcmp(input_path, "/dev/tty") == 0 ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    int capture = memfd_create("output", MFD_CLOEXEC);
    if (input < 0 || capture < 0) err(EXIT_FAILURE, "%s", input < 0 ? input_path : "memfd_create");
    int stream = isatty(input) ? input : capture;
    int64_t elapsed =
        command->kind >= LAUNCH ? time_launch(command, input, stream) : time_process(command->arguments, input, stream);
    output->size = pread(capture, output->bytes, sizeof output->bytes, 0);
    if (output->size < 0) err(EXIT_FAILURE, "reading the output of %s", command->arguments[0]);
    close(input);
    close(capture);
    return elapsed;
}

/* Cuts the words into commands at each marker, and returns how many there are. */
static int split_commands(char **words, Command *commands) {
    int count = 0;
    for (; *words; words++) {
        Kind kind = RUN;
        while (kind < KIND_COUNT && strcmp(*words, markers[kind]) != 0) kind++;
        if (kind == KIND_COUNT) continue;
        if (count == MAX_COMMANDS) errx(EXIT_FAILURE, "more than %d commands", MAX_COMMANDS);
        commands[count].arguments = words + 1;
        commands[count++].kind = kind;
        *words = NULL;
    }
    return count;
}

int main(int count, char **words) {
    static Command commands[MAX_COMMANDS];
    static Output first, output;
    bool prints_p99 = count > 1 && strcmp(words[1], "--p99") == 0;
    words += prints_p99;
    if (count - prints_p99 < 6) errx(EXIT_FAILURE, "usage: timer WARM_UP_ROUNDS ROUNDS INPUT --run COMMAND...");
    int warm_up_rounds = atoi(words[1]), rounds = atoi(words[2]);
    if (rounds < 1 || rounds > MAX_ROUNDS) errx(EXIT_FAILURE, "ROUNDS must be from 1 to %d", MAX_ROUNDS);
    int command_count = split_commands(words + 4, commands);

    for (int round = -warm_up_rounds; round < rounds; round++) {
        for (int i = 0; i < command_count; i++) {
            usleep(PAUSE_MICROSECONDS);
            int64_t elapsed = run_once(&commands[i], words[3], i == 0 ? &first : &output);
            if (round >= 0) commands[i].microseconds[round] = (double)elapsed / 1000;
            if (i == 0 || commands[i].kind == RUN_UNCHECKED) continue;
            if (output.size != first.size || memcmp(output.bytes, first.bytes, first.size) != 0) {
                errx(EXIT_FAILURE, "%s and %s print different things", commands[0].arguments[0],
                     commands[i].arguments[0]);
            }
        }
    }
    for (int i = 0; i < command_count; i++) {
        statistics_sort(commands[i].microseconds, rounds);
        printf("%.1f", statistics_percentile(commands[i].microseconds, rounds, 50));
        if (prints_p99) printf(" %.1f", statistics_percentile(commands[i].microseconds, rounds, 99));
        putchar(i + 1 < command_count ? ' ' : '\n');
    }
    return EXIT_SUCCESS;
}
