/* An installed app as an ordinary command line of `roe run`, and the grants that go with it. */
#pragma once

#include "launcher/run_options.h"
#include "zygote/installed/record.h"

const char *installed_code_folder(const InstalledApp *app, Arena *arena);
/* The launcher's options come after the app's own, so they win. */
Texts installed_command_line(const InstalledApp *app, Texts launcher_options, Texts launcher_arguments, Arena *arena);
/* For the options parsed from that: adds the app's own folders, and drops each recorded grant whose path has gone or
 * now leads elsewhere. */
void installed_settle_grants(const InstalledApp *app, RunOptions *options, Arena *arena);
