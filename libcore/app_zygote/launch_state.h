/* The JDK's classes whose initialisers read what differs from launch to launch. The boot image holds none of them, but
 * an app's preloading may use them, and then each launch runs their initialisers again. These may collect, and return
 * false with an exception pending. */
#pragma once

#include "runtime/thread.h"

/* Before any code is compiled that could take their fields for constants. */
MUST_CHECK bool launch_state_watch(Thread *self);
MUST_CHECK bool launch_state_renew(Thread *self);
