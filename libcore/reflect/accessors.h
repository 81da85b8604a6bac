/* Method.invoke and Constructor.newInstance. */
#pragma once

#include "runtime/class.h"

/* Makes reflection keep to these natives, instead of generating a class for each method that it calls often, unless
 * the app sets sun.reflect.inflationThreshold. For the boot, after System.initPhase1. May collect. */
MUST_CHECK bool accessors_prefer_native(Thread *self);
