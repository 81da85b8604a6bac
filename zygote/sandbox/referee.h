/* Decides, in the supervisor, the system calls that the filter refers to it. A call's app is known by its session.
 * A call is let through only on the evidence of its registers, which the app cannot change meanwhile. One that
 * depends on the app's memory is done by the supervisor, from a copy: see referred_call.h. */
#pragma once

#include "zygote/child.h"

/* Serves `listener` until the template and all its children are gone. The template leads a session too, which a
 * child leaves before it is ready, so calls from there are roe's own. */
void referee_start(const Children *children, const ZygoteSetup *setup, int listener, pid_t template);
