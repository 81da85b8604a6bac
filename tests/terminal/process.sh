#!/bin/bash
# Away from a terminal, an app's process starts and ends as it would under `java`.
source "$(dirname "$0")/common.bash"

test_streams_carry_any_bytes_or_none() {
    head -c 200000 /dev/urandom >bytes
    INPUT=bytes assert_like_hotspot "${TALK[@]}" cat
    assert_like_hotspot "${TALK[@]}" cat line
}

test_streams_are_the_callers_own_descriptors() {
    printf 'input\n' >input
    { echo before && "$ROE" run "${TALK[@]}" line && cat && echo after; } <input >output
    assert_equal $'before\nline [input]\nafter' "$(<output)"
}

# Not against `java`, which opens its own files on the closed descriptors, and so reads lib/modules as its input.
test_closed_streams_fail() {
    "$ROE" run "${GRANTS[@]}" "${TALK[@]}" streams=seen <&- >&- 2>&-
    assert_equal "0 fails true true" "$? $(<seen)"
}

test_odd_arguments_and_file_names_in_each_locale() {
    mkdir names && touch names/é names/日本 names/$'\xe9\xff' names/$'two\nlines'
    for locale in C.UTF-8 C POSIX xx_XX.UTF-8 ''; do
        LANG=$locale assert_like_hotspot "${TALK[@]}" codes=é日😀 codes=$'\xe9\xff' codes=$'a\nb' say=é list=names
    done
    LANG=C LC_CTYPE=C.UTF-8 assert_like_hotspot "${TALK[@]}" codes=é list=names
    assert_like_hotspot "${TALK[@]}" ''
}

test_umask_limits_and_affinity_reach_the_apps_programs() {
    umask 027
    ulimit -S -t 1234 -f 100000 -s 4096 -n 500 -c 0
    taskset -cp "$(taskset -cp $BASHPID | sed 's/.*[^0-9]//')" $BASHPID
    assert_like_hotspot "${TALK[@]}" 'sh=umask; ulimit -t; ulimit -f; ulimit -s; ulimit -n; nproc'
}

test_threads_that_are_no_daemons_finish_before_the_hooks() {
    assert_like_hotspot "${TALK[@]}" hook later
}

test_xss_covers_the_main_thread() {
    assert_like_hotspot -Xss200m "${TALK[@]}" recurse=500000
    assert_like_hotspot -Xss300k "${TALK[@]}" recurse=500000
    assert_stderr_contains StackOverflowError
}

test_sigquit_dumps_threads_and_sigterm_runs_hooks() {
    env --default-signal "$ROE" run "${TALK[@]}" hook say=go file=never >output &
    eventually grep -q '<go>' output
    kill -QUIT $!
    eventually grep -q 'at Talk.main(' output
    kill -TERM $!
    wait $!
    assert_equal "143 hook ran" "$? $(tail -n 1 output)"
}

test_a_user_signal_reaches_its_handler() {
    "$ROE" run "${TALK[@]}" signal=USR1 say=handled >output &
    eventually grep -q awaiting output
    kill -USR1 $!
    wait $!
    assert_equal "0 <handled>" "$? $(tail -n 1 output)"
}

test_programs_die_with_a_killed_launcher() {
    for grants in "${GRANTS[*]}" --allow-all; do
        rm -f pid started
        "$ROE" run $grants "${TALK[@]}" pid=pid 'sh=sleep 50 & echo $$ $! >>pid; touch started; wait' &
        eventually test -e started
        kill -KILL $!
        for pid in $(<pid); do eventually has_ended "$pid"; done
    done
}
run_tests "$@"
