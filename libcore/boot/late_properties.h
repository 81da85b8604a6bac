/* On HotSpot a program may set some properties in its `main`, because the class that reads them has not been used yet.
 * In an image it has. So setting one of them runs the initialisers concerned again. */
#pragma once

#include "base/error.h"
#include "runtime/types.h"

/* For the image's builder, once nothing else will set a property. */
MUST_CHECK bool late_properties_watch(Thread *self, Error *error);
