/* An app's end of zygote/heap_dumps.h. */
#pragma once

#include "libcore/launch.h"

/* Lets the VM fetch the descriptors for its heap dumps from the supervisor. */
void dump_descriptors_attend(AppRequest *app, bool is_confined);
