#!/bin/bash
# --thread-limit.
source "$(dirname "$0")/common.bash"

test_the_count_is_exact() {
    hog ok 0 --thread-limit 8 -- threads=7
    hog thread-limit 124 --thread-limit 8 -- threads=8 halt=0
    hog thread-limit 124 --thread-limit 8 --allow-all -- threads=8
}

test_roes_own_threads_are_free() {
    hog ok 0 --thread-limit 1 -- direct=1 collect sleep=150
    hog ok 0 --thread-limit 2 --allow-exec -- 'shell=exec sleep 0.15'
}

test_threads_that_have_ended_are_free() {
    hog ok 0 --thread-limit 2 -- relay-race=1000
}

test_each_app_has_its_own_count() {
    "$ROE" run --thread-limit 32 "${HOG[@]}" threads=30 say=started sleep=20000 >output &
    trap "kill $!" EXIT
    eventually test -s output
    hog ok 0 --thread-limit 32 -- threads=30 sleep=100
}

test_native_threads_count() {
    hog thread-limit 124 --thread-limit 8 -- native-threads=30 sleep=20000
    hog thread-limit 124 --thread-limit 8 -- native-threads=100 exit=0
}

test_programs_count() {
    local grant
    for grant in --allow-exec --allow-all; do
        hog thread-limit 124 $grant --thread-limit 8 -- 'shell=for i in $(seq 20); do sleep 20 & done; wait'
    done
}

run_tests "$@"
