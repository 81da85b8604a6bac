/* --patch-module and -Xbootclasspath/a. The VM reads the boot loader's classes from those places itself, and leaves the
 * patched classes of other loaders to the class library. The boot image has none of them, so the VM boots without it.
 */
#pragma once

#include "base/java_options.h"
#include "runtime/types.h"

/* Before the first class is loaded. The options last as long as the process. */
void boot_places_attach(const JavaOptions *options);
/* Where the first class of a package on the appended class path came from, or NULL. */
const char *boot_places_locate(const Package *package);
