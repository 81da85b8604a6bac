/* The page's charts, as inline SVG. Their x is a percentage and their y is in pixels, so they take any width while
 * their text keeps its size. page_style.css has the colours. */
#pragma once

#include "base/buffer.h"
#include "bench/results.h"

/* Every way's times on one logarithmic axis. */
void chart_comparison(const Results *results, Buffer *out);
void chart_histogram(const Series *series, Arena *arena, Buffer *out);
/* Each timed run in its order, to show drift and busy spells. */
void chart_sequence(const Series *series, Arena *arena, Buffer *out);
void chart_waterfall(const Timeline *timeline, Arena *arena, Buffer *out);
