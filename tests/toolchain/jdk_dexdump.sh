#!/bin/bash
# The translated JDK, as Android's own tool sees it.
source "$(dirname "$0")/../lib.sh"
BUILD=$(dirname "$ROE_BIN")
PRIVATE=$BUILD/lib/roe

test_every_class_passes_dexdump() {
    run "$PRIVATE/roe-translate-jdk" --extract "$PRIVATE/boot.odex" .
    assert_status 0
    run dexdump -c ./*.dex
    assert_status 0
    assert_stderr ""

    # The number of classes is the header's word at offset 96. Ours come on top of the JDK's.
    local file translated=0 expected
    for file in *.dex; do ((translated += $(od -An -tu4 -j96 -N4 "$file"))); done
    expected=$("$JDK/bin/jimage" list "$JDK/lib/modules" | grep '\.class$' | grep -vc 'module-info\.class$')
    assert_equal "$((expected + $(find "$PRIVATE"/{,android-}classes -name '*.class' | wc -l)))" "$translated" classes
}

test_the_same_jdk_gives_the_same_bytes() {
    run taskset --cpu-list "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
        "$PRIVATE/roe-translate-jdk" "$JDK" again.odex "java.base=$PRIVATE/classes" "android=$PRIVATE/android-classes"
    assert_status 0
    assert cmp "$PRIVATE/boot.odex" again.odex
}

test_a_damaged_jdk_is_named() {
    mkdir -p jdk/lib
    head -c 100000 "$JDK/lib/modules" >jdk/lib/modules
    run "$PRIVATE/roe-translate-jdk" jdk boot.odex
    assert_status 125
    assert_stderr "roe: jdk/lib/modules: the jimage index is damaged"
    assert_not test -e boot.odex
}

run_tests "$@"
