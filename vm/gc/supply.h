/* Gets pages from the kernel ahead of need, on the marker's thread. Supplying a fresh page takes longer than promoting
 * objects into it, so while the heap grows that would be most of each pause. The world is stopped for these. */
#pragma once

#include <stdbool.h>

/* After each collection: `is_growing` says that it has raised the old space's top. */
void supply_plan_old_space(bool is_growing);
/* When marking starts beside the app, and with false when it is over. */
void supply_plan_bitmaps(bool are_wanted);
