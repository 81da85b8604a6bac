#!/bin/bash
# The five launch workloads behave as on HotSpot, with the cache empty and with it filled.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/tests/bench/workloads/jobs.sh"
prepare_jobs

check_job() {
    cd "$WORK" && choose_job "$1"
    assert_like_hotspot "${ARGUMENTS[@]}"
    assert_status 0
    assert_like_hotspot "${ARGUMENTS[@]}"
}

test_hello() { check_job hello; }
test_report() { check_job report; }
test_javac() { check_job javac; }
test_rhino() { check_job rhino; }
test_h2() { check_job h2; }

run_tests "$@"
