/* The VM's side of jdk.internal.module.BootLayer, which gives a preloaded VM the modules that its app asks for. */
#pragma once

#include "libcore/repair_steps.h"

MUST_CHECK RepairStep boot_layer_fit;
/* Whether modules have joined those that the image has, or left them. */
bool boot_layer_has_changed(void);
