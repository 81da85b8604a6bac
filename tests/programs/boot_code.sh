#!/bin/bash
# The boot image's compiled code serves programs that its training has not seen, on any CPU, and -Xint runs none of it.
source "$(dirname "$0")/../lib.sh"

compile_java classes "$HERE/fixtures/Everyday.java" "$ROOT/tests/vm/HeavyArithmeticAtManySizes.java"
APP=(-cp "$WORK/classes" Everyday)
LEFT='deoptimising for a branch at java.util.TreeMap$NavigableSubMap.<init>'

# A build with BOOT_CODE=0 has none.
has_boot_code() { [[ -e $ROE_BIN/../lib/roe/training.jar ]]; }

test_other_classes_and_overriding_cost_no_code() {
    assert_like_hotspot "${APP[@]}"
    run "$ROEVM" -Xshare:off -verbose:compiler "${APP[@]}"
    assert_not grep -E 'deoptimising|dropping' "$STDERR"
}

test_an_unforeseen_throw_leaves_the_code() {
    assert_like_hotspot "${APP[@]}" throw
    run "$ROEVM" -Xshare:off -verbose:compiler "${APP[@]}" throw
    if has_boot_code; then assert_stderr_contains "$LEFT"; else assert_not grep -F "$LEFT" "$STDERR"; fi
}

test_the_interpreter_alone_meets_no_code() {
    assert_like_hotspot -Xint "${APP[@]}" throw
    run "$ROEVM" -Xint -verbose:compiler "${APP[@]}" throw
    assert_not grep -F '[compiler]' "$STDERR"
}

test_the_librarys_assertions_can_be_enabled() {
    java_class . Asserting <<'END'
public class Asserting {
    public static void main(String[] arguments) throws Exception {
        var signed = java.math.BigDecimal.class.getDeclaredMethod("longDigitLength", long.class);
        signed.setAccessible(true);
        try {
            System.out.println(signed.invoke(null, Long.MIN_VALUE));
        } catch (java.lang.reflect.InvocationTargetException failure) {
            System.out.println(failure.getCause());
        }
    }
}
END
    local options=(--add-opens java.base/java.math=ALL-UNNAMED -cp . Asserting)
    assert_like_hotspot "${options[@]}"
    assert_like_hotspot -esa "${options[@]}"
    assert_stdout java.lang.AssertionError
}

test_a_cpu_with_fewer_instructions_gets_the_same_answers() {
    local main
    for main in Everyday HeavyArithmeticAtManySizes; do
        "$JAVA" -cp "$WORK/classes" $main >expected
        GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX,-AVX2,-BMI1,-BMI2,-LZCNT,-SSE4_1 run "$ROEVM" -cp "$WORK/classes" $main
        assert_stderr ""
        assert_same_files expected "$STDOUT"
    done
}

run_tests "$@"
