/* Percentiles and their confidence intervals. Launch times are skewed and often have several modes, so nothing here
 * assumes a distribution: only that the samples are independent. What too few samples cannot tell is NAN. */
#pragma once

#include <stddef.h>

typedef struct {
    double value, low, high;
} Estimate;

void statistics_sort(double *samples, size_t count);
/* Interpolates between the two nearest ranks. It is NAN unless a whole sample is expected above it, but for the median.
 */
double statistics_percentile(const double *sorted, size_t count, int percent);
/* The percentile, between the two order statistics that hold the true one with at least that confidence. The number of
 * samples below the true percentile is binomial, which gives their ranks exactly. */
Estimate statistics_estimate(const double *sorted, size_t count, int percent, double confidence);
/* The ratio of two medians. Its interval joins one for each median, which share the risk of a miss (Bonferroni). */
Estimate statistics_ratio(const double *sorted, size_t count, const double *base, size_t base_count, double confidence);

/* The fewest samples that give the percentile, and its interval. `percent` is at least 50. */
size_t statistics_count_for_value(int percent);
size_t statistics_count_for_interval(int percent, double confidence);
