#!/bin/bash
# The whole system, with roe-init as PID 1 of its own pid namespace. Only root can run this.
source "$(dirname "$0")/common.bash"
is_root && unshare --pid --fork --mount-proc true 2>/dev/null || skip_all

KILL_COUNT=20

# stream NAME USER_COMMAND...: launches until told to stop. Each launch would add its own line to a file.
stream() {
    local name=$1 number
    for ((number = 0; number < 5000; number++)); do
        [[ -e stop ]] && break
        "${@:2}" append "$name" "$name-$number" nap $((number % 4 * 5)) &>>"$name.output"
        echo "$name-$number $?" >>"$name.statuses"
    done
}

# All that happens inside the namespace, where this is a process like any other.
inside() {
    assert_equal roe-init "$(</proc/1/comm)"
    for name in alpha beta; do
        assert "$ROE" install --name $name --launch-anyone --allow-exec --allow-read / "$GUEST"
    done
    guest appended "${ANN[@]}" -- alpha append note of-alpha
    guest appended "${ANN[@]}" -- beta append note of-beta
    local own other
    for own in alpha beta; do
        other=$([[ $own == alpha ]] && echo beta || echo alpha)
        "${ANN[@]}" "$ROE" run $other pid ids nap 30000 >$other.running &
        eventually has_lines $other.running 2
        local pid=$(head -n 1 $other.running)
        assert_equal $other "$(<"/proc/$pid/comm")"
        guest "of-$own denied denied" "${ANN[@]}" -- $own read note read "$ROE_HOME/apps/$other/data/note" kill "$pid"
        assert_not has_ended "$pid"
    done
    assert test "$(tail -n 1 alpha.running)" != "$(tail -n 1 beta.running)"

    mkdir marks && chmod 777 marks
    (cd marks && stream plain "${BOB[@]}" "$ROE" run --allow-write . "$GUEST") &
    (cd marks && stream reported "$ROE" run --report /dev/null --allow-write . "$GUEST") &
    (cd marks && stream installed "${ANN[@]}" "$ROE" run alpha) &
    local round zygote
    for ((round = 0; round < KILL_COUNT; round++)); do
        sleep 0.$((10 + round % 7))
        zygote=$(pid_of zygote)
        assert kill -KILL "$zygote"
        eventually has_restarted "$zygote"
    done
    touch marks/stop
    wait
    guest of-alpha "${ANN[@]}" -- alpha read note
    eventually has_no_zombies
}

has_no_zombies() { ! grep -qs '^State:.Z' /proc/[0-9]*/status; }

test_two_apps_stay_apart_and_no_launch_runs_twice_while_the_zygote_is_killed() {
    export ROE_HOME=$PWD/home ROE_SOCKET=$PWD/home/socket/zygote
    sed 's/restart_period .*/restart_period 0/' "$ROOT/init/init.rc" >init.rc
    unshare --pid --fork --mount-proc --kill-child "$INIT" init.rc >log 2>&1 &
    local container=$!
    trap "kill -KILL $container 2>/dev/null; tail log" EXIT
    eventually property_is sys.boot_completed 1
    local init=$(pgrep -P $container)

    { declare -f && declare -p ROE INIT GUEST ANN BOB STDOUT STDERR KILL_COUNT && echo inside; } >inside.bash
    assert timeout 120 nsenter --target "$init" --pid --mount --wdns="$PWD" bash inside.bash
    assert_equal $((KILL_COUNT + 1)) "$(grep -c 'started zygote' log)" "starts of the zygote"

    cat marks/*.statuses | sort >statuses
    cat marks/plain marks/reported home/apps/alpha/data/installed | sort >ran
    assert_equal "" "$(uniq -d ran)" "launches that ran twice"
    assert_equal "" "$(grep -vE ' (0|125)$' statuses)" "launches with another status"
    assert_equal "" "$(sed -n 's/ 0$//p' statuses | sort | comm -23 - ran)" "launches that succeeded and never ran"
    assert grep -q ' 125$' statuses

    kill -TERM "$init"
    assert wait $container
}

run_tests "$@"
