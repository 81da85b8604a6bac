/* The seccomp filters of a confined process. A call is allowed, refused with an error, or referred to the
 * supervisor, whose referee knows the app's grants. So one set of filters, installed once in the template, serves
 * every app, and a child installs none. */
#pragma once

#include "base/error.h"

/* `listener` receives the descriptor on which calls are referred. If it is NULL, those calls are refused. */
MUST_CHECK bool filter_install(int landlock_abi, int *listener, Error *error);
