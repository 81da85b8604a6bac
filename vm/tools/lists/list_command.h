/* `roe preloaded-classes`: makes a list of classes to preload from recorded runs. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

/* The process boots a VM for the trial, and is of no use afterwards. */
MUST_CHECK bool list_command(Texts arguments, Error *error);
