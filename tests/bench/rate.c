/* `rate COUNT WIDTH COMMAND...` runs the command that many times, WIDTH at once, and prints the seconds that it took
 * to standard error. Every run must succeed. */
#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int count, char **words) {
    if (count < 4) errx(EXIT_FAILURE, "usage: rate COUNT WIDTH COMMAND...");
    int remaining_count = atoi(words[1]), width = atoi(words[2]), running_count = 0;
    char **command = words + 3;
    double start = now_seconds();
    while (remaining_count || running_count) {
        for (pid_t child; remaining_count && running_count < width; remaining_count--, running_count++) {
            int failure = posix_spawn(&child, command[0], NULL, NULL, command, environ);
            if (failure) errx(EXIT_FAILURE, "%s: %s", command[0], strerror(failure));
        }
        int status;
        if (wait(&status) < 0 || status) errx(EXIT_FAILURE, "%s failed", command[0]);
        running_count--;
    }
    fprintf(stderr, "%.6f\n", now_seconds() - start);
    return EXIT_SUCCESS;
}
