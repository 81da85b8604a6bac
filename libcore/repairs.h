/* The repairs that make a preloaded VM match the process and the app that it now serves. Nearly all of what a boot
 * learns about them reaches the class library as system properties, so the table of repairs is by property.
 *
 * These may collect. One that returns false could not repair the VM, and may have left an exception pending and the
 * work half done: the caller boots from nothing, which also gives `java`'s own answer to a bad value. */
#pragma once

#include "libcore/launch.h"

/* Once in a process that has mapped an image: the machine, the user, the locale and its charset. */
MUST_CHECK bool repairs_fit_platform(Thread *self, const char *java_home);
/* The app's options and class path, and the process's directory and standard descriptors. */
MUST_CHECK bool repairs_fit_app(Thread *self, const char *java_home, const AppRequest *request);
/* In a child of an app's own zygote, whose options and class path are the app's already: the rest of that. */
MUST_CHECK bool repairs_fit_launch(Thread *self, const char *java_home, const AppRequest *request);

typedef enum {
    READ_IS_REPAIRED,
    READ_CONSUMES,   /* an app that sets the property must boot from nothing */
    READ_IS_REFUSED, /* the property differs between ordinary runs */
} ReadVerdict;

/* For the image's builder: what follows if this class, named as in "java/lang/System", reads and keeps a property. */
ReadVerdict repairs_judge_read(const char *property, const char *reader);
