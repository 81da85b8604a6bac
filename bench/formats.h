/* The forms in which results are given. docs/bench.md describes each. */
#pragma once

#include "base/buffer.h"
#include "bench/results.h"

void format_table(const Results *results, Buffer *out);
void format_json(const Results *results, Buffer *out);
/* These two need a locale of UTF-8. */
void format_csv(const Results *results, Buffer *out);
void format_page(const Results *results, Buffer *out);
