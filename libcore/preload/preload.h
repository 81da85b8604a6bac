/* Makes the contents of a boot image, in a process that has no VM yet. The built-in `preloaded-classes`, `warm-up.jar`
 * and `training.jar` are all in the folder of inputs. */
#pragma once

#include "cache/image.h"
#include "libcore/boot/boot_training.h"
#include "libcore/preload/preload_list.h"

/* The caller fills in the folders. It lasts as long as the process. */
typedef struct {
    TrainingFolders folders;
    Arena arena;
    PreloadList built_in;
} Preloader;

/* Boots under the audit, follows the built-in list and runs the warm-up. The process loses its environment and its
 * standard output. Returns the main thread. */
MUST_CHECK Thread *preload_begin(Preloader *preloader, const char *odex_path, bool omits_built_in, Error *error);
/* Follows a user's list, which may be empty, trains, freezes the VM and compiles. Fails, naming the class, if any of it
 * has left state which no repair covers. */
MUST_CHECK bool preload_finish(Thread *self, Preloader *preloader, const PreloadList *users, ImageContents *contents,
                               Error *error);
