/* Faulting in the pages of a working set: see zygote/priming/working_set.h. */
#pragma once

#include <stdbool.h>

/* In a waiting child. Pages that it does not have are skipped, as is a descriptor of any other kind of file. Returns
 * whether the set has pages to lend. */
bool working_set_fault_in(int file);
