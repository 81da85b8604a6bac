#!/bin/bash
# Requests in Android's form.
source "$(dirname "$0")/common.bash"

# spawn [USER_COMMAND...] -- WORD...: sets $pid.
spawn() {
    local user=()
    while [[ $1 != -- ]]; do user+=("$1") && shift; done
    run "${user[@]}" "${CLIENT[@]}" AndroidClient --runtime-args "${@:2}"
    assert_status 0
    read -r pid _ <"$STDOUT"
    assert_stdout "$pid false"
}

test_an_app_runs_in_the_sandbox_and_its_output_is_logged() {
    echo secret >secret
    boot_zygote -cp "$GUEST" -Dcolour=green
    spawn -- --nice-name=visitor --rlimit=7,64,128 --package-name=a.b --target-sdk-version=34 \
        Guest pid files read "$PWD/secret" property colour say $'a\e[2Jb' exit 3
    eventually is_logged "roe: visitor[$pid] ended with status 3"
    assert_equal "$pid|Max open files 64 128 files|denied|green|a\\x1b[2Jb" \
        "$(sed -n "s/^visitor\[$pid\]: //p" log | paste -s -d '|')"
    stop_init
}

test_an_app_outlives_its_client_under_its_nice_name() {
    CLASSPATH=../guest.jar boot_zygote
    spawn -- --nice-name=sleeper Guest say ready nap 30000
    eventually is_logged "sleeper[$pid]: ready"
    assert_equal sleeper "$(<"/proc/$pid/comm")"
    stop_init
    assert has_ended "$pid"
}

test_queries_are_answered() {
    boot_zygote
    run "${CLIENT[@]}" AndroidClient --get-pid
    assert_stdout "$(pid_of zygote)"
    run "${CLIENT[@]}" AndroidClient --query-abi-list
    assert_stdout x86_64
    spawn -- Guest
    assert_equal -1 "$pid"
    assert is_logged "the zygote has no class path"
    stop_init
}

test_one_connection_carries_many_requests_and_bad_ones_are_logged() {
    boot_zygote -cp "$GUEST"
    local bad=('1\nGuest' '2\n--runtime-args\n--allow-read=/' '3\n--runtime-args\n--\n--allow-net'
        '3\n--runtime-args\n-cp\n/' '2\n--runtime-args\n/a.jar' '1\n--runtime-args'
        '3\n--runtime-args\n--setuid=-1\nGuest' '4\n--runtime-args\n--setgid=1\n--setgid=1\nGuest'
        '3\n--runtime-args\n--rlimit=7,9,1\nGuest' '3\n--runtime-args\n--capabilities=1,1\nGuest')
    printf '%b\n' '1\n--boot-completed' "${bad[@]}" '4\n--runtime-args\nGuest\nsay\nlast' '1\n--preload-default' >input
    run "${CLIENT[@]}" Pipe <input
    assert grep -qE "^00000000(ffffffff00){${#bad[@]}}00[0-9a-f]{6}0000000001\$" "$STDOUT"
    eventually is_logged "]: last"
    assert is_logged "--setgid is given twice"
    assert is_logged "--rlimit 7,9,1 is not"
    for input in '0\n' '1x\n' '99999999999\n' '1\na\0b\n' "1\n$(printf '%40000s')"; do
        run "${CLIENT[@]}" Pipe < <(printf '%b' "$input")
        assert_stdout ffffffff00
    done
    stop_init
}

if is_root; then
    test_only_root_may_ask_for_other_ids() {
        boot_zygote -cp "$GUEST"
        spawn -- --setuid=61005 --setgid=62005 --setgroups=9,8 Guest ids
        eventually is_logged "Guest[$pid]: 61005 62005 [8 9]"
        spawn "${ANN[@]}" -- Guest ids
        eventually is_logged "Guest[$pid]: 61001 62001 [63001 63002]"
        spawn "${ANN[@]}" -- --setuid=61001 --setgid=62001 --setgroups=63002,63001 Guest ids
        eventually is_logged "Guest[$pid]: 61001 62001 [63001 63002]"
        for flag in --setuid=0 --setuid=61002 --setgid=0 --setgroups=63001,63002,4 --setgroups=; do
            spawn "${ANN[@]}" -- $flag Guest ids
            assert_equal -1 "$pid" $flag
        done
        assert_equal 5 "$(grep -c "only root may ask for another uid, gid or groups" log)"
        stop_init
    }
fi

run_tests "$@"
