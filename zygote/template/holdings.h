/* What an app cannot give up by closing its descriptors, but only by ending. Its caller then waits for that.
 *
 * - A mapping keeps its file open. While that is for writing, nobody can execute the file.
 * - A lingering socket makes close wait for its peer, which the end of a process does not do. */
#pragma once

#include <stdbool.h>

/* What roe itself has mapped so far is not the app's. */
void holdings_start(void);
void holdings_note_mapping(int descriptor);
void holdings_note_lingering(void);
/* Whether it has ever had one. */
bool holdings_may_exist(void);
