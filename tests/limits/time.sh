#!/bin/bash
# --cpu-limit and --time-limit. The bounds here are loose; `make bench PART=limits` has the tight ones.
source "$(dirname "$0")/common.bash"

test_processor_time_is_limited_in_milliseconds() {
    hog cpu-limit 124 --cpu-limit 50ms -- spin=20000
    assert_stderr "roe: the app passed --cpu-limit 50ms"
    assert_report '.cpu_ms >= 50 and .cpu_ms < 950'
}

test_a_limit_needs_no_report() {
    run "$ROE" run --cpu-limit 20ms "${HOG[@]}" spin=20000
    assert_status 124
}

test_sleep_is_not_processor_time() {
    hog ok 0 --cpu-limit 200ms -- sleep=300
    assert_report '.wall_ms >= 300'
    hog cpu-limit 124 --cpu-limit 50ms -- sleep=300 spin=20000
}

test_all_threads_count() {
    hog cpu-limit 124 --cpu-limit 100ms -- spinners=20000
}

test_an_early_exit_hides_nothing() {
    hog cpu-limit 124 --cpu-limit 1us -- halt=0
    hog cpu-limit 124 --cpu-limit 1us -- native-exit=0
    hog time-limit 124 --time-limit 1us -- exit=0
}

test_time_is_limited() {
    hog time-limit 124 --time-limit 100ms -- sleep=20000
    assert_report '.wall_ms >= 100 and .wall_ms < 10000'
}

BUSY_SHELL='i=0; while [ $i -lt 9000000 ]; do i=$((i + 1)); done'

test_programs_count() {
    local grant
    for grant in --allow-exec --allow-all; do
        hog cpu-limit 124 $grant --cpu-limit 150ms -- "shell=$BUSY_SHELL"
        hog cpu-limit 124 $grant --cpu-limit 150ms -- "shell=($BUSY_SHELL) & echo \$!" sleep=20000
        assert has_ended "$(<"$STDOUT")"
    done
}

test_programs_that_have_ended_count() {
    hog cpu-limit 124 --allow-exec --cpu-limit 200ms -- 'shell=for i in $(seq 20000); do /bin/true; done'
}

test_a_limit_ends_what_an_unconfined_app_leaves() {
    hog ok 0 --allow-all --time-limit 20s -- 'shell=sleep 20 & echo $!'
    assert has_ended "$(<"$STDOUT")"
}

run_tests "$@"
