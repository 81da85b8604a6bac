/* Finds the objects that a launch touches, by watching one, so that the image can keep them on a few pages. */
#pragma once

#include "runtime/types.h"

/* For the image's builder, straight after a full collection. The launch runs in a fork, so the VM stays as it is.
 * It is only advice: where the kernel will not step a process, fewer objects are visited. */
void launch_trace(Thread *self, const char *java_home, void (*visit)(Object *object, void *context), void *context);
