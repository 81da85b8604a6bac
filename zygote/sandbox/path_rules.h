/* Which files a confined app can reach. No rule made here covers roe's own folders, but for the app's temporary one. */
#pragma once

#include "base/buffer.h"
#include "zygote/sandbox/grants.h"
#include "zygote/sandbox/landlock.h"

typedef struct {
    int target;
    uint64_t access;
} OpenRule;

typedef VECTOR(OpenRule) OpenRules;

/* Opens the paths that every app may use, so that several children can share the work. On failure there are none. */
void path_rules_open_common(OpenRules *rules, const ZygoteSetup *setup);
void path_rules_close(OpenRules *rules);

/* What every app has. */
MUST_CHECK bool path_rules_add_common(const Ruleset *ruleset, const ZygoteSetup *setup, OpenRules *opened,
                                      Error *error);
MUST_CHECK bool path_rules_add_temporary(const Ruleset *ruleset, const char *folder, Error *error);
/* For a cache job that runs javac: the system's files, the JDK and these files, to read. */
MUST_CHECK bool path_rules_add_job(const Ruleset *ruleset, const ZygoteSetup *setup, const Texts *files, Error *error);
/* The grants, and the files that are already the standard streams, so that /dev/stdin and its kind work. */
MUST_CHECK bool path_rules_add_grants(const Ruleset *ruleset, const ZygoteSetup *setup, const Grants *grants,
                                      Error *error);

/* Whether `path`, in /proc, is about a process of the app's session, and is a part that the app may read of its own.
 * The caller has it open already, so that a process which has since taken the number cannot vouch for another. */
bool path_rules_allow_own_entry(pid_t session, const Grants *grants, const char *path, bool is_folder);
/* A rule is of a file, not of its name. Appends bytes that change when one of the files that may be replaced is. */
void path_rules_identify(const Grants *grants, Buffer *identities);
