#!/bin/bash
# Real programs that we did not write: javac, jar, JUnit and sqlite-jdbc.
source "$(dirname "$0")/../lib.sh"

JAR_TOOL=jdk.jartool/sun.tools.jar.Main

# assert_writes_like_hotspot ARGUMENT...: each VM leaves the same bytes in the folder `out`.
assert_writes_like_hotspot() {
    write_into hotspot "${HOTSPOT[@]}" "$@"
    write_into roevm "$ROEVM" "$@"
    assert_same_files hotspot roevm
    write_into roe "$ROE" run --allow-read . --allow-write out "$@"
    assert_same_files hotspot roe
}

write_into() {
    mkdir out
    run "${@:2}"
    assert_status 0
    assert_not rmdir out 2>/dev/null
    mv out "$1"
}

test_javac_writes_the_same_class_files() {
    cp "$ROOT"/tests/vm/{Annotations,Lambdas,Records,Switches,FinallyRunsAfterReturn}.java "$ROOT/tests/vm/support/Show.java" .
    assert_writes_like_hotspot -m jdk.compiler/com.sun.tools.javac.Main -g -parameters -proc:none -d out ./*.java
}

test_javac_reports_errors() {
    echo 'class Wrong { int number = "text"; }' >Wrong.java
    run "$ROE" run --allow-read . -m jdk.compiler/com.sun.tools.javac.Main -proc:none Wrong.java
    assert_status 1
    assert_stderr_contains "Wrong.java:1: error: incompatible types"
}

test_jar_creates_lists_and_extracts() {
    mkdir -p "in/déjà vu" && seq 10000 >in/numbers && echo text >"in/déjà vu/file"
    assert_writes_like_hotspot -m "$JAR_TOOL" --create --file out/made.jar --date 2020-01-01T00:00:00Z -C in .
    GRANTS=(--allow-read .)
    assert_like_hotspot -m "$JAR_TOOL" --list --verbose --file roe/made.jar
    mkdir extracted && cd extracted || exit
    run "$ROE" run --allow-read ../roe --allow-write . -m "$JAR_TOOL" --extract --file ../roe/made.jar
    assert_status 0
    rm -r META-INF
    assert_same_files ../in .
}

test_junit_passes_and_fails_tests() {
    local junit=/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar
    compile_java classes -cp "$junit" "$HERE/fixtures/SampleTests.java"
    check_junit() {
        run "$@" -cp "classes:$junit" org.junit.runner.JUnitCore SampleTests 'SampleTests$Squares'
        assert_status 1
        assert_stdout_contains "Tests run: 8,  Failures: 2"
        grep -v '^Time: ' "$STDOUT"
    }
    check_junit "${HOTSPOT[@]}" >expected
    check_junit "$ROEVM" >cold
    assert_same_files expected cold
    check_junit "$ROE" run >forked
    assert_same_files expected forked
}

test_sqlite_through_jni() {
    compile_java classes -cp /usr/share/java/sqlite-jdbc.jar "$HERE/fixtures/Sqlite.java"
    GRANTS=(--allow-write .)
    for database in :memory: file.db; do
        assert_like_hotspot -cp classes:/usr/share/java/sqlite-jdbc.jar Sqlite "jdbc:sqlite:$database"
        assert_status 0
    done
}

run_tests "$@"
