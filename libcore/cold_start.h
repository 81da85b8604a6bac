/* How a process that no zygote has forked gets its VM: roevm, or a program that embeds one. */
#pragma once

#include "libcore/launch.h"

/* Boots, and fills `app` with the options and with what the user's cache has for their class path. Returns the main
 * thread. The options and the arena last as long as the process. */
MUST_CHECK Thread *cold_start(const JavaOptions *options, Arena *arena, AppRequest *app, Error *error);
