#!/bin/bash
# `roe meminfo`, and the bounds on what an idle app holds.
source "$(dirname "$0")/lib.bash"
compile_java classes "$HERE"/fixtures/{Sleeper,DeepSleepers}.java

assert_json() { jq --exit-status "$1" "$STDOUT" >/dev/null || fail "not true: $1"; }

test_figures_are_the_kernels_and_add_up() {
    start_holder 32
    run "$ROE" meminfo --json "$pid"
    assert_status 0
    assert_json "[.apps[].pid] == [$pid] and .apps[0].name == \"Holder\""
    local figure kernels=$(awk '/^Private_Dirty:/ { print $2 * 1024 }' "/proc/$pid/smaps_rollup")
    assert_json ".total.private_dirty_bytes - $kernels | fabs < 4194304"
    for figure in pss private_dirty private_clean shared; do
        assert_json ".total | .${figure}_bytes == ([.spaces[].${figure}_bytes] | add)"
    done
    assert_json '.total.spaces | .large_object.private_dirty_bytes >= 33554432 and .allocation.private_dirty_bytes < 16777216'
    assert_json '.total.spaces | all(.image, .metadata, .dex, .native; .shared_bytes > 0)'
    assert_json '.total | .saved_bytes > 0 and .page_table_bytes > 0 and .spaces.stacks.private_dirty_bytes > 0'
    run "$ROE" meminfo
    assert grep -q "^ *$pid .* Holder$" "$STDOUT"
    assert_stdout_contains "large_object"
    assert_stdout_contains "Sharing saves"
    end_holder
}

# The first 16 have roe's stacks, and the others libc's.
test_every_threads_stack_counts_as_one() {
    "$ROE" run -Xint -cp "$WORK/classes" DeepSleepers 20 >asleep &
    eventually test -s asleep
    run "$ROE" meminfo --json
    kill $! && wait $!
    assert_json '.total.spaces | .stacks.private_dirty_bytes > .native.private_dirty_bytes'
}

test_with_no_such_app() {
    run "$ROE" meminfo --json
    assert_status 0
    assert_json '.apps == [] and .total.pss_bytes == 0'
    run "$ROE" meminfo "$BASHPID"
    assert_status 1
    assert_stderr_contains "no running app"
    run "$ROE" meminfo --jsno
    assert_status 125
}

# Anonymous memory alone: the pages of a file that has just been built are dirty too, until the kernel writes them.
idle_kibibytes() {
    "$ROE" run -cp "$WORK/classes" Sleeper 60 "$@" >"asleep$*" &
    eventually test -s "asleep$*"
    awk '/^Private_Dirty:/ { dirty = $2 } /^Anonymous:/ { sum += dirty < $2 ? dirty : $2 } END { print sum }' \
        "/proc/$("$ROE" ps --json | jq '.[0].pid')/smaps"
    kill $! && wait $!
}

test_an_idle_app_is_small_and_a_collection_keeps_it_so() {
    local idle=$(idle_kibibytes) collected=$(idle_kibibytes gc)
    assert test "$idle" -le 768
    assert test "$collected" -le $((idle + 256))
}

run_tests "$@"
