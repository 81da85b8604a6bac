/* The boot image's compiled code: the methods that the training ran, and the adapters of the image's lambdas and method
 * handles. */
#pragma once

#include "runtime/code/layer.h"
#include "runtime/profile_file.h"

/* Before the VM is frozen. Compiled code gives up at whatever is not linked, so this links all that the methods name.
 * It initialises none of the classes that they name. May collect. */
void boot_code_link(Thread *self, ProfiledMethods ran);
/* After the VM is frozen, on all cores. With no methods, the layer is empty. */
MUST_CHECK bool boot_code_compile(Thread *self, ProfiledMethods ran, Bytes *layer, CodeLayerShape *shape, Error *error);
