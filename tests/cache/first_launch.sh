#!/bin/bash
# A launch of new jars does not wait for their odex, which is made afterwards. jars.sh compares such launches with `java`.
source "$(dirname "$0")/common.sh"

make_editions
compile_java steps "$HERE"/fixtures/steps/{*,shop/*,shop/extra/*}.java
# The verifier loads Special, to see whether it is a General. So that shows whether a launch has an odex.
java_classes telltale 'public class Main {
    static class General {}
    static class Special extends General {}
    static General never() { return new Special(); }
    public static void main(String[] args) { System.out.println("ran"); } }'
LARGE=/usr/share/java/junit4.jar
GRANTS=(--allow-read .)

# A new zygote has no job under way, and remembers no launch.
start() {
    "$ROE" zygote stop >/dev/null
    rm -rf "$STORE"
    pack app.jar "$WORK/${1:-telltale}" "${2:-Main-Class: Main\n}"
}

# has_odex ARGUMENT...: whether a launch of Main has one.
has_odex() {
    run "$ROE" run -verbose:class "$@"
    assert_status 0
    assert grep -qx ran "$STDOUT"
    ! grep -qF 'Main$Special' "$STDOUT"
}

has_link() { (($(count_files .path) > 0)); }

test_first_launch_does_without_and_the_odex_comes_unasked() {
    start
    assert_not has_odex app.jar
    assert_stdout_contains "Main source: app.jar"
    eventually has_link
    assert has_odex app.jar
}

test_roe_compile_makes_every_odex_that_waits() {
    start
    local number
    for number in {1..6}; do cp app.jar "$number.jar" && assert_not has_odex "$number.jar"; done
    rm 5.jar && echo "changed" >>6.jar
    run "$ROE" compile
    assert_status 0
    assert_stderr ""
    assert_equal "0 0" "$(count_files .order) $(count_files .fail)"
    for number in {1..4}; do assert has_odex "$number.jar"; done
    assert_not has_odex 6.jar
}

# has_left_a_crowd ZYGOTE: whether its job has ended, and left more than 4 orders.
has_left_a_crowd() { (($(count_files .order) > 4)) && ! pgrep --parent "$1" --full roe-image-job >/dev/null; }

# A loaded machine may pause between them, and so have a few arrive apart from the rest.
test_crowd_that_ran_once_gets_no_odex() {
    start
    local number
    for number in {1..30}; do
        cp app.jar "$number.jar" && echo "{\"id\": \"$number\", \"run\": [\"$number.jar\"]}"
    done >jobs
    run "$ROE" batch jobs
    assert_status 0
    eventually has_left_a_crowd "$("$ROE" zygote status | grep -oP '^zygote: pid \K[0-9]+')"
}

test_launches_that_never_pause_get_their_odex() {
    start
    assert_not has_odex app.jar
    eventually has_odex app.jar
}

test_copy_finds_the_odex_of_its_contents() {
    start
    "$ROE" compile app.jar
    mkdir elsewhere && cp app.jar elsewhere && cd elsewhere || exit
    assert has_odex app.jar
    assert_equal 1 "$(count_files .odex)"
}

test_jar_of_the_same_size_gets_its_own_classes() {
    start
    pack library.jar "$WORK/edition1" '' -0
    "$ROE" compile -cp library.jar
    pack library.jar "$WORK/edition2" '' -0
    run "$ROE" run -cp "$PROBE:library.jar" Probe library.Library
    assert_stdout "edition 2"
}

test_measured_launch_is_not_charged_for_large_jars() {
    local measure
    for measure in --cpu-limit=60s --report=report.json; do
        start
        assert_not has_odex "$measure" app.jar
        assert has_odex "$measure" -cp "app.jar:$LARGE" Main
    done
}

test_dex_waits_for_its_odex() {
    start
    assert "$ROE" dex --output app.apk app.jar
    mv app.apk renamed.jar
    assert has_odex -cp renamed.jar Main
}

test_first_profile_makes_the_first_image() {
    local order
    for order in "" app.jar; do
        start steps 'Main-Class: Steps\n'
        run "$ROE" run -verbose:compiler app.jar work library
        assert_stderr_contains "not used: there is none"
        "$ROE" compile $order
        assert_equal 0 "$(count_files .run)"
        run "$ROE" run -verbose:compiler app.jar work library
        assert_stderr_contains "generation 1"
    done
}

test_grants_and_refusals_of_class_path_are_the_same() {
    start telltale "Main-Class: Main\nClass-Path: $LARGE theirs/one.jar\n"
    pack theirs/one.jar "$WORK/edition1"
    local round
    for round in first cached; do
        run "$ROE" run -cp "$PROBE:app.jar" Probe about:org.junit.Test library.Library
        cat "$STDOUT" "$STDERR" >$round
        "$ROE" compile
    done
    assert_stdout_contains junit4
    assert_stdout_contains "library.Library: ClassNotFoundException"
    assert_stderr_contains "--allow-read $PWD/theirs/one.jar"
    assert_same_files first cached
}

test_errors_are_the_same() {
    start
    java_classes classes 'public class Parent {}' 'public class Child extends Parent {}' \
        'public class Loader { public static void main(String[] args) { for (String name : args) {
            try { Class.forName(name); } catch (Throwable error) { error.printStackTrace(System.out); } } } }'
    cp classes/Parent.class classes/Misnamed.class && truncate -s 60 classes/Parent.class
    pack faulty.jar classes
    local round
    for round in first cached; do
        "$ROE" run -cp faulty.jar Loader Parent Child Misnamed Absent >$round
        "$ROE" compile
    done
    assert grep -q ClassFormatError first
    assert grep -q "wrong name" first
    assert_same_files first cached
}

# As under `java`, a jar that is open keeps serving when its name is given to another, and not when it is emptied.
test_large_jar_that_changes_under_the_launch() {
    start
    cp -r "$WORK/edition1" contents && head -c 100000 /dev/zero >contents/padding
    java_classes classes 'import java.nio.file.*;
        public class Remover { public Remover() throws Exception { Files.delete(Path.of("removed.jar")); } }' \
        'public class Emptier { public Emptier() throws Exception { new java.io.FileOutputStream("emptied.jar").close(); } }'
    pack removed.jar contents '' -0 && cp removed.jar emptied.jar
    run "$ROE" run --allow-write . -cp "$PROBE:classes:removed.jar" Probe Remover library.Library
    assert_stdout_contains "edition 1"
    run "$ROE" run --allow-write . -cp "$PROBE:classes:emptied.jar" Probe Emptier library.Library
    assert_status 0
    assert_stdout_contains "library.Library: ClassNotFoundException"
}

run_tests "$@"
