/* The supervisor's life: it takes requests until it is stopped, idle or outdated. */
#pragma once

#include "zygote/setup.h"

typedef struct Supervisor Supervisor;

/* When this returns, the socket listens; with a link, there is none. `idle_seconds` of 0 means never. */
MUST_CHECK Supervisor *supervisor_new(const ZygoteSetup *setup, const char *socket, unsigned idle_seconds,
                                      Error *error);
/* Returns when every app has ended and its temporary folder is gone. */
void supervisor_run(Supervisor *supervisor);
