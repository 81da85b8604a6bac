#include "bench/statistics.h"
#include "tests/unit/support/unit.h"

#include <math.h>
#include <stdlib.h>

enum { MOST = 1000 };

/* 1, 2, 3 and so on, so that a value is its rank. */
static const double *ranks(void) {
    static double values[MOST];
    for (size_t i = 0; i < MOST; i++) values[i] = (double)i + 1;
    return values;
}

START_TEST(percentiles_interpolate) {
    ck_assert_double_eq(statistics_percentile(ranks(), 1, 50), 1);
    ck_assert_double_eq(statistics_percentile(ranks(), 4, 50), 2.5);
    ck_assert_double_eq(statistics_percentile(ranks(), 101, 99), 100);
    ck_assert_double_eq_tol(statistics_percentile(ranks(), 10, 90), 9.1, 1e-9);
    ck_assert_double_nan(statistics_percentile(ranks(), 0, 50));
    ck_assert_double_nan(statistics_percentile(ranks(), 9, 90));
    ck_assert_double_nan(statistics_percentile(ranks(), 99, 99));
}
END_TEST

START_TEST(median_intervals_have_the_ranks_of_the_sign_test) {
    static const int rows[][3] = {{6, 1, 6}, {10, 2, 9}, {20, 6, 15}, {100, 40, 61}, {1000, 469, 532}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Estimate estimate = statistics_estimate(ranks(), (size_t)rows[i][0], 50, 0.95);
        ck_assert_double_eq(estimate.low, rows[i][1]);
        ck_assert_double_eq(estimate.high, rows[i][2]);
    }
}
END_TEST

START_TEST(an_interval_comes_just_when_there_are_enough_samples) {
    static const int rows[][2] = {{50, 6}, {90, 36}, {99, 368}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        size_t count = statistics_count_for_interval(rows[i][0], 0.95);
        ck_assert_uint_eq(count, rows[i][1]);
        ck_assert_double_nan(statistics_estimate(ranks(), count - 1, rows[i][0], 0.95).high);
        ck_assert_double_eq(statistics_estimate(ranks(), count, rows[i][0], 0.95).high, (double)count);
    }
    ck_assert_double_nan(statistics_ratio(ranks(), 6, ranks(), 100, 0.95).low);
    ck_assert_double_eq(statistics_ratio(ranks(), 7, ranks(), 7, 0.95).high, 7);
}
END_TEST

START_TEST(intervals_hold_the_truth_of_a_skewed_distribution) {
    enum { TRIAL_COUNT = 1000, COUNT = 200 };
    unsigned short seed[3] = {1, 2, 3};
    int hit_count = 0;
    for (int trial = 0; trial < TRIAL_COUNT; trial++) {
        double samples[COUNT];
        for (size_t i = 0; i < COUNT; i++) samples[i] = -log1p(-erand48(seed));
        statistics_sort(samples, COUNT);
        Estimate estimate = statistics_estimate(samples, COUNT, 90, 0.95);
        hit_count += estimate.low <= log(10) && log(10) <= estimate.high;
    }
    ck_assert_int_ge(hit_count, 940);
    ck_assert_int_le(hit_count, 985);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, percentiles_interpolate);
    tcase_add_test(tests, median_intervals_have_the_ranks_of_the_sign_test);
    tcase_add_test(tests, an_interval_comes_just_when_there_are_enough_samples);
    tcase_add_test(tests, intervals_hold_the_truth_of_a_skewed_distribution);
}
