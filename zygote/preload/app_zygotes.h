/* The zygotes of the apps that were installed with --preload, and the launches that wait for their children.
 *
 * There is one for each version of an app and each locale and time zone, since the app's own classes may have kept
 * those. It is started when a launch first needs it, and again if it has died. */
#pragma once

#include "zygote/run.h"

typedef struct AppZygotes AppZygotes;

AppZygotes *app_zygotes_new(Runs *runs, Children *children);
/* A zygote with no launch ends after this long, if that is not 0. */
void app_zygotes_set_idle_seconds(AppZygotes *all, unsigned seconds);
/* `grants` are the launch's, which are the installed ones. Returns false, with nothing queued, on a full disk. */
MUST_CHECK bool app_zygotes_claim(AppZygotes *all, const InstalledApp *app, const Grants *grants,
                                  const Texts *environment, Claim *claim);
/* A launch has ended, so this is a good time to fork. */
void app_zygotes_refill_soon(AppZygotes *all);
/* How many of the runs are zygotes. */
size_t app_zygotes_run_count(const AppZygotes *all);
/* Appends a line for each. */
void app_zygotes_describe(const AppZygotes *all, Buffer *text);
/* Every run is over. */
void app_zygotes_close(AppZygotes *all);
