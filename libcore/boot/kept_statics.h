/* Some classes must be initialised by each app, since a property or a file could change the outcome, yet nearly always
 * come out the same. The boot image keeps that outcome aside. When an app initialises such a class, it gets those
 * statics if nothing that they depend on has changed, and otherwise runs the initialiser.
 * libcore/jdk17/kept_statics.def lists the classes. */
#pragma once

#include "base/macros.h"
#include "runtime/types.h"

/* For the image's builder, before anything else has used those classes: initialises them. May collect and throw. */
MUST_CHECK bool kept_statics_take(Thread *self, const char *java_home);
/* For the builder, when it has reset them. */
void kept_statics_offer(void);
