/* A connection that speaks Android's form, in its caller's supervisor. It carries any number of requests, which are
 * answered in order. The apps that it has launched outlive it. */
#pragma once

#include "base/reader.h"
#include "base/texts.h"
#include "zygote/event_loop.h"
#include "zygote/system/identity.h"

typedef struct {
    const char *class_path; /* NULL if none was configured */
    Texts vm_options;
    const char *abi_list;
} AndroidSetup;

typedef struct {
    EventLoop *loop;
    AndroidSetup setup;
    Identity caller;
    void (*on_closed)(void *context); /* a session's connection and all its apps have ended */
    void *context;
} AndroidSessions;

/* Takes over a non-blocking connection, from which `received` has been read. */
void android_session_start(const AndroidSessions *sessions, int connection, Bytes received);
