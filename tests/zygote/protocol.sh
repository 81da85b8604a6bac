#!/bin/bash
# A malformed, stalled or foreign client is refused, and disturbs nobody.
source "$(dirname "$0")/common.bash"
"$ROE" zygote start >/dev/null || exit
RAW_CLIENT=("$JAVA" -XX:-UsePerfData -cp "$CLASSES" RawClient "$(zygote_socket)")
VERSION=726f6501
STATUS_REQUEST="$VERSION 04000000 01000000"

test_malformed_requests_are_named() {
    local fixed=$(printf '%0520d' 0) zygote=$(zygote_pids)
    run "${RAW_CLIENT[@]}" "00000000 00000000" "$VERSION ffffffff" "$VERSION 00000000" "$VERSION 04000000 09000000" \
        "$VERSION 0c010000 00000000 $fixed ffffff7f" "$VERSION 0e010000 00000000 $fixed 01000000 4141" \
        "$VERSION 10010000 00000000 $fixed 00000000 00000000"
    assert_stdout "sent
125 the zygote is another version of roe
125 the request is too large
125 the zygote received a malformed request
125 the zygote received a malformed request
125 the zygote received a malformed request
125 the zygote received a malformed request
125 the zygote did not receive the caller's descriptors"
    probe "[]" -- arguments
    assert_equal "$zygote" "$(zygote_pids)"
}

test_stalled_clients_delay_nobody_and_time_out() {
    timeout 30 "${RAW_CLIENT[@]}" "" 72 "$VERSION 00100000 00" >output &
    eventually test -s output
    probe "[]" -- arguments
    assert_equal sent "$(<output)"
    wait
    assert_equal "sent 256 125 125" "$(cut -d ' ' -f 1 output | xargs)"
    assert_equal 3 "$(grep -c 'the request did not reach the zygote in time' output)"
}

# With so few descriptors it takes 4 callers. libroe's spare connection is as silent as these two.
test_silent_clients_give_way_in_a_full_zygote() {
    own_home
    ulimit -n 200
    local launchers=()
    for _ in 1 2; do start_waiting_app && launchers+=("$launcher") && rm output; done
    RAW_CLIENT[-1]=$(zygote_socket)
    timeout 30 "${RAW_CLIENT[@]}" "" "" >answers &
    eventually test -s answers
    probe "[]" -- arguments
    kill "${launchers[@]}"
    wait
    assert_equal 2 "$(grep -c '^256 the zygote is full' answers)"
}

test_more_stalled_clients_than_descriptors_delay_nobody() {
    own_home "$SCRATCH/small"
    ulimit -n 1024
    "$ROE" zygote start >/dev/null
    local stalled=($(yes 72 | head -n 900))
    RAW_CLIENT[-1]=$(zygote_socket)
    timeout 30 "${RAW_CLIENT[@]}" "${stalled[@]}" >first &
    timeout 30 "${RAW_CLIENT[@]}" "${stalled[@]}" >second &
    eventually test -s first -a -s second
    TIMEOUT=8 probe "[]" -- arguments
    "$ROE" zygote stop
    wait
    assert test "$(cat first second | grep -c '^256 too many requests are unfinished')" -ge 1700
}

test_more_apps_than_descriptors_wait_their_turn() {
    own_home
    ulimit -n 200
    for _ in {1..100}; do "$ROE" run "${PROBE[@]}" arguments >>output 2>&1 & done
    wait
    assert_equal "100 []" "$(sort output | uniq -c | xargs)"
}

# Root may have any number of descriptors in transit, but its templates may not.
test_waiting_callers_leave_room_for_descriptors_in_transit() {
    own_home
    ulimit -n 200
    "$ROE" zygote start >/dev/null
    local zygote=$("$ROE" zygote status | grep -oP '^zygote: pid \K[0-9]+')
    kill -STOP "$zygote"
    for _ in {1..100}; do LANG=C "$ROE" run "${PROBE[@]}" arguments >>output 2>&1 & done
    sleep 0.3
    kill -CONT "$zygote"
    wait
    assert_equal "100 []" "$(sort output | uniq -c | xargs)"
}

if ((EUID == 0)); then
    test_another_user_is_refused() {
        run "${RAW_CLIENT[@]}" "$STATUS_REQUEST"
        assert_stdout_contains "0 zygote: pid"
        chmod 711 "$SCRATCH" "$ROE_HOME" "$ROE_HOME/run"
        chmod -R a+rX "$WORK"
        chmod 777 "$(zygote_socket)"
        run "${AS_NOBODY[@]}" "${RAW_CLIENT[@]}" "$STATUS_REQUEST"
        assert_stdout $'sent\nno answer'
    }
fi
run_tests "$@"
