/* The step of making an app image that compiles. */
#pragma once

#include "base/compile_filter.h"
#include "libcore/app_image/app_image_linking.h"

/* Reads the profile's methods into this process's own profiles. Their classes have been loaded. */
void app_image_read_methods(Thread *self, const AppProfile *profile);
/* Compiles into the app's layer, which has been begun. Returns how many methods it compiled. */
uint32_t app_image_compile(Thread *self, const LinkedClasses *classes, CompileFilter filter);
