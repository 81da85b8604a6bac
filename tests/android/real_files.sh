#!/bin/bash
# Files that dx and d8 made, from the examples in Debian's androguard package. Of their code, only libraries are run.
source "$(dirname "$0")/../lib.sh"

"$ROOT/scripts/unpack-package" androguard "$TEST_CACHE/androguard" || exit
EXAMPLES=$TEST_CACHE/androguard/usr/share/doc/androguard/examples
WITH_KOTLIN=$EXAMPLES/tests/fdroid/net.eneiluj.nextcloud.phonetrack_2.dex
# One of its classes stores into another's fields through its own `this`.
ILL_TYPED=classes_tc_proguard.dex

test_every_method_verifies() {
    local file count=0
    while IFS= read -r file; do
        [[ $file == *.dex ]] || unzip -l "$file" classes.dex >/dev/null || continue
        run "$ROE" dump --verify "$file"
        assert_status 0
        count=$((count + 1))
    done < <(find "$EXAMPLES" -name '*.dex' -not -name $ILL_TYPED -o -name '*.apk' \
        \( -not -path '*/apksig/*' -o -name '*max-sized-eocd-comment*' \))
    assert test $count -ge 50
    run "$ROE" dump --verify "$EXAMPLES/obfu/$ILL_TYPED"
    assert_stderr_contains "1 of 13 classes failed"
}

# The VM's verifier loads classes, and so meets the missing ones in another way.
test_the_vm_links_and_compiles_them() {
    compile_java classes "$HERE/fixtures/LinkAll.java" -nowarn -cp "$ROE_BIN/../lib/roe/android-classes"
    assert "$ROE" dex --output link.dex classes
    for file in "$EXAMPLES"/tests/{okhttp.d[8x].039.dex,fdroid/com.example.trigger_130.dex}; do
        run "$ROE" run -cp "link.dex:$file" LinkAll "$file"
        assert_status 0
        assert test "$(<"$STDOUT")" -gt 200
    done
    # Most of the last one's classes name some part of Android, which must not keep them out of its image.
    assert "$ROE" compile --filter speed -cp "link.dex:$file"
    run "$ROE" run -verbose:compiler -cp "link.dex:$file" LinkAll "$file"
    assert test "$(sed -nE 's/^\[app image.*: ([0-9]+) classes.*/\1/p' "$STDERR")" -gt 1000
}

test_okhttp_runs() {
    compile_java classes "$HERE/fixtures/UseOkHttp.java"
    for file in "$EXAMPLES"/tests/okhttp.d[8x].039.dex; do
        for mode in -Xint "--compile-all --check-ir" "--jit-eager --check-ir"; do
            run "$ROEVM" $mode -cp "$file:$WITH_KOTLIN:classes" UseOkHttp
            assert_stdout "499500 {a=[b], age=[999]} UTF-16"
        done
    done
}

test_compiled_libraries_agree_with_the_interpreter() {
    compile_java classes -encoding UTF-8 "$HERE/fixtures/Exercise.java"
    local arguments=(-cp "$WITH_KOTLIN:$EXAMPLES/tests/fdroid/org.andstatus.app_254.dex:classes" Exercise
        kotlin.collections.{ArraysKt___ArraysKt,CollectionsKt___CollectionsKt} kotlin.text.StringsKt__StringsKt
        org.apache.commons.lang3.{StringUtils,ArrayUtils,Conversion,math.NumberUtils})
    run "$ROEVM" -Xint "${arguments[@]}"
    assert_status 0
    assert test "$(wc -l <"$STDOUT")" -gt 1000
    mv "$STDOUT" interpreted
    for mode in --compile-all --jit-eager; do
        run "$ROEVM" $mode --check-ir "${arguments[@]}"
        assert_same_files interpreted "$STDOUT"
    done
}

run_tests "$@"
