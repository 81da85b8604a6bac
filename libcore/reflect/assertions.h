/* Which classes have assertions on, as -ea, -da, -esa and -dsa say. It is this process's state: no image keeps it. */
#pragma once

#include "base/java_options.h"

/* `options` lasts as long as the process. Until this is called, assertions are off everywhere. */
void assertions_configure(const JavaOptions *options);
