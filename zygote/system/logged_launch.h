/* A launch that has no `roe run` behind it: an Android client's, or a persistent app's. This process stands in as the
 * launcher, by way of the router. The app starts in `/` with no input, and each line of its output goes to the log. */
#pragma once

#include "base/buffer.h"
#include "base/texts.h"
#include "zygote/event_loop.h"
#include "zygote/system/identity.h"

/* The caller sets the first group of fields and zeroes the rest. What they point to must last until the end. */
typedef struct {
    EventLoop *loop;
    const char *name;          /* for the log */
    const char *installed_app; /* whose supervisor is to run it; or if NULL, that of `identity` */
    Identity identity;
    Texts arguments;                 /* of `roe run` */
    void (*on_start)(void *context); /* may be NULL. `pid` is set */
    void (*on_end)(void *context);   /* called last, also if it never started; the log says how it ended */
    void *context;

    pid_t pid;
    DescriptorWatch connection, output;
    Buffer line; /* not yet ended */
    unsigned attempt_count;
    bool is_accepted;
} LoggedLaunch;

/* May call on_end before it returns. */
void logged_launch_start(LoggedLaunch *launch);
/* Sends the app a signal, if it is running. */
void logged_launch_signal(const LoggedLaunch *launch, int signal);
