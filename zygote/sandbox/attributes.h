/* Changes of a file's mode, owner, times and extended attributes, which Landlock does not cover. The supervisor makes
 * them for the app, if the file is in one of its write grants. It copies the arguments first, and acts on the very
 * file that it checked, with no more privilege than the app has. */
#pragma once

#include "zygote/sandbox/grants.h"

#include <linux/seccomp.h>

/* Returns 0 or an errno. */
int attributes_change(int listener, const struct seccomp_notif *call, const Grants *grants);
