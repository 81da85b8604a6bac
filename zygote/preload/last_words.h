/* The standard error of an app's zygote while it preloads. Only its end is kept, which says why it failed if it does.
 */
#pragma once

#include "base/error.h"
#include "zygote/event_loop.h"

typedef struct {
    EventLoop *loop;
    DescriptorWatch pipe;
    char tail[2 * sizeof(Error)];
    size_t count;
} LastWords;

/* Returns the descriptor to write to, or -1. */
int last_words_open(LastWords *words, EventLoop *loop);
/* roe's last message, or else the last line. It is the app's own text, so it has no control characters left. */
const char *last_words_take(LastWords *words);
void last_words_close(LastWords *words);
