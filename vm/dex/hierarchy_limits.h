/* A class keeps a list of all its superclasses and one of all its interfaces, so a chain of them costs the square of
 * its length. These bound that. */
#pragma once

enum {
    SUPERCLASS_LIMIT = 1024, /* also for the classes that wait for one another as supertypes while they load */
    INTERFACE_LIMIT = 2048,  /* with those that it inherits */
};
