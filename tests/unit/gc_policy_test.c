/* The choice between sticky and partial collections, from yields that the test makes up. */
#include "gc/policy.h"
#include "gc/spaces.h"
#include "tests/unit/support/unit.h"

#define LIVE_BYTES (100 * MIB)
#define PARTIAL_NANOSECONDS (UINT64_C(10) * 1000 * 1000)
#define STICKY_NANOSECONDS (UINT64_C(1000) * 1000)

typedef struct {
    size_t initial_bytes;
    size_t partial_freed_bytes, sticky_freed_bytes; /* by each collection */
    unsigned sticky_count;
} History;

/* How many MiB are tenured beyond the live data before a partial collection is due. */
static size_t growth_before_partial_mib(History history) {
    Policy policy = {0};
    Error error;
    HeapOptions options = {.initial_bytes = history.initial_bytes, .maximum_bytes = GIB};
    ck_assert(policy_configure(&policy, &options, &error));
    spaces.large_bytes = LIVE_BYTES;
    for (int i = 0; i < 8; i++) {
        policy_note_live_data(&policy, 0);
        policy_note_yield(&policy, COLLECTION_PARTIAL, history.partial_freed_bytes, PARTIAL_NANOSECONDS);
    }
    for (unsigned i = 0; i < history.sticky_count; i++) {
        policy_note_yield(&policy, COLLECTION_STICKY, history.sticky_freed_bytes, STICKY_NANOSECONDS);
    }
    size_t growth_mib = 0;
    while (!policy_wants_partial_collection(&policy, growth_mib * MIB)) growth_mib++;
    return growth_mib;
}

enum { LATEST_MIB = 104 }; /* the heap is then near twice the live data */

START_TEST(a_partial_collection_comes_when_it_would_yield_more) {
    ck_assert_uint_eq(growth_before_partial_mib((History){0, 50 * MIB, 2 * MIB, 100}), 21);
    ck_assert_uint_eq(growth_before_partial_mib((History){0, 50 * MIB, 6 * MIB, 100}), 61);
    ck_assert_uint_eq(growth_before_partial_mib((History){0, 50 * MIB, 30 * MIB, 100}), LATEST_MIB);
}
END_TEST

START_TEST(partial_collections_that_freed_nothing_do_not_come_early) {
    ck_assert_uint_eq(growth_before_partial_mib((History){0, 0, 0, 100}), LATEST_MIB);
}
END_TEST

START_TEST(partial_collections_do_not_run_without_a_break) {
    ck_assert_uint_eq(growth_before_partial_mib((History){0, 50 * MIB, 0, 100}), 8);
    ck_assert_uint_eq(growth_before_partial_mib((History){0, 50 * MIB, 0, 20}), LATEST_MIB);
}
END_TEST

START_TEST(none_comes_early_below_the_initial_size) {
    ck_assert_uint_eq(growth_before_partial_mib((History){300 * MIB, 50 * MIB, 0, 100}), 188);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, a_partial_collection_comes_when_it_would_yield_more);
    tcase_add_test(tests, partial_collections_that_freed_nothing_do_not_come_early);
    tcase_add_test(tests, partial_collections_do_not_run_without_a_break);
    tcase_add_test(tests, none_comes_early_below_the_initial_size);
}
