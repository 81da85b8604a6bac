#!/bin/bash
# The system zygote as a service: its stanza, its socket, and its end. Any user can run these.
source "$(dirname "$0")/common.bash"

test_androids_stanza_restarts_what_it_names() {
    export ROE_SOCKET=$PWD/home/socket/zygote
    start_init <<'RC'
on boot
    class_start main
service zygote ${ro.roe.bin}/roe-zygote -Xzygote /system/bin --zygote --start-system-server --socket-name=zygote
    class main
    priority -20
    socket zygote stream 666
    socket usap_pool_primary stream 660
    onrestart write ${here}/state on
    onrestart restart media
    task_profiles ProcessCapacityHigh
    restart_period 0
service media /bin/sleep 60
    class main
    restart_period 0
RC
    guest hello -- "$GUEST" say hello
    assert_equal 0 "$(ps -o ni= -p "$(children_named roe-supervisor)" | tr -d ' ' | sed 's/^[1-9].*/0/')" "its niceness"
    local media=$(pid_of media)
    kill -KILL "$(pid_of zygote)"
    eventually grep -qsx on state
    eventually has_ended "$media"
    guest again -- "$GUEST" say again
    stop_init
    assert_status 0
}

test_the_stock_file_boots() {
    export ROE_SOCKET=$PWD/home/socket/zygote
    start_init <"$ROOT/init/init.rc"
    guest hello -- "$GUEST" say hello
    run "$ROE" run "$GUEST" exit 7
    assert_status 7
    run "$ROE" run --time-limit 100ms --report report.json "$GUEST" nap 30000
    assert_equal time-limit "$(jq -r .verdict report.json)"
    run "$ROE" doctor
    assert_status 0
    stop_init
}

test_a_launch_waits_while_the_zygote_is_down() {
    boot_zygote
    assert "$INIT" stop zygote
    "$ROE" run "$GUEST" say late >output &
    local launcher=$!
    sleep 0.3
    assert_not has_ended $launcher
    assert "$INIT" start zygote
    assert wait $launcher
    assert_equal late "$(<output)"
    stop_init
}

test_a_signal_ends_a_launch_that_waits() {
    boot_zygote
    assert "$INIT" stop zygote
    "$ROE" run "$GUEST" say late &
    local launcher=$!
    is_attending() { readlink /proc/$launcher/fd/* | grep -q signalfd; }
    eventually is_attending
    kill -TERM $launcher
    eventually has_ended $launcher
    wait $launcher
    assert_equal 143 $?
    stop_init
}

test_doctor_names_the_cache_that_the_zygote_uses() {
    boot_zygote --cache "$PWD/elsewhere"
    assert grep -q '/elsewhere' <("$ROE" doctor --json | jq .cache.folder)
    stop_init
}

test_all_its_processes_die_with_it() {
    boot_zygote
    "$ROE" run "$GUEST" pid nap 30000 >output 2>errors &
    local launcher=$! process
    eventually test -s output
    local processes=("$(<output)" $(pgrep -P "$(pid_of zygote)"))
    kill -KILL "$(pid_of zygote)"
    wait $launcher
    assert_equal 125 $?
    for process in "${processes[@]}"; do eventually has_ended "$process"; done
    stop_init
}

test_it_ends_when_the_app_manager_does() {
    boot_zygote
    local zygote=$(pid_of zygote)
    eventually children_named roe-manager
    kill -KILL "$(children_named roe-manager)"
    eventually has_restarted "$zygote"
    assert is_logged "the app manager ended with status 137"
    stop_init
}

test_a_supervisor_that_dies_is_stopped_or_idles_is_replaced() {
    boot_zygote --idle-seconds 1
    local zygote=$(pid_of zygote)
    guest one -- "$GUEST" say one
    kill -KILL "$(children_named roe-supervisor)"
    guest two -- "$GUEST" say two
    run "$ROE" zygote stop
    guest three -- "$GUEST" say three
    eventually has_supervisors 0
    guest four -- "$GUEST" say four
    rm -rf home/users home/cache
    guest five -- "$GUEST" say five
    assert_equal "$zygote" "$(pid_of zygote)"
    stop_init
}

test_it_takes_a_socket_as_systemd_passes_one() {
    gcc -D_GNU_SOURCE "$HERE/fixtures/activate.c" -o activate
    export ROE_HOME=$PWD/home ROE_SOCKET=$PWD/socket
    ./activate socket "$ROE_BIN/roe-zygote" &
    local zygote=$!
    trap "kill $zygote" EXIT
    eventually test -S socket
    guest hello -- "$GUEST" say hello
    trap - EXIT
    kill $zygote
    assert wait $zygote
}

test_it_can_make_its_own_socket() {
    export ROE_HOME=$PWD/home ROE_SOCKET=$PWD/run/zygote
    "$ROE_BIN/roe-zygote" --zygote --socket run/zygote &
    local zygote=$!
    trap "kill $zygote" EXIT
    eventually test -S run/zygote
    guest hello -- "$GUEST" say hello
    trap - EXIT
    kill $zygote
    assert wait $zygote
    assert test ! -e run/zygote
}

test_mistakes_in_starting_it_are_named() {
    export ROE_HOME=$PWD/home
    run "$ROE_BIN/roe-zygote" -Xzygote /system/bin --zygote
    assert_refused "it needs ANDROID_SOCKET_zygote"
    ANDROID_SOCKET_zygote=0 run "$ROE_BIN/roe-zygote" --zygote
    assert_refused "ANDROID_SOCKET_zygote does not give a Unix stream socket"
    run "$ROE_BIN/roe-zygote" --allow-net --zygote
    assert_refused --allow-net
    run "$ROE_BIN/roe-zygote" /system/bin --zygote --frobnicate
    assert_refused "unknown option --frobnicate"
}

run_tests "$@"
