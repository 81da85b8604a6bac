/* The kinds of value that options and commands take. Each error says what was expected. */
#pragma once

#include "init/init.h"

MUST_CHECK bool value_integer(const char *text, long lowest, long highest, int *value, Error *error);
/* Such as "5" or "0.2". */
MUST_CHECK bool value_seconds(const char *text, int64_t *milliseconds, Error *error);
MUST_CHECK bool value_mode(const char *text, mode_t *mode, Error *error);
/* By name or number. */
MUST_CHECK bool value_user(const char *text, uid_t *user, Error *error);
MUST_CHECK bool value_group(const char *text, gid_t *group, Error *error);
/* Three words: the resource, and its soft and hard limits. */
MUST_CHECK bool value_limit(const char *const *words, Limit *limit, Error *error);
/* The name of a service, a socket or a property, which may become part of a path or of a property's name. */
MUST_CHECK bool value_name(const char *text, const char *what, Error *error);
