/* What bounds an app that was given no limit, so that it cannot take down the zygote or its siblings. */
#pragma once

#include "launcher/run_options.h"

/* Sets each of the memory, thread and disk caps that is not set yet, from the size of the machine. */
void caps_complete(Limits *caps, const char *cache_folder);
/* The limits that the caller gave, and the caps for the rest. */
Limits caps_apply(const Limits *caps, const RunOptions *options);
