/* Describes one collection as a com.sun.management.GcInfo. */
#pragma once

#include "runtime/thread.h"

/* `collector` is the bean of the report's kind. May collect. */
MUST_CHECK Object *collection_info_new(Thread *self, Handle collector, const CollectionReport *report);
