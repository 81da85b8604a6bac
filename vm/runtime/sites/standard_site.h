/* Links the call sites that javac makes: lambdas, string concatenations and the methods of records. Each gets a small
 * hidden class that behaves as what the library's bootstrap method would have built from method handles. No Java runs,
 * apart from class loading and the initialisers of a lambda's interfaces.
 *
 * A site that is unusual in any way is refused and left to the library, so that every error is the library's own. */
#pragma once

#include "runtime/class.h"

/* Refuses every lambda, for the properties that tell the library how to make them. It belongs to one process. */
extern bool standard_site_refuses_lambdas;

/* One of the two is set. */
typedef struct {
    Method *adapter;  /* static, with the site's arguments. Its class is initialised. */
    Object *constant; /* a lambda that captures nothing */
} StandardLink;

/* With `is_ahead`, it runs no initialiser, and resolves all that the new class names. Returns false for a site that it
 * refuses, with an exception pending only if the library would have met that one too. May collect. */
MUST_CHECK bool standard_site_link(Thread *self, Method *caller, uint32_t call_site_index, bool is_ahead,
                                   StandardLink *link);
