/* The only files that an input can name. mk/87-fuzz.mk sends the parsers' calls of open, stat, access and scandir here,
 * where a temporary folder is both the root and the working directory. Likewise, only root has an account. */
#pragma once

#include "base/reader.h"

/* Its real path. It is made on first use, and removed at exit. */
const char *fuzz_folder(void);
/* Replaces a file in the folder, or in a folder just below it. */
void fuzz_folder_write(const char *name, Bytes contents);
