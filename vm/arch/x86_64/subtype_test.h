/* The general subtype test, for compiled code only. */
#pragma once

/* The caller pushes two MetadataIds: a class, which may be 0, and then a target. This pops them, keeps every register,
 * and sets the zero flag if the class is assignable to the target. */
void leaf_test_subtype(void);
