/* Starts a service's program, with the identity, limits and descriptors that its options give. */
#pragma once

#include "init/init.h"

/* Returns its pid, which also numbers its session, once the program is running; or -1. */
MUST_CHECK pid_t spawn_service(const Init *init, Service *service, const Texts *arguments, Error *error);
/* Whether init has the rights that the service's options need. */
MUST_CHECK bool spawn_is_possible(const Service *service, Error *error);
