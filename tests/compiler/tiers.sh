#!/bin/bash
# What is compiled, and how often. With -Xbatch a program of one thread goes the same way each time.
source "$(dirname "$0")/../lib.sh"
compile_java "$WORK/classes" "$ROOT/tests/compiler/fixtures/Tiers.java"

# tiers OPTION... Tiers ARGUMENT...
tiers() {
    run timeout 60 "$ROEVM" -Xshare:off -verbose:compiler -cp "$WORK/classes" "$@"
    assert_status 0
}

compilations() { grep -cE "^\[compiler\] Tiers\.$1: [0-9]+ bytes" "$STDERR"; }
failures() { grep -cE "^\[compiler\] deoptimising for .* at Tiers\.$1" "$STDERR"; }

test_a_short_program_compiles_nothing() {
    tiers -Xbatch Tiers hello
    assert_not grep -q bytes "$STDERR"
}

test_each_loop_is_profiled_before_it_is_compiled() {
    tiers -Xbatch Tiers loops
    assert_equal 2 "$(grep -oE '^\[compiler\] Tiers.oneLoopAfterAnother@[0-9]+' "$STDERR" | sort -u | wc -l)"
    assert test "$(failures '')" -lt 10
}

test_a_rare_exception_keeps_the_code() {
    tiers -Xbatch Tiers throws 100000
    assert_equal 1 "$(compilations element)"
    assert test "$(failures element)" -gt 0
}

test_a_frequent_exception_is_compiled() {
    tiers -Xbatch Tiers throws 10
    assert test "$(failures element)" -gt 0
    assert test "$(failures '')" -lt 200
}

test_a_method_that_keeps_changing_is_soon_compiled_whole() {
    tiers -Xbatch Tiers phases
    assert test "$(compilations 'main@[0-9]+')" -gt 1
    assert test "$(compilations 'main@[0-9]+')" -le 6
}

test_the_threshold_can_be_raised() {
    tiers -Xbatch -Xjitthreshold:100m Tiers loops
    assert_equal 0 "$(compilations '.*')"
}

test_java_does_not_see_the_thread_and_it_ends_when_idle() {
    tiers Tiers thread
    assert_stdout 0
}

test_the_thread_is_not_one_of_the_apps() {
    run "$ROE" run --thread-limit 1 -Xshare:off -verbose:compiler -cp "$WORK/classes" Tiers phases
    assert_status 0
}

test_the_mode_is_told_truly() {
    tiers Tiers describe
    assert_stdout "mixed mode, true"
    tiers -Xcomp Tiers describe
    assert_stdout "compiled mode, true"
    tiers -Xint Tiers describe
    assert_stdout "interpreted mode, no compiler"
    assert_not grep -q bytes "$STDERR"
    run "$ROE" run -Xint -cp "$WORK/classes" Tiers describe
    assert_stdout "interpreted mode, no compiler"
}

run_tests "$@"
