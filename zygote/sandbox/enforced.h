/* The names of the mechanisms that confine an app, for its report. docs/sandbox.md explains each. */
#pragma once

#include "base/texts.h"
#include "zygote/setup.h"

/* Empty if the app is not confined, or if this kernel cannot confine it, so that it does not run. */
Texts sandbox_enforced(const ZygoteSetup *setup, bool is_confined, Arena *arena);
