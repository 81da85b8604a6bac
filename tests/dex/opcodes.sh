#!/bin/bash
# Each NAME.smali here prints NAME.expected. Between them they execute every opcode, which the translator's output does
# not: every instruction in them is reached, but for some that would follow a missing exception.
source "$(dirname "$0")/../lib.sh"

smali assemble --api 28 --output programs.dex "$HERE" || exit

# assert_all_print_expected COMMAND...
assert_all_print_expected() {
    local source
    for source in "$HERE"/*.smali; do
        run "$@" -cp "$WORK/programs.dex" "$(basename "$source" .smali)"
        assert_status 0
        assert_same_files "${source%.smali}.expected" "$STDOUT"
    done
}

test_programs_cover_every_opcode() {
    sed -nE 's/^OP\([^"]*"([^"]+)".*/\1/p' "$ROOT/vm/dex/opcodes.def" | sort >defined
    assert_equal 224 "$(wc -l <defined)"
    dexdump -d "$WORK/programs.dex" | sed -nE 's/.*\|[0-9a-f]{4}: ([a-z0-9/-]+).*/\1/p' | sort -u >used
    assert_equal "" "$(comm -23 defined used)" "opcodes in no program"
}

test_under_roevm() { assert_all_print_expected "$ROEVM"; }
test_under_roe_run() { assert_all_print_expected "$ROE" run; }
test_under_gc_stress() { assert_all_print_expected "$ROEVM" --gc-stress; }
test_interpreted() { assert_all_print_expected "$ROEVM" -Xint; }
test_compiled() { assert_all_print_expected "$ROEVM" --compile-all --check-ir; }
test_compiled_under_gc_stress() { assert_all_print_expected "$ROEVM" --compile-all --gc-stress; }
test_compiled_from_profiles() { assert_all_print_expected "$ROEVM" --jit-eager --check-ir; }

test_compiled_ahead_of_time() {
    assert "$ROE" compile --filter speed -cp "$WORK/programs.dex"
    assert_all_print_expected "$ROE" run
}

test_without_a_cache() { ROE_HOME=/dev/null/home assert_all_print_expected "$ROEVM"; }

run_tests "$@"
