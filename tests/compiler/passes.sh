#!/bin/bash
# What the optimising passes leave of a method.
source "$(dirname "$0")/../lib.sh"
compile_java classes "$HERE/fixtures/Passes.java"

# operations METHOD [OPTION...]: its operations before lowering, a block to a line, with "loop" before a loop's blocks.
operations() {
    "$ROEVM" --compile-all --check-ir --dump-ir=barriers --dump-method="Passes.$1" "${@:2}" -cp "$WORK/classes" Passes 2>&1 |
        awk '/ after barriers$/ && ++dumps > 1 { exit }
             /^  b/ { printf "%s", /in loop/ ? "\nloop" : "\n" }
             /^    / { name = $3 == "=" ? $4 : $1; if (name !~ /^(parameter|constant|object|refine|goto)$/) printf " %s", name }' |
        sed 's/^ //; /^\(loop\)\?$/d'
}

in_loops() { operations "$@" | sed -n 's/^loop //p'; }

test_constants_and_identities_are_folded() {
    assert_equal "return" "$(operations folded)"
    assert_equal "rotate-right return" "$(operations rotated)"
}

test_a_value_is_computed_once() {
    assert_equal "multiply add xor return" "$(operations numbered)"
    assert_equal "multiply multiply add xor return" "$(operations numbered --skip-pass=values)"
}

test_a_choice_between_values_needs_no_branch() {
    assert_equal "minimum multiply return" "$(operations chosen)"
}

test_an_inlined_boolean_is_not_tested_again() {
    assert_equal 2 "$(operations threaded | grep -cw if)"
    assert_not grep -q phi <<<"$(operations threaded | grep -w if)"
}

test_a_type_test_makes_the_cast_needless() {
    assert_not grep -q check <<<"$(operations tested)"
}

test_stores_reach_loads_and_overwritten_ones_go() {
    assert_equal "check store store return" "$(operations forwarded)"
}

test_a_walk_through_an_array_needs_no_check_or_poll() {
    assert_equal "phi phi multiply load add add if" "$(in_loops walked --skip-pass=range-checks)"
}

test_invariant_loads_and_checks_leave_the_loop() {
    assert_equal "phi phi poll multiply add add if" "$(in_loops hoisted)"
}

test_range_checks_leave_the_loop() {
    assert_not grep -q check <<<"$(in_loops strided)"
    assert grep -q check <<<"$(in_loops strided --skip-pass=range-checks)"
}

test_an_invariant_branch_makes_two_loops() {
    assert_equal 2 "$(in_loops unswitched | wc -l)"
    assert_not grep -q 'divide.*remainder' <<<"$(in_loops unswitched)"
}

test_a_simple_loop_is_vectorised_where_the_cpu_can() {
    local expected=0
    grep -qw avx2 /proc/cpuinfo && expected=1
    assert_equal $expected "$(in_loops vectorised | grep -c lanewise)"
}

test_a_new_object_is_not_zeroed_again() {
    assert_equal "new store return" "$(operations fresh)"
}

test_intrinsics_replace_calls() {
    assert_equal "bit-count square-root convert add return" "$(operations intrinsic)"
}

run_tests "$@"
