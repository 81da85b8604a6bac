/* Booting the class library from nothing, in HotSpot's order. */
#pragma once

#include "base/error.h"
#include "base/java_options.h"
#include "runtime/types.h"

/* Follows vm_reserve and thread_attach. Makes `self` the thread "main", and runs System's three initialisation phases
 * with the properties of `options`, which is NULL when there is no app yet. The reference daemons are left held back,
 * and thread_hold_back_starts is still on. */
MUST_CHECK bool boot_from_nothing(Thread *self, const char *java_home, const JavaOptions *options, Error *error);
