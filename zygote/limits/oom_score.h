/* The order in which the kernel kills roe's processes when the machine runs out of memory. */
#pragma once

/* Puts this process and its children before the zygote. For whatever handles an app's code, before it is confined. */
void oom_score_raise(void);
