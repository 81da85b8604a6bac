/* A launch is mostly page faults, so a child that waits for its app goes through the motions of one beforehand. */
#pragma once

#include "runtime/types.h"

/* Leaves nothing that the real launch does not replace. Returns false as the repairs do. May collect. */
MUST_CHECK bool rehearse_launch(Thread *self, const char *java_home);
/* One part of it. */
MUST_CHECK bool rehearse_repairs(Thread *self, const char *java_home);
