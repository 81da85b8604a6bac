/* Figures and users' texts as a person reads them, in the table and on the page alike. An unknown figure is "-". */
#pragma once

#include "base/texts.h"
#include "bench/statistics.h"

/* With three significant digits, or all before the point. */
const char *wording_number(double value, Arena *arena);
const char *wording_count(double count, Arena *arena);
const char *wording_size(double size_bytes, Arena *arena);
/* "LOW-HIGH" with that dash between, or empty. */
const char *wording_interval(Estimate estimate, const char *dash, Arena *arena);
/* With \xNN for each byte that is no printable character of the locale, or that would reorder the line. */
const char *wording_visible(const char *text, Arena *arena);
