/* The name under which `ps` and `top` show a child. */
#pragma once

#include "launcher/run_options.h"

/* In the template: takes over the memory of its command line, which the kernel shows. Returns a copy to use instead. */
char **title_take_over(int count, char **arguments);
/* The first call in a child costs a page fault, so a waiting child makes one. */
void title_set(const char *title, const char *short_title);
void title_set_for_app(const RunOptions *options, bool is_its_zygote);
