/* A launch in the JSON form of Chrome's trace event format. docs/tracing.md describes the events. */
#pragma once

#include "launcher/trace/launch_history.h"

/* Leaves errno set on failure. */
MUST_CHECK bool chrome_trace_write(const LaunchHistory *history, const char *app, int descriptor);
