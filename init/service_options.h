/* The lines of a `service` section. */
#pragma once

#include "init/init.h"

MUST_CHECK bool service_option_parse(Init *init, Service *service, const Statement *statement, Error *error);
