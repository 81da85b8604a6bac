/* What --timing prints. It has no text that came from the app. */
#pragma once

#include "base/buffer.h"
#include "launcher/trace/launch_history.h"

void waterfall_format(const LaunchHistory *history, Buffer *text);
