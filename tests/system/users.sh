#!/bin/bash
# Root's system zygote and its many users. Only root can run these.
source "$(dirname "$0")/common.bash"
is_root || skip_all

test_an_app_has_its_callers_ids_rights_and_cache() {
    mkdir open && chmod 777 open
    echo for-ann >anns && chown 61001 anns && chmod 600 anns
    echo for-group >groups && chown :63002 groups && chmod 640 groups
    cp "$GUEST" private.jar && chmod 600 private.jar
    boot_zygote
    local actions=(--allow-read anns --allow-read groups --allow-write open "$GUEST" ids read anns read groups)
    guest "61001 62001 [63001 63002] for-ann for-group appended" "${ANN[@]}" -- "${actions[@]}" append open/new x
    guest "61002 62002 [] denied denied" "${BOB[@]}" -- "${actions[@]}"
    guest "61001 62001 [] for-ann denied" setpriv --reuid=61001 --regid=62001 --clear-groups -- "${actions[@]}"
    assert_equal 61001:62001 "$(stat -c %u:%g open/new)"
    assert_equal "61001 700|61002 700" "$(stat -c '%u %a' home/users/6100[12] | paste -s -d '|')"
    run "${BOB[@]}" "$ROE" compile "$GUEST"
    assert test -n "$(find home/users/61002/odex -name '*.odex')"
    guest root -- private.jar say root
    run "${BOB[@]}" "$ROE" run private.jar say bob
    assert_status 1
    assert_stdout ""
    stop_init
}

test_a_supervisor_has_no_privilege_and_is_closed_to_its_user() {
    SECRET=of-root boot_zygote
    guest hello "${ANN[@]}" -- "$GUEST" say hello
    local supervisor=$(children_named roe-supervisor)
    assert grep -qP '^Uid:(\t61001){4}$' "/proc/$supervisor/status"
    assert grep -qP '^CapPrm:\t0+$' "/proc/$supervisor/status"
    assert_not grep -qs of-root "/proc/$supervisor/environ"
    assert_not test "/proc/$supervisor/fd/2" -ef log # its programs would inherit that
    assert_not "${ANN[@]}" ls "/proc/$supervisor/fd"
    stop_init
}

test_allow_all_is_refused() {
    boot_zygote
    run "${ANN[@]}" "$ROE" run --allow-all "$GUEST" say free
    assert_refused "the system zygote refuses --allow-all"
    run "$ROE" run --allow-all "$GUEST" say free
    assert_refused "the system zygote refuses --allow-all"
    stop_init
}

if unshare --mount --user true 2>/dev/null; then
    test_a_caller_in_another_namespace_is_refused() {
        boot_zygote -cp "$GUEST"
        run unshare --mount "${ANN[@]}" "$ROE" run "$GUEST" say in
        assert_refused "refuses a caller in another mount namespace"
        run unshare --map-root-user "$ROE" run "$GUEST" say in
        assert_refused "refuses a caller in another user namespace"
        run unshare --mount "${CLIENT[@]}" AndroidClient --runtime-args Guest
        assert_stdout "-1 false"
        assert has_supervisors 0
        stop_init
    }

    # Such a kernel has neither SO_PEERPIDFD, the third option asked for, nor a pidfd's ioctls.
    test_namespaces_are_checked_on_an_older_kernel_too() {
        export ROE_HOME=$PWD/home ROE_SOCKET=run/zygote
        strace -D -o trace -e inject=ioctl:error=ENOTTY -e inject=getsockopt:error=ENOPROTOOPT:when=3 \
            "$ROE_BIN/roe-zygote" --zygote --socket run/zygote &
        trap "kill $! && wait" EXIT
        eventually "${ANN[@]}" test -w run/zygote
        guest hello "${ANN[@]}" -- "$GUEST" say hello
        run unshare --mount "$ROE" run "$GUEST" say in
        assert_refused "refuses a caller in another mount namespace"
        assert grep -q ENOPROTOOPT trace
        assert grep -q /ns/mnt trace
    }
fi

test_it_serves_without_the_capabilities_that_containers_withhold() {
    AS=(setpriv --bounding-set=-all,+chown,+dac_override,+fowner,+kill,+setgid,+setuid)
    boot_zygote
    guest "61002 62002 []" "${BOB[@]}" -- "$GUEST" ids
    local zygote=$(pid_of zygote)
    kill -KILL "$init_pid"
    eventually has_ended "$zygote"
}

test_limits_and_referred_calls_work_for_another_uid() {
    boot_zygote
    assert "$ROE" install --name shared --launch-anyone "$GUEST"
    for app in "$GUEST" shared; do
        run bash -o pipefail -c '"$@" | cat' - "${ANN[@]}" "$ROE" run --output-limit 4 "$app" say abcdefgh
        assert_status 124
        assert_stdout abcd
        run "${ANN[@]}" "$ROE" run --cpu-limit 10s --memory-limit 64m --disk-limit 1m --thread-limit 16 "$app" say fits
        assert_stdout fits
    done
    mkdir own && chown 61001 own
    guest "appended rw-r-----" "${ANN[@]}" -- --allow-write own "$GUEST" append own/a x chmod own/a rw-r-----
    stop_init
}

test_one_user_cannot_stall_or_stop_another() {
    boot_zygote
    guest hello "${ANN[@]}" -- "$GUEST" say hello
    local supervisor=$(children_named roe-supervisor)
    "${ANN[@]}" kill -STOP "$supervisor"
    "${ANN[@]}" "$ROE" run "$GUEST" say waited >waited &
    local waiting=$!
    "${BOB[@]}" "$ROE" run "$GUEST" pid nap 30000 >output &
    local launcher=$!
    eventually test -s output
    kill -CONT "$supervisor"
    assert wait $waiting
    assert "${ANN[@]}" "$ROE" zygote stop
    eventually has_ended "$supervisor"
    assert_not has_ended "$(<output)"
    kill $launcher
    stop_init
}

# Each has four descriptors in transit, and the kernel allows a user no more of those than RLIMIT_NOFILE.
test_a_burst_of_launches_waits_for_a_zygote_that_is_down() {
    boot_zygote
    assert "$INIT" stop zygote
    local launchers=() launcher
    for launcher in {1..40}; do
        prlimit --nofile=32: "${BOB[@]}" "$ROE" run "$GUEST" say late >>output &
        launchers+=($!)
    done
    sleep 0.5
    assert "$INIT" start zygote
    for launcher in "${launchers[@]}"; do assert wait "$launcher"; done
    assert_equal 40 "$(grep -o late output | wc -l)"
    stop_init
}

test_supervisors_are_bounded_and_idle_ones_make_room() {
    boot_zygote --maximum-supervisors 1
    "${ANN[@]}" "$ROE" run "$GUEST" pid nap 30000 >output &
    local launcher=$!
    eventually test -s output
    run "${BOB[@]}" "$ROE" run "$GUEST" say hello
    assert_refused "the system zygote is full"
    kill $launcher
    eventually "${BOB[@]}" "$ROE" run "$GUEST" say hello
    assert has_supervisors 1
    stop_init
}

test_a_supervisor_that_cannot_start_says_why() {
    boot_zygote
    eventually test -d home/users
    chmod 700 home/users
    run "${ANN[@]}" "$ROE" run "$GUEST" say hello
    assert_refused "home/users/61001"
    chmod 755 home/users
    guest hello "${ANN[@]}" -- "$GUEST" say hello
    stop_init
}

test_an_ordinary_users_serves_that_user_alone() {
    chmod 777 .
    AS=("${ANN[@]}")
    boot_zygote -cp "$GUEST"
    guest "61001 62001 [63001 63002]" "${ANN[@]}" -- --allow-all "$GUEST" ids
    run "${ANN[@]}" "${CLIENT[@]}" AndroidClient --runtime-args Guest say mine
    eventually is_logged "]: mine"
    run "${BOB[@]}" "$ROE" run "$GUEST" ids
    assert_refused "is another user's"
    run "${BOB[@]}" "${CLIENT[@]}" AndroidClient --runtime-args Guest
    assert_stdout "-1 false"
    stop_init
}

run_tests "$@"
