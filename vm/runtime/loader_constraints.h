/* Loader constraints (JVMS 5.3.4): where classes of two loaders share a member, both loaders must mean the same
 * classes by the names in its type. A violation throws LinkageError, which is the only way that these collect. */
#pragma once

#include "runtime/class.h"

/* If not, the two classes need no constraints. */
bool loaders_can_disagree(const Class *user, const Class *owner);
MUST_CHECK bool loader_constrain_field(Thread *self, const Class *user, const Field *field);
/* `user` calls the method, or overrides it. */
MUST_CHECK bool loader_constrain_method(Thread *self, const Class *user, const Method *method);
/* loader_record_class, unless a constraint binds the name to another class. */
MUST_CHECK Class *loader_record_checked(Thread *self, Loader *loader, Class *class);
