#!/bin/bash
# What the collector does for whole programs: its log, and the memory that it gives back.
source "$(dirname "$0")/../lib.sh"
compile_java classes "$HERE"/fixtures/*.java "$ROOT/tests/vm/HeapMatchesItsModel.java"

# pressure ARGUMENT...: leaves the program's figures in $first and $second.
pressure() {
    run "$ROEVM" -Xmx16g -cp "$WORK/classes" Pressure "$@"
    assert_status 0
    read -r first second <"$STDOUT"
}

test_the_model_meets_every_kind_of_collection_and_each_is_logged() {
    run "$ROE" run --thread-limit 4 -Xmx96m -verbose:gc --check-heap -cp "$WORK/classes" HeapMatchesItsModel
    assert_status 0
    assert_stdout_contains "Alloc sticky copying GC"
    assert_stdout_contains "Background partial concurrent mark sweep GC"
    assert_stdout_contains "Explicit full mark compact GC"
    local size='[0-9]+[KMG]?B' time='([0-9]+us|[0-9]+\.[0-9]{3}ms)'
    local line="^[A-Za-z]+ [a-z ]+ GC freed [0-9]{1,9}\($size\) AllocSpace objects, [0-9]+\($size\) LOS objects, "
    line+="[0-9]+% free, $size/$size, paused ($time,)?$time total $time\$"
    assert_equal "the graph matches its model: true" "$(grep -vE "$line" "$STDOUT")"
}

test_dropped_classes_are_unloaded() {
    pressure classes 40000
    assert test "$second" -le $((first + first / 4))
}

test_direct_buffers_press_on_the_collector() {
    pressure buffers 1000
    assert test "$first" -lt 700
}

test_large_arrays_go_back_to_the_kernel() {
    pressure arrays 1000
    assert test "$first" -lt 80 -a "$second" -lt 10
}

test_an_idle_app_is_trimmed() {
    pressure idle
    assert test "$second" -le $((first / 3))
}

test_a_heap_of_16g_can_be_filled() {
    pressure huge 15
    assert test "$first" -ge $((15 * 1024))
}

test_the_memory_bean_turns_on_the_log() {
    run "$ROEVM" -cp "$WORK/classes" TurnsOnTheLog
    assert_status 0
    assert_stdout_contains "Explicit full mark compact GC"
}

run_tests "$@"
