#!/bin/bash
# -m, -p and --add-modules give the boot layer that HotSpot has, without a boot from nothing.
source "$(dirname "$0")/../lib.sh"

mkdir modules
compile_java modules/layers "$HERE"/fixtures/layers/{module-info.java,layers/Survey.java}
compile_java classes "$HERE/fixtures/layers/layers/Survey.java"
java_class plain Thing <<<'package plain; public class Thing {}'
"$JAR" --create --file modules/plain-1.0.jar -C plain .
# Its package is that of a module which the image has, and a launch of `layers` has not.
java_class rival Rival --limit-modules java.base <<<'package javax.transaction.xa; public class Rival {}'
"$JAR" --create --file rival.jar -C rival .

GRANTS=(--allow-read "$WORK")
NAMES=(java.sql.Date sun.misc.Unsafe java.net.http.HttpClient com.sun.tools.javac.Main com.sun.jdi.Value plain.Thing
    jdk.incubator.vector.IntVector javax.transaction.xa.Xid javax.transaction.xa.Rival)
MODULE=(-m layers/layers.Survey "${NAMES[@]}")
CLASS=(-cp "$WORK/classes" layers.Survey "${NAMES[@]}")

assert_repaired() {
    assert_like_hotspot "$@"
    assert_status 0
    run "$ROEVM" -verbose:class "$@"
    assert_not grep -qa ' java.lang.Object ' "$STDOUT"
}

test_a_module_has_only_what_it_needs() {
    mkdir -p plain && cp "$WORK/plain/plain/Thing.class" plain # the working directory is on no path
    assert_repaired -p "$WORK/modules" "${MODULE[@]}"
    assert_repaired -p "$WORK/modules" -cp "$WORK/rival.jar:$WORK/plain" "${MODULE[@]}"
}

test_modules_are_added_to_a_module() {
    assert_repaired -p "$WORK/modules:$WORK/rival.jar" --add-modules ALL-MODULE-PATH "${MODULE[@]}"
    assert_repaired -p "$WORK/modules" --add-modules java.sql --add-modules plain \
        --add-opens java.base/java.lang=layers --add-reads layers=java.sql "${MODULE[@]}"
}

test_modules_are_added_to_a_class_path() {
    assert_repaired --add-modules java.sql,ALL-DEFAULT "${CLASS[@]}"
    assert_repaired -p "$WORK/modules" --add-modules plain "${CLASS[@]}"
    assert_repaired --add-modules ALL-SYSTEM "${CLASS[@]}"
    run "$ROE" run --add-modules jdk.incubator.vector "${CLASS[@]}"
    assert_stderr "WARNING: Using incubator modules: jdk.incubator.vector"
}

test_a_tool_of_the_jdk_runs() {
    assert_repaired -m jdk.compiler/com.sun.tools.javac.Main --version
}

test_mistakes_get_the_messages_of_java() {
    assert_like_hotspot --add-modules absent "${CLASS[@]}"
    assert_stdout_contains "Module absent not found"
    run "$ROE" run -p "$WORK/modules:$WORK/rival.jar" --add-modules rival,java.sql "${MODULE[@]}"
    assert_status 1
    assert_stdout_contains "Error occurred during initialization of boot layer"
}

run_tests "$@"
