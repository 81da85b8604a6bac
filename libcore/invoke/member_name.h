/* java.lang.invoke.MemberName, as the VM fills it in. */
#pragma once

#include "runtime/class.h"

/* For a stack frame: sets the class, flags and target, and leaves the name and type to MethodHandleNatives.expand.
 * Never collects. */
void member_name_set_method(Object *member_name, const Method *method);
/* The method that it has resolved to, or NULL. */
Method *member_name_method(const Object *member_name);
