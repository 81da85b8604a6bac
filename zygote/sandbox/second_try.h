/* In a confined app: opens what its grants allow and Landlock cannot. folders.h says what that is. */
#pragma once

/* The process is a child of its app's own zygote, whose rules know nothing of its streams or its entry in /proc. */
void second_try_expect_outer_rules(void);
/* After openat has failed with EACCES. It fails so too. */
int second_try_open(int folder, const char *path, int flags);
