#!/bin/bash
# Heap dumps, read by VisualVM's library and compared with what it reads in HotSpot's.
source "$(dirname "$0")/lib.bash"

LIBRARY=/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar
compile_java reader -cp "$LIBRARY" "$HERE/fixtures/DumpReader.java"
READER=("$JAVA" -XX:TieredStopAtLevel=1 -cp "$WORK/reader:$LIBRARY" DumpReader)
"$JAVA" "${HOLDER[@]}" bean hotspot.hprof && "${READER[@]}" hotspot.hprof >expected
grep -q '^keeper holds it' expected || fail "the reader does not understand HotSpot's dump"
EXHAUST=(-Xmx16m -XX:+HeapDumpOnOutOfMemoryError)

assert_is_holders_heap() {
    assert_equal 600 "$(stat -c %a "$1")" "the dump's mode"
    run "${READER[@]}" "$1"
    assert_status 0
    assert_same_files "$WORK/expected" "$STDOUT"
}

test_command_dumps_a_confined_app_which_carries_on() {
    start_holder 3
    run "$ROE" heapdump "$pid" 'é first.hprof'
    assert_status 0
    run "$ROE" heapdump "$pid" second.hprof
    assert_status 0
    assert_equal "" "$(find "/proc/$pid/fd" -lname '*.hprof')" "the app's descriptors"
    end_holder
    assert_is_holders_heap 'é first.hprof'
    assert_is_holders_heap second.hprof
}

test_command_dumps_an_unconfined_app() {
    start_holder 0 --allow-all
    run "$ROE" heapdump "$pid" out.hprof
    assert_status 0
    end_holder
    assert_is_holders_heap out.hprof
}

test_command_keeps_an_existing_file_and_names_what_is_wrong() {
    start_holder 0
    echo precious >taken
    run "$ROE" heapdump "$pid" taken
    assert_status 125
    assert_stderr "roe: cannot create taken: File exists"
    assert_equal precious "$(<taken)"
    run "$ROE" heapdump "$BASHPID" out.hprof
    assert_status 1
    assert_stderr_contains "no running app"
    run "$ROE" heapdump "$pid"
    assert_status 125
    assert_stderr_contains "usage: roe heapdump PID FILE"
    assert_not test -e out.hprof
    end_holder
}

test_an_app_that_does_not_answer_holds_nobody_up_and_is_not_run_again() {
    start_holder 0
    kill -STOP "$pid"
    run "$ROE" heapdump "$pid" out.hprof
    "$ROE" kill "$pid"
    assert_status 125
    assert_stderr "roe: app $pid does not answer"
    assert_not test -e out.hprof
    wait "$launcher"
    assert_equal 137 $? "the launcher's status"
}

test_an_app_that_dies_with_a_request_unread_is_not_run_again() {
    start_holder 0
    kill -STOP "$pid"
    "$ROE" heapdump "$pid" out.hprof 2>errors {input}>&- &
    local command=$!
    eventually eval '! grep -q "^ShdPnd:\s0*$" /proc/$pid/status'
    kill -KILL "$pid"
    exec {input}>&-
    wait "$launcher"
    assert_equal 137 $? "the launcher's status"
    assert_equal ready "$(<output)"
    assert_not wait "$command"
    assert_not test -e out.hprof
}

test_an_exhausted_heap_is_dumped_where_a_confined_app_cannot_write() {
    run "$ROE" run "${EXHAUST[@]}" -XX:HeapDumpPath=out.hprof "${HOLDER[@]}" exhaust
    assert_status 1
    assert_stdout_contains "Dumping heap to out.hprof ..."
    assert_stdout_contains "Heap dump file created [$(stat -c %s out.hprof) bytes"
    assert_stderr_contains "java.lang.OutOfMemoryError"
    assert_is_holders_heap out.hprof
}

test_an_exhausted_heap_is_dumped_into_a_folder_or_the_directory() {
    mkdir folder
    run "$ROEVM" "${EXHAUST[@]}" -XX:HeapDumpPath=folder "${HOLDER[@]}" exhaust
    assert_is_holders_heap folder/java_pid*.hprof
    run "$ROE" run --memory-limit 64m "${EXHAUST[@]}" "${HOLDER[@]}" exhaust
    assert_status 124
    assert_is_holders_heap java_pid*.hprof
}

test_the_dump_counts_towards_the_disk_limit() {
    run "$ROE" run --disk-limit 1m --report report.json "${EXHAUST[@]}" "${HOLDER[@]}" exhaust
    assert_equal disk-limit "$(jq --raw-output .verdict report.json)"
}

test_the_option_makes_no_file_until_needed_and_replaces_none() {
    run "$ROE" run "${EXHAUST[@]}" "${HOLDER[@]}" wait 0
    assert_status 0
    assert_equal "" "$(ls)"
    ln -s target link
    run "$ROE" run "${EXHAUST[@]}" -XX:HeapDumpPath=link "${HOLDER[@]}" exhaust
    assert_stdout_contains "Unable to create link: File exists"
    run "$ROE" run "${EXHAUST[@]}" -XX:HeapDumpPath=missing/out "${HOLDER[@]}" exhaust
    assert_stdout_contains "Unable to create missing/out: No such file or directory"
    assert_equal link "$(ls)"
}

test_the_bean_dumps_within_the_grants_and_leaves_no_reference_dangling() {
    run "$ROE" run "${HOLDER[@]}" bean out.hprof
    assert_stdout "Permission denied"
    run "$ROE" run --allow-write . "${HOLDER[@]}" bean out.hprof
    assert_stdout ""
    run "$ROEVM" "${HOLDER[@]}" bean out.hprof
    assert_stdout "File exists"
    assert_is_holders_heap out.hprof
    run "${READER[@]}" out.hprof every-reference
    assert_stdout_contains "dangling []"
}

run_tests "$@"
