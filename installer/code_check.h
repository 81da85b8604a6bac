/* What the installer asks of the cache's confined jobs, since it parses none of an app's files itself. */
#pragma once

#include "launcher/progress_bar.h"
#include "launcher/run_options.h"
#include "zygote/installed/record.h"
#include "zygote/setup.h"

/* Checks the grants, and finds the absolute paths of what the manifests add, by the same rule as `roe run`. */
MUST_CHECK bool code_find_linked(const RunOptions *options, const ZygoteSetup *setup, Arena *arena, Texts *linked,
                                 Error *error);
/* Verifies and optimises the app's copy of its code, as the uid that will run it, into the cache that it will use. */
MUST_CHECK bool code_check(const InstalledApp *app, const ZygoteSetup *setup, ProgressBar *bar, Error *error);
