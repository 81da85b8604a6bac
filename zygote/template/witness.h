/* The part of the limits that lies in the app's own process: it tells the supervisor what only the VM can know. */
#pragma once

#include "launcher/limits.h"
#include "libcore/launch.h"

/* For a measured app: fits the VM to its limits, and has it report over the child's channel. */
void witness_attend(AppRequest *app, const Limits *limits);
