/* For the tests that reach into the runtime. */
#pragma once

#include "runtime/types.h"

/* Boots a VM from nothing, with no image, and returns its thread. */
Thread *boot_test_vm(void);
