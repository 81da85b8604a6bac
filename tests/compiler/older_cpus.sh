#!/bin/bash
# Compiled code for a CPU that has only x86-64-v2.
source "$(dirname "$0")/../lib.sh"

test_instructions_are_right_without_the_newer_extensions() {
    run env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX,-BMI1,-BMI2,-LZCNT "$ROOT/tests/compare" -m compiled "$ROOT/tests/vm" \
        SelectedInstructions Arithmetic NumericConversions Comparisons ManyLiveValues
    assert_status 0
}

run_tests "$@"
