/* The protection domains of classes. One that the VM defined straight from an odex gets its domain on first need. */
#pragma once

#include "runtime/class.h"

/* NULL if it has none, as with the boot loader's, or if an exception is pending. May collect, and may run Java. */
Object *class_protection_domain(Thread *self, Class *class);
/* Making one checks permissions, which asks for the domains on the stack. So the thread is privileged meanwhile. */
bool protection_domain_is_being_made(void);
