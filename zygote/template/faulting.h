/* Faulting in the pages of a working set: see zygote/priming/working_set.h. */
#pragma once

/* In a waiting child. Pages that it does not have are skipped, as is a descriptor of any other kind of file. */
void working_set_fault_in(int file);
