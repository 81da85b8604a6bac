#include "zygote/preload/last_words.h"

#include "base/texts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { STEP_BYTES = 64 * KIB }; /* all that a pipe holds */

static void read_pipe(void *context) {
    static char bytes[STEP_BYTES];
    LastWords *words = context;
    ssize_t got = read(words->pipe.descriptor, bytes, sizeof bytes);
    if (got == 0 || (got < 0 && errno != EAGAIN)) last_words_close(words);
    if (got <= 0) return;
    size_t room = sizeof words->tail - 1, taken = MIN((size_t)got, room), kept = MIN(words->count, room - taken);
    memmove(words->tail, words->tail + words->count - kept, kept);
    memcpy(words->tail + kept, bytes + (size_t)got - taken, taken);
    words->count = kept + taken;
}

int last_words_open(LastWords *words, EventLoop *loop) {
    int ends[2];
    *words = (LastWords){.loop = loop, .pipe = {.on_readable = read_pipe, .context = words}};
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    event_loop_watch(loop, &words->pipe, ends[0]);
    return ends[1];
}

const char *last_words_take(LastWords *words) {
    if (words->pipe.is_active) read_pipe(words);
    while (words->count && words->tail[words->count - 1] == '\n') words->count--;
    words->tail[words->count] = 0;
    const char *line = words->tail, *message = NULL;
    for (char *at = words->tail; at < words->tail + words->count; at++) {
        if (report_text(at) != at) message = report_text(at);
        if (*at == '\n') line = at + 1;
        if (text_byte_is_control((uint8_t)*at)) *at = ' ';
    }
    return message ? message : line;
}

void last_words_close(LastWords *words) {
    event_loop_close(words->loop, &words->pipe);
}
