/* Who called a method, for the checks that depend on it. */
#pragma once

#include "runtime/class.h"

/* Whether it is part of reflection or of a method handle, and so never counts as a caller. */
bool method_only_forwards_calls(const Method *method);
