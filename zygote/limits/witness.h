/* The part of the limits that lies in the app's own process: it tells the supervisor what only the VM can know. */
#pragma once

#include "launcher/limits.h"
#include "libcore/launch.h"

/* In a waiting child: asks the kernel to choose an app, and not the zygote, when the machine runs out of memory. */
void witness_prepare(void);
/* For a measured app: fits the VM to its limits, and has it report over the child's channel. */
void witness_attend(AppRequest *app, const Limits *limits);
