#!/bin/bash
# Whose memory can be seen under the system zygote.
source "$(dirname "$0")/common.bash"
is_root || skip_all

# start_sleeper COMMAND...: sets `pid`.
start_sleeper() {
    "$@" pid nap 30000 >output &
    eventually test -s output
    pid=$(<output)
}

test_a_user_sees_its_own_app_and_another_does_not() {
    boot_zygote
    mkdir --mode=777 dumps
    start_sleeper "${ANN[@]}" "$ROE" run "$GUEST"
    run "${ANN[@]}" "$ROE" heapdump "$pid" dumps/anns
    assert_status 0
    assert_equal 61001 "$(stat -c %u dumps/anns)"
    run "${ANN[@]}" "$ROE" meminfo "$pid"
    assert_status 0
    run "${BOB[@]}" "$ROE" heapdump "$pid" dumps/bobs
    assert_status 1
    run "${BOB[@]}" "$ROE" meminfo "$pid"
    assert_status 1
    assert_equal anns "$(ls dumps)"
    stop_init
}

test_only_root_dumps_an_app_with_a_uid_of_its_own() {
    boot_zygote
    mkdir --mode=777 dumps
    assert "$ROE" install --name shared --launch-anyone "$GUEST"
    start_sleeper "${ANN[@]}" "$ROE" run shared
    run "${ANN[@]}" "$ROE" heapdump "$pid" dumps/anns
    assert_refused "only root may see its heap"
    run "${ANN[@]}" "$ROE" meminfo
    assert_status 1
    assert_stderr_contains "cannot measure app $pid"
    run "$ROE" heapdump "$pid" dumps/roots
    assert_status 0
    assert_equal roots "$(ls dumps)"
    stop_init
}

run_tests "$@"
