/* Makes the contents of the boot image. */
#pragma once

#include "base/error.h"
#include "base/reader.h"
#include "runtime/types.h"

/* Follows vm_reserve and thread_attach. Boots, follows `preloaded-classes` and runs `warm-up.jar`, which are both in
 * the folder `inputs`, and freezes the VM. Fails, naming the class, if that leaves state which no repair covers. */
MUST_CHECK bool preload(Thread *self, const char *java_home, const char *inputs, Bytes *heap, Error *error);
