/* Makes the contents of the boot image. */
#pragma once

#include "cache/image.h"
#include "libcore/boot_training.h"

/* Follows vm_reserve and thread_attach. Boots, follows `preloaded-classes`, runs `warm-up.jar` and `training.jar`,
 * which are all in the folder of inputs, freezes the VM and compiles. Fails, naming the class, if that leaves state
 * which no repair covers. */
MUST_CHECK bool preload(Thread *self, const TrainingFolders *folders, ImageContents *contents, Error *error);
