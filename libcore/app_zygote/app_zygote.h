/* The VM of an app's own zygote: it runs the app's preloading, becomes fit to fork, and is renewed in each child.
 * docs/preloading.md says what a child may count on. All of these may collect. */
#pragma once

#include "libcore/launch.h"

/* The VM is ready for the app's main method. Afterwards the process has one thread, and its heap is packed. */
MUST_CHECK bool app_zygote_preload(Thread *self, const Method *main, const Preloading *plan, Error *error);
/* In a child, before it has a request: gives it its own randomness and its own offsets in the jars. */
MUST_CHECK bool app_zygote_prepare_child(Thread *self, Error *error);
/* In a child that has the launch's directory, environment and standard descriptors. */
MUST_CHECK bool app_zygote_fit_launch(Thread *self, const AppRequest *request, Error *error);
