/* Starts an app's own zygote once, before the app is installed, so that what would be refused is refused now. */
#pragma once

#include "launcher/progress_bar.h"
#include "zygote/installed/record.h"
#include "zygote/setup.h"

/* The process becomes a supervisor for the purpose, so it must be one that has the app's uid and no other work. */
MUST_CHECK bool preload_trial_run(const InstalledApp *app, const ZygoteSetup *setup, ProgressBar *bar, Error *error);
