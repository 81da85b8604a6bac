/* Finding an app's main method, as the `java` launcher does. */
#pragma once

#include "base/java_options.h"
#include "runtime/class.h"

/* When there is none, this says why in `java`'s words and exits with status 1. NULL leaves an exception pending.
 * May collect. */
MUST_CHECK Method *main_method_find(Thread *self, const JavaOptions *options);
