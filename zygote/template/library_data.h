/* Makes the shared libraries' variables cheap to fork.
 *
 * Relocating a library leaves pages of the process's own in two or three mappings, and each fork and exit pays for
 * every such mapping. A private mapping of a sealed file that holds the same bytes costs almost nothing until it is
 * used, and most launches use few of the libraries. */
#pragma once

/* In the template, with one thread, before its filters forbid a memory file. If it fails, nothing has changed. */
void library_data_freeze(void);
