#!/bin/bash
# libroe launches, waits and cancels, and leaves its host alone. fixtures/host.c has the cases.
source "$(dirname "$0")/common.bash"
LIBRARIES=$ROOT/build/lib
build_host "$HERE/fixtures/host.c" host

holds() {
    run "${HOST:-$WORK/host}" "$JOB_JAR" "$1"
    assert_status 0
    assert_stdout ""
    assert_stderr ""
}

test_launching() { holds launch; }
test_failures_are_returned() { holds failures; }
test_a_request_may_be_larger_than_execve_allows() { holds large; }
test_waiting_and_signalling() { holds waiting; }
test_cancelling_and_releasing() { holds cancelling; }
test_a_host_may_have_closed_streams() { holds closed; }

test_a_spare_connection_survives_forks_closes_and_restarts() {
    own_home
    export ROE
    holds spare
}

test_threads_race_to_start_one_zygote() {
    own_home
    holds threads
    run "$ROE" zygote status
    assert_equal 1 "$(grep -c '^zygote: .* 200 launched' "$STDOUT")"
}

test_the_host_is_untouched_and_may_move() {
    own_home relative
    mkdir elsewhere
    holds untouched
    assert test -d relative/run -a ! -e elsewhere/relative
}

test_the_shared_library_finds_the_installation_that_it_is_in() {
    copy_installation "$PWD/copy é"
    own_home
    cp -a "$LIBRARIES"/libroe.so* "copy é/lib"
    build_host "$HERE/fixtures/host.c" host -L "copy é/lib" -lroe -Wl,-rpath,"$PWD/copy é/lib"
    HOST=./host holds launch
    assert_equal "$PWD/copy é/bin/roe-zygote" "$(readlink "/proc/$(zygote_pids)/exe")"
}

test_only_roe_names_are_exported_and_nothing_could_exit_or_print() {
    local declared=$(grep -v '^ *\(/\*\|\*\)' "$ROOT/build/include/roe.h" | grep -o '\broe_[a-z]*(' | tr -d '(' | sort)
    assert_equal "$declared" "$(nm --extern-only --defined-only --just-symbols "$LIBRARIES/libroe.a" | sort)"
    assert_equal "$declared" "$(nm --dynamic --defined-only --just-symbols "$LIBRARIES/libroe.so" | sort)"
    nm --undefined-only --just-symbols "$LIBRARIES/libroe.a" >needed
    assert_not grep -Ex '_?exit|abort|v?[df]?printf|f?puts|write|signal|sigaction|umask|f?chdir' needed
}

test_the_header_stands_alone_in_c99_and_cplusplus() {
    echo '#include <roe.h>
          int main(void) { RoeClient *client = roe_open(0, 0); roe_close(client); return !client; }' | tee a.c >a.cpp
    build_host a.c from_c -std=c99 -pedantic "$LIBRARIES/libroe.a"
    COMPILER=g++ build_host a.cpp from_cplusplus -std=c++11 -pedantic "$LIBRARIES/libroe.a"
    assert ./from_c
    assert ./from_cplusplus
}

test_the_example_runs() {
    build_host "$ROOT/examples/launch_many.c" launch_many
    echo 0 >1.in && echo 4 >2.in
    run ./launch_many "$JOB_JAR" 1.in 2.in
    assert_status 0
    assert_stdout_contains "1.in: ok, status 0"
    assert_stdout_contains "2.in: exit, status 4"
}
run_tests "$@"
