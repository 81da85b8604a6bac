#!/bin/bash
# The messages of NullPointerException, wherever the class has come from. tests/vm has them with variables' names.
source "$(dirname "$0")/../lib.sh"

SOURCES=("$ROOT/tests/vm/NullPointerMessages.java" "$ROOT/tests/vm/support/Show.java")
compile_java classes -g:none "${SOURCES[@]}"
(cd classes && zip --quiet --recurse-paths ../app.jar .)

test_without_names_of_variables() {
    assert_like_hotspot -cp "$WORK/app.jar" NullPointerMessages
    assert_stdout_contains 'because "<local20>" is null'
}

test_switched_off() {
    assert_like_hotspot -XX:-ShowCodeDetailsInExceptionMessages -cp "$WORK/app.jar" NullPointerMessages
    assert_not grep -q Cannot "$STDOUT"
}

test_dex_has_the_action_and_a_variables_name() {
    compile_java classes -g "${SOURCES[@]}"
    assert "$ROE" dex --output=app.dex classes
    run "$ROEVM" -cp app.dex NullPointerMessages
    assert_stdout_contains 'Cannot assign field "next" because "third" is null'
    assert grep -qx 'java.lang.NullPointerException: Cannot read the array length' "$STDOUT"
}

test_jar_that_is_gone_leaves_the_action() {
    java_class classes Vanishing <<'END'
public class Vanishing {
    static int[] none;
    public static void main(String[] args) throws Exception {
        java.nio.file.Files.writeString(java.nio.file.Path.of("app.jar"), "");
        System.out.println(none.length);
    }
}
END
    (cd classes && zip --quiet ../app.jar Vanishing.class)
    run "$ROEVM" -cp app.jar Vanishing
    assert_status 1
    assert_stderr_contains "NullPointerException: Cannot read the array length"
}

run_tests "$@"
