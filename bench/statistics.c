#include "bench/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void statistics_sort(double *samples, size_t count) {
    if (count) qsort(samples, count, sizeof *samples, compare);
}

size_t statistics_count_for_value(int percent) {
    return percent == 50 ? 1 : (size_t)ceil(100.0 / (100 - percent));
}

size_t statistics_count_for_interval(int percent, double confidence) {
    return (size_t)ceil(log((1 - confidence) / 2) / log(percent / 100.0));
}

double statistics_percentile(const double *sorted, size_t count, int percent) {
    if (count < statistics_count_for_value(percent)) return NAN;
    size_t hundredths = (count - 1) * (size_t)percent, below = hundredths / 100;
    if (hundredths % 100 == 0) return sorted[below];
    return sorted[below] + (sorted[below + 1] - sorted[below]) * (double)(hundredths % 100) / 100;
}

/* The largest k such that fewer than k of `count` trials succeed with a probability of at most `risk`. */
static size_t binomial_tail_length(size_t count, double chance, double risk) {
    double total = 0, n = (double)count;
    for (size_t length = 0; length < count; length++) {
        double k = (double)length;
        total += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(chance) + (n - k) * log1p(-chance));
        if (total > risk) return length;
    }
    return count;
}

Estimate statistics_estimate(const double *sorted, size_t count, int percent, double confidence) {
    double chance = percent / 100.0, risk = (1 - confidence) / 2;
    size_t from_bottom = binomial_tail_length(count, chance, risk);
    size_t from_top = binomial_tail_length(count, 1 - chance, risk);
    double value = statistics_percentile(sorted, count, percent);
    if (!from_bottom || !from_top) return (Estimate){value, NAN, NAN};
    return (Estimate){value, sorted[from_bottom - 1], sorted[count - from_top]};
}

Estimate statistics_ratio(const double *sorted, size_t count, const double *base, size_t base_count,
                          double confidence) {
    double each = 1 - (1 - confidence) / 2;
    Estimate above = statistics_estimate(sorted, count, 50, each),
             below = statistics_estimate(base, base_count, 50, each);
    return (Estimate){above.value / below.value, above.low / below.high, above.high / below.low};
}
