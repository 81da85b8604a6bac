#!/bin/bash
# -verbose:jni names each native method as it gets its function.
source "$(dirname "$0")/../lib.sh"

compile_java classes "$HERE/Binding.java"
gcc -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" "$HERE/binding.c" -o classes/libbinding.so || exit

test_linking_and_registering() {
    local launcher
    for launcher in "$ROEVM" "$ROE run"; do
        run $launcher -verbose:jni -Djava.library.path="$WORK/classes" -cp "$WORK/classes" Binding
        assert_stdout_contains "[Dynamic-linking native method Binding.overloaded ... JNI]"
        assert_stdout_contains "[Registering JNI native method Binding.registered]"
    done
    run "$ROEVM" -Djava.library.path="$WORK/classes" -cp "$WORK/classes" Binding
    assert_not grep -F "[jni,resolve]" "$STDOUT"
}

run_tests "$@"
