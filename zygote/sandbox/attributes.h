/* Changes of a file's mode, owner, times and extended attributes, which Landlock does not cover. The supervisor makes
 * them for the app, if the file is in one of its write grants. */
#pragma once

#include "zygote/sandbox/referred_call.h"

/* A CallHandler, whose context is the app's Grants. */
int attributes_change(const ReferredCall *call, void *grants);
