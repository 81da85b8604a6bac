/* Method.invoke and Constructor.newInstance. */
#pragma once

#include "runtime/class.h"

/* Makes reflection keep to these natives for far longer before it generates a class for a method, unless
 * the app sets sun.reflect.inflationThreshold. For the boot, after System.initPhase1. May collect. */
MUST_CHECK bool accessors_prefer_native(Thread *self);
