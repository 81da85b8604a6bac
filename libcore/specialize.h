/* Turns a VM that was booted for no app in particular into one app's. */
#pragma once

#include "libcore/launch.h"

/* In place of launch_boot, for a VM that this process has booted from nothing and for no app. */
void launch_boot_in_place(Thread *self, const char *home);

/* Afterwards the VM is as if it had just booted with the request's options, and with this process's environment,
 * directory and standard descriptors. Where no repair can do that, it does boot again. Returns the main thread, or
 * reports the error and exits. The heap and the assertions are configured already. */
Thread *launch_specialize(Thread *self, const AppRequest *request);
const char *launch_java_home(void);
