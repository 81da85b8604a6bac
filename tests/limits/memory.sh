#!/bin/bash
# --memory-limit, and what keeps an app with no limits from harming others.
source "$(dirname "$0")/common.bash"

test_an_app_is_charged_only_its_own() {
    hog ok 0 --memory-limit 4m -- say=hello
    assert_report ".peak_memory_bytes < 2 * $MIB"
    hog ok 0 -- array=40
    assert_report ".peak_memory_bytes | . >= 40 * $MIB and . < 50 * $MIB"
}

test_the_limit_sizes_the_heap() {
    hog ok 0 --memory-limit 64m -- max-heap
    assert_stdout 52
    hog ok 0 --memory-limit 64m -Xmx16m -- max-heap
    assert_stdout 16
}

test_garbage_is_collected_within_the_limit() {
    hog ok 0 --memory-limit 16m -- heap=6 garbage=100
    hog ok 0 --memory-limit 64m -- heap=46 garbage=200
}

test_the_heap_runs_out() {
    hog memory-limit 124 --memory-limit 32m -- heap=200
    hog memory-limit 124 --memory-limit 32m -- array=200
    assert_stderr "roe: the app ran out of memory under --memory-limit 32m"
    hog memory-limit 124 --memory-limit 32m -Xmx256m -- heap=200 sleep=20000
}

test_catching_the_error_hides_nothing() {
    hog memory-limit 124 --memory-limit 32m -- catch-heap=200 exit=0
    hog memory-limit 124 --memory-limit 32m -- catch-direct=200 exit=0
    hog memory-limit 0 -Xmx16m -- catch-heap=200
    assert_stdout caught
    hog memory-limit 1 -Xmx16m -- heap=200
    hog memory-limit 3 -Xmx16m -XX:+ExitOnOutOfMemoryError -- heap=200
}

test_memory_outside_the_heap_counts() {
    hog memory-limit 124 --memory-limit 64m -- unsafe=200
    hog memory-limit 124 --memory-limit 64m -- heap=40 direct=40 halt=0
    hog memory-limit 124 --memory-limit 64m --allow-all -- unsafe=200
}

test_address_space_does_not_count() {
    hog ok 0 --memory-limit 32m -Xss64m -- reserve=1000 threads=20
}

test_memory_that_could_hide_is_refused() {
    hog ok 0 --memory-limit 32m -- memfd=100 shared=100 shared-zero=100 large-pipe=1
    assert_stdout $'refused\nrefused\nrefused\nrefused'
}

test_or_else_counted() {
    local action
    for action in memfd=100 shared=100; do hog memory-limit 124 --allow-all --memory-limit 32m -- $action; done
    hog memory-limit 124 --memory-limit 16m -- pipes=400
}

test_programs_count() {
    local grant
    for grant in --allow-exec --allow-all; do
        hog memory-limit 124 $grant --memory-limit 32m -- \
            'shell=dd if=/dev/zero bs=100M count=1 2>/dev/null | sleep 20'
    done
}

test_starting_a_program_does_not_double_the_charge() {
    hog ok 0 --allow-exec --memory-limit 64m -- array=40 $(yes shell=true | head -n 40)
}

test_an_app_is_the_kernels_first_choice() {
    "$ROE" run "${HOG[@]}" pid sleep=20000 >output &
    trap "kill $!" EXIT
    eventually test -s output
    assert_equal 1000 "$(<"/proc/$(<output)/oom_score_adj")"
}

test_default_caps() {
    own_home
    assert "$ROE_BIN/roe-zygote" --detach --memory-cap 48m --disk-cap 4m --thread-cap 20
    "$ROE" run "${HOG[@]}" say=started sleep=20000 >sibling &
    local sibling=$! action
    eventually test -s sibling
    for action in unsafe=200:memory file=20:disk threads=200:thread; do
        run "$ROE" run "${HOG[@]}" "${action%:*}" sleep=20000
        assert_status 124
        assert_stderr_contains "default cap"
        assert_stderr_contains "--${action#*:}-limit"
    done
    hog ok 0 --memory-limit 128m --disk-limit 32m --thread-limit 201 -- unsafe=60 file=20 threads=200
    hog ok 0 -Xmx100m -- array=80
    assert_not has_ended $sibling
}

run_tests "$@"
