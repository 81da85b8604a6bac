/* Text for the page. */
#pragma once

#include "base/arena.h"

/* Makes any bytes safe as an element's content, or as an attribute's value in either kind of quotes. */
const char *html_escape(const char *text, Arena *arena);
