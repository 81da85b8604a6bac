#!/bin/bash
# Installed apps under the system zygote: whom they run as, who may launch and kill them, and the persistent ones.
source "$(dirname "$0")/common.bash"

install() {
    run "$ROE" install "$@"
    assert_status 0
}

# The pid of the persistent app's Nth start, once it has printed its first line.
start_of() { sed -n "s/^$1\[\([0-9]*\)\]: $2\$/\1/p" log | sed -n "$3p" | grep .; }

test_persistent_apps_are_started_restarted_upgraded_and_stopped() {
    boot_zygote
    install --persistent --name daemon "$GUEST" hook say old nap 60000
    install --name other "$GUEST" say other
    eventually start_of daemon old 1
    kill -KILL "$(start_of daemon old 1)"
    eventually start_of daemon old 2
    assert is_logged "daemon[$(start_of daemon old 1)] ended with status 137"

    assert "$INIT" restart zygote
    eventually start_of daemon old 3
    install --persistent --name daemon "$GUEST" hook say new nap 60000
    eventually start_of daemon new 1
    eventually has_ended "$(start_of daemon old 3)"

    install --persistent --name brief "$GUEST" say brief nap 60000
    eventually start_of brief brief 1
    assert "$ROE" uninstall brief
    eventually has_ended "$(start_of brief brief 1)"
    stop_init
    assert is_logged "]: goodbye"
    assert_not is_logged "]: other"
    assert_not start_of brief brief 2
}

test_a_persistent_app_that_keeps_failing_is_restarted_ever_later() {
    boot_zygote
    local start=${EPOCHREALTIME/./}
    install --persistent --name failing "$GUEST" say again exit 1
    eventually start_of failing again 5
    assert test $((${EPOCHREALTIME/./} - start)) -ge 1500000 # 100 + 200 + 400 + 800 ms
    stop_init
}

if is_root; then
    test_an_apps_own_zygote_has_its_uid_and_serves_its_launchers() {
        boot_zygote
        echo Guest >list
        install --name warm --preload-classes list --launch-anyone "$GUEST"
        local uid=$("$ROE" list --json | jq '.[0].uid')
        guest "$uid $uid []" "${ANN[@]}" -- warm ids
        guest "$uid $uid []" "${BOB[@]}" -- --time-limit 1m warm ids
        local zygote=$("$ROE" ps --json | jq --argjson uid "$uid" '.[] | select(.zygote and .uid == $uid) | .pid')
        assert test -e "/proc/$zygote/status"
        run "${ANN[@]}" "$ROE" kill "$zygote"
        assert_status 1
        assert "$ROE" uninstall warm
        eventually has_ended "$zygote"
    }

    test_only_those_named_at_install_may_launch() {
        boot_zygote
        install --name closed "$GUEST"
        install --name bobs --launch-user 61002 "$GUEST"
        install --name groups --launch-group 63002 "$GUEST"
        guest yes -- closed say yes
        guest yes "${BOB[@]}" -- bobs say yes
        guest yes "${ANN[@]}" -- groups say yes
        local long=$(printf '%100000s' | tr ' ' x)
        guest "$long" "${BOB[@]}" -- bobs say "$long"
        for name in closed bobs; do
            run "${ANN[@]}" "$ROE" run $name say no
            assert_refused "uid 61001 may not launch $name"
        done
        run "${BOB[@]}" "$ROE" run groups say "$long"
        assert_refused "uid 61002 may not launch groups"
        stop_init
    }

    test_only_root_and_the_launcher_may_kill() {
        boot_zygote
        install --name shared --launch-anyone "$GUEST"
        local killer launcher
        for killer in "${ANN[*]}" ""; do
            rm -f output
            "${ANN[@]}" "$ROE" run shared pid nap 30000 >output &
            launcher=$!
            eventually test -s output
            run "${BOB[@]}" "$ROE" kill "$(<output)"
            assert test $status != 0
            assert_not has_ended "$(<output)"
            run $killer "$ROE" ps
            assert_stdout_contains "$(<output)"
            run $killer "$ROE" kill shared
            assert_status 0
            eventually has_ended $launcher
        done
        stop_init
    }
fi

run_tests "$@"
