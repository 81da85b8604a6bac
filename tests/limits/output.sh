#!/bin/bash
# --output-limit and its relay.
source "$(dirname "$0")/common.bash"
LIMITED=("$ROE" run --report "$REPORT" --output-limit)

test_a_printer_is_killed() {
    hog output-limit 124 --output-limit 100k --cpu-limit 20s -- print=50000 sleep=20000
    assert_equal 102400 "$(wc -c <"$STDOUT")"
    assert_equal 102400 "$("${LIMITED[@]}" 100k "${HOG[@]}" print=50000 2>/dev/null | wc -c)"
    assert_verdict output-limit 124
    hog output-limit 124 --output-limit 1k --allow-all -- 'shell=seq 100000'
}

test_the_count_is_exact_and_of_both_streams() {
    hog ok 0 --output-limit 8 -- say=out complain=err
    assert_stdout out
    assert_stderr err
    hog output-limit 124 --output-limit 7 -- say=out complain=err halt=0
    hog ok 0 --output-limit 0 --
    hog output-limit 124 --output-limit 0 -- say=
}

test_bytes_pass_unchanged() {
    head -c 3000000 /dev/urandom >input
    "${LIMITED[@]}" 3000000 "${HOG[@]}" copy <input | (sleep 0.2 && cat) >piped
    assert_verdict ok 0
    assert cmp input piped
    echo first >appended
    "${LIMITED[@]}" 1k "${HOG[@]}" say=second >>appended
    assert_equal $'first\nsecond' "$(<appended)"
}

test_one_file_keeps_the_order() {
    "${LIMITED[@]}" 1m "${HOG[@]}" alternate=2000 >file 2>&1
    assert cmp file <(seq 2000)
    assert cmp <("${LIMITED[@]}" 1m "${HOG[@]}" alternate=2000 2>&1) <(seq 2000)
}

test_a_terminal_is_relayed() {
    script --quiet --return --command "$(printf '%q ' "${LIMITED[@]}" 1m "${HOG[@]}" print=200 say=end)" /dev/null >seen
    assert_verdict ok 0
    assert_equal 201 "$(wc -l <seen)"
}

test_a_terminal_has_no_way_round() {
    local way
    for way in '>&0' '>/dev/stdin' '>/dev/tty'; do
        script --quiet --return --command "$(printf '%q ' "${LIMITED[@]}" 1k --allow-exec "${HOG[@]}" \
            "shell=seq 5000 $way; test -t 0 && echo terminal")" /dev/null >seen
        assert grep -q terminal seen
        assert test "$(wc -c <seen)" -lt 1024
    done
}

test_a_reader_that_has_left() {
    "${LIMITED[@]}" 1m "${HOG[@]}" print=50000 sleep=20000 | true
    assert_verdict output-limit 124
}

test_a_closed_stream() {
    "${LIMITED[@]}" 4 "${HOG[@]}" say=unseen complain=err >&- 2>errors
    assert_verdict ok 0
    assert_equal err "$(<errors)"
}

test_lost_output_is_an_error() {
    "${LIMITED[@]}" 1k "${HOG[@]}" say=lost >/dev/full
    assert_verdict error 125
}

test_a_stalled_reader_holds_up_nobody_else() {
    mkfifo stalled && exec 7<>stalled
    "$ROE" run --output-limit 10m "${HOG[@]}" complain=started print=5000 >stalled 2>errors &
    launcher=$!
    eventually test -s errors
    hog ok 0 --output-limit 1k -- sleep=100 say=served
    assert_equal 5120000 "$(timeout 20 head -c 5120000 <&7 | wc -c)"
    await_launcher
    assert_status 0
}

test_a_stalled_reader_does_not_stop_the_clock() {
    local size
    for size in 100 5000; do # the first fits in the pipes, so the app itself ends
        mkfifo stalled$size && exec 7<>stalled$size
        timeout 20 "${LIMITED[@]}" 10m --time-limit 200ms "${HOG[@]}" print=$size >stalled$size
        assert_verdict time-limit 124
    done
}

run_tests "$@"
