/* Makes the ZIP archive that `roe dex` writes. It has no time or owner in it, so the same inputs give the same bytes.
 */
#pragma once

#include "tools/dex/inputs.h"

/* Fills the empty buffer with the manifest, the DEX files and the other resources. Of resources with one name the first
 * is kept, as a class path would have it, except that lists of services are joined. */
MUST_CHECK bool archive_build(const Inputs *inputs, const DexBuffers *dex_files, Buffer *archive, Error *error);
