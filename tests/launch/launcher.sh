#!/bin/bash
# roevm starts and ends an app as `java` does, down to the words of its errors.
source "$(dirname "$0")/../lib.sh"
compile_java classes "$HERE"/fixtures/*.java

# Standard error must match too.
assert_like_java() {
    run "$JAVA" "$@"
    local expected_status=$status expected_output=$(<"$STDOUT") expected_errors=$(<"$STDERR")
    run "$ROEVM" "$@"
    assert_stderr "$expected_errors"
    assert_stdout "$expected_output"
    assert_status "$expected_status"
}

make_jar() {
    printf '%s\n' "${@:2}" >manifest
    "$(dirname "$JAVA")/jar" --create --file "$1" --manifest manifest -C "$WORK/classes" .
}

test_unfit_main_classes_are_explained() {
    for class in Missing 'a..b' '[I' java.lang.Object 'Mains$NotStatic' 'Mains$NotPublic' 'Mains$NotVoid'; do
        assert_like_java -cp "$WORK/classes" "$class"
    done
}

test_main_may_be_inherited() {
    assert_like_java -cp "$WORK/classes" 'Mains$Heir' one ''
}

test_arguments_and_properties_follow_the_locale() {
    for locale in C C.UTF-8; do
        LC_ALL=$locale assert_like_java -Dgiven=é€ -cp "$WORK/classes" Mains é€ $'\xff' 𝄞
    done
}

test_jar_names_its_main_class() {
    make_jar app.jar 'Main-Class: Mains'
    assert_like_java -jar app.jar one
}

test_unfit_jars_are_explained() {
    make_jar plain.jar 'Name-Of-Nothing: x'
    echo 'no jar' >damaged.jar
    for jar in plain.jar damaged.jar missing.jar; do assert_like_java -jar "$jar"; done
}

test_module_is_run() {
    assert_like_java -m jdk.jartool/sun.tools.jar.Main --version
    assert_like_java -m jdk.jartool/no.Such
}

test_version_goes_to_the_stream_asked_for() {
    run "$ROEVM" -version
    assert_stdout ""
    assert_stderr_contains 'version "17'
    run "$ROEVM" --show-version -cp "$WORK/classes" Mains
    assert_stdout_contains "roe (build"
    assert_stdout_contains "given"
}

test_main_thread_gets_the_stack_asked_for() {
    assert_like_java -Xss64m -cp "$WORK/classes" Recurses 300000
    run "$ROEVM" -Xss1k -cp "$WORK/classes" Recurses 10
    assert_stdout 10
    ulimit -s 512
    assert_like_java -Xss2m -cp "$WORK/classes" Recurses 10000
}

test_processor_count_can_be_given() {
    assert_like_java -XX:ActiveProcessorCount=37 -cp "$WORK/classes" 'Mains$Processors'
    assert_like_java -cp "$WORK/classes" 'Mains$Processors'
}

start_waiter() {
    timeout --kill-after=2 30 "$ROEVM" -cp "$WORK/classes" Waits "$1" >output &
    eventually grep -q ready output
    waiter=$(sed -n 's/^ready //p' output)
}

# The dispatcher thread is made in the signal's handler, whatever that has interrupted.
test_termination_runs_hooks() {
    for activity in sleeping computing allocating; do
        start_waiter $activity
        kill -TERM "$waiter"
        status=0
        wait $! || status=$?
        assert_status 143
        assert grep -q hook output
        rm output
    done
}

test_quit_prints_the_threads() {
    start_waiter sleeping
    kill -QUIT "$waiter"
    eventually grep -qF 'at Waits.main(Waits.java:' output
    assert kill "$waiter"
}

run_tests "$@"
