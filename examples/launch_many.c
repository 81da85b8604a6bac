/* Runs one app once for each input file, all at once, and prints each verdict as it comes.
 *
 *     cc -I build/include examples/launch_many.c build/lib/libroe.a -o launch_many
 *     ./launch_many app.jar 1.in 2.in 3.in
 */
#include <roe.h>

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static RoeJob *launch(const RoeClient *client, const char *app, const char *input_path) {
    int input = open(input_path, O_RDONLY | O_CLOEXEC);
    if (input < 0) err(EXIT_FAILURE, "%s", input_path);
    const char *arguments[] = {"--time-limit", "10s", app, NULL};
    int streams[] = {input, ROE_NULL_STREAM, STDERR_FILENO};
    RoeError error;
    RoeJob *job = roe_launch(client, &(RoeLaunch){.arguments = arguments, .streams = streams}, &error);
    if (!job) errx(EXIT_FAILURE, "%s", error.message);
    close(input);
    return job;
}

int main(int count, char **words) {
    if (count < 3) errx(EXIT_FAILURE, "usage: launch_many APP INPUT...");
    char **inputs = words + 2;
    int job_count = count - 2;
    RoeError error;
    RoeClient *client = roe_open(NULL, &error);
    if (!client) errx(EXIT_FAILURE, "%s", error.message);

    RoeJob *jobs[job_count];
    struct pollfd watched[job_count];
    for (int i = 0; i < job_count; i++) {
        jobs[i] = launch(client, words[1], inputs[i]);
        watched[i] = (struct pollfd){.fd = roe_descriptor(jobs[i]), .events = POLLIN};
    }
    for (int running_count = job_count; running_count;) {
        if (poll(watched, job_count, -1) < 0) err(EXIT_FAILURE, "poll");
        for (int i = 0; i < job_count; i++) {
            if (!watched[i].revents) continue;
            const RoeResult *result = roe_wait(jobs[i], ROE_FOREVER);
            printf("%s: %s, status %d, %.1f ms %s\n", inputs[i], result->verdict, result->exit_code, result->cpu_ms,
                   result->message);
            roe_release(jobs[i]);
            watched[i].fd = -1;
            running_count--;
        }
    }
    roe_close(client);
    return EXIT_SUCCESS;
}
