/* The supervisor's part in `roe run NAME`: it turns the request into an ordinary one, on the app's own terms. */
#pragma once

#include "launcher/run_options.h"
#include "zygote/client.h"
#include "zygote/installed/hold.h"
#include "zygote/installed/record.h"
#include "zygote/setup.h"

typedef struct {
    bool is_installed; /* if not, the request was left as it was */
    InstalledApp app;
    CodeHold *hold;
    bool is_as_installed; /* the launcher has given no option that would need another VM or sandbox */
} InstalledLaunch;

/* Returns whether the request names an app that has a uid of its own, and has gone to that app's supervisor. */
bool installed_launch_forward(const ZygoteSetup *setup, Client *client);
/* May replace the client's arguments and directory. `launch` is zeroed, and must be closed even if this fails. */
MUST_CHECK bool installed_launch_open(InstalledLaunch *launch, const ZygoteSetup *setup, Client *client, Error *error);
void installed_launch_close(InstalledLaunch *launch);
