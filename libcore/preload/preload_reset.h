/* Undoes the initialisation of the classes under [reset], so that whoever uses one next initialises it again. */
#pragma once

#include "base/texts.h"

/* No Java is running. */
void preload_reset(const Texts *patterns);
