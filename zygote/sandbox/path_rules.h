/* Which files a confined app can reach. No rule made here covers roe's own folders, but for the app's temporary one. */
#pragma once

#include "zygote/sandbox/grants.h"
#include "zygote/sandbox/landlock.h"

/* What every app has. */
MUST_CHECK bool path_rules_add_common(const Ruleset *ruleset, const ZygoteSetup *setup, const char *temporary_folder,
                                      Error *error);
/* For a cache job that runs javac: the system's files, the JDK and these files, to read. */
MUST_CHECK bool path_rules_add_job(const Ruleset *ruleset, const ZygoteSetup *setup, const Texts *files, Error *error);
/* The grants, and the files that are already the standard streams, so that /dev/stdin and its kind work. */
MUST_CHECK bool path_rules_add_grants(const Ruleset *ruleset, const ZygoteSetup *setup, const Grants *grants,
                                      Error *error);
