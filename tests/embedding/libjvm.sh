#!/bin/bash
# One C program, linked against HotSpot's libjvm.so, does the same with roe's.
source "$(dirname "$0")/../lib.sh"

LIBRARY_FOLDER=$ROE_BIN/../lib/roe
ulimit -c 0
compile_java classes "$HERE/fixtures/Guest.java"
(cd classes && zip --quiet ../guest.jar Guest.class)
link_host() {
    gcc -O1 -pthread -D_GNU_SOURCE -I"$JDK/include" -I"$JDK/include/linux" "$HERE/fixtures/host.c" "${@:2}" -ljvm -o "$1"
}
link_host host -L"$JDK/lib/server" || exit

# on_hotspot SCENE OPTION..., and on_roe likewise.
on_hotspot() { run env LD_LIBRARY_PATH="$JDK/lib/server" "$WORK/host" "$1" -Djava.class.path="$WORK/guest.jar" "${@:2}"; }
on_roe() { run env LD_LIBRARY_PATH="$LIBRARY_FOLDER" "$WORK/host" "$1" -Djava.class.path="$WORK/guest.jar" "${@:2}"; }

assert_scene_like_hotspot() {
    on_hotspot "$@"
    local expected_status=$status
    cp "$STDOUT" expected
    on_roe "$@"
    assert_status "$expected_status"
    assert_same_files expected "$STDOUT"
}

test_life_of_a_vm() {
    assert_scene_like_hotspot life -Dgreeting=hello -Xmx64m
    assert_stdout_contains $'destroy 0'
}

test_made_by_another_thread() { assert_scene_like_hotspot thread -Xss512k; }
test_system_exit_calls_the_hosts_hooks() { assert_scene_like_hotspot exit; }
test_correct_calls_pass_the_checks() { assert_scene_like_hotspot life -Xcheck:jni; }

test_the_host_keeps_its_signal_handlers() {
    assert_scene_like_hotspot signals -Xrs
    assert_stdout_contains "handled BUS"
}

test_unknown_options() {
    assert_scene_like_hotspot lenient -Xnonsense -XX:+Nonsense
    on_roe life -Xnonsense
    assert_stdout_contains "create -1"
    assert_stderr_contains "unknown option -Xnonsense"
}

test_linked_against_roe_it_has_the_image_and_the_compiler() {
    assert link_host host -L"$LIBRARY_FOLDER" -Wl,-rpath,"$LIBRARY_FOLDER"
    CLASSPATH=$WORK/classes run ./host life -verbose:class -verbose:compiler -Xbatch
    assert_status 0
    assert_stdout_contains "Guest source"
    assert_not grep -q "java.lang.String source" "$STDOUT"
    assert grep -q "Guest.*work" "$STDERR"
}

# assert_complaint MISUSE FUNCTION: roe complains in HotSpot's words, and names the function.
assert_complaint() {
    on_hotspot "misuse=$1" -Xcheck:jni
    local expected_status=$status complaint=$(grep -m1 "in native method: " "$STDOUT")
    assert test -n "$complaint"
    on_roe "misuse=$1" -Xcheck:jni
    assert_status "$expected_status"
    assert_stdout_contains "$complaint"
    assert_stdout_contains "in call to $2"
}

test_check_jni_names_the_bad_call() {
    assert_complaint deleted GetObjectClass
    assert_stdout_contains "at Guest.misuse(Native Method)"
    assert_complaint wrong-kind DeleteLocalRef
    assert_complaint null-class GetMethodID
    assert_complaint no-class GetMethodID
    assert_complaint no-string GetStringLength
    assert_complaint no-array GetArrayLength
    assert_complaint no-throwable ThrowNew
    assert_complaint field-type GetLongField
    assert_complaint field-not-static GetStaticIntField
    assert_complaint method CallStaticVoidMethod
    assert_complaint element-type GetByteArrayElements
    assert_complaint overrun ReleaseIntArrayElements
    assert_complaint unchecked GetVersion
    assert_complaint pending GetVersion
    on_roe misuse=other-thread --check-jni
    assert_stdout_contains "Using JNIEnv in non-Java thread"
}

run_tests "$@"
