/* Does with a checked DEX file all that roe does short of running it. */
#pragma once

#include "dex/dex_file.h"

/* Decodes the attributes and call sites, and verifies each class against the JDK's. For those that pass it makes the
 * collector's maps. Returns whether all passed; if not, `error` describes one that failed. */
bool dex_use(const DexFile *dex, Error *error);
