#!/bin/bash
# Whatever befalls the zygote or its surroundings, the next launch works, and no app runs twice.
source "$(dirname "$0")/common.bash"

works() { probe "[]" "$@" -- arguments; }

test_a_dead_socket_is_replaced() {
    own_home
    works
    local socket=$(zygote_socket) zygote=$(zygote_pids)
    kill -KILL "$zygote"
    eventually has_ended "$zygote"
    assert test -S "$socket"
    for _ in {1..8}; do "$ROE" run "${PROBE[@]}" arguments >>output 2>&1 & done
    wait
    assert_equal "8 []" "$(sort output | uniq -c | xargs)"
}

test_a_request_that_a_dying_zygote_had_not_read_is_sent_again() {
    own_home
    works
    local zygote=$(zygote_pids)
    kill -STOP "$zygote"
    "$ROE" run "${PROBE[@]}" arguments quick >>output &
    jq -nc '{run: $ARGS.positional, stdout: "/dev/stderr"}' --args -- "${PROBE[@]}" arguments library |
        "$ROE" batch 2>>output >/dev/null &
    sleep 0.3 # if they have not connected by now, they find a dead socket, which must work too
    kill -KILL "$zygote"
    wait
    assert_equal "[library] [quick]" "$(sort output | xargs)"
}

test_no_app_runs_twice_while_zygotes_are_killed() {
    own_home
    works
    touch ran succeeded
    launch_until_told() {
        for ((number = 0; number < 3000; number++)); do
            [[ -e enough ]] && return
            "$ROE" run "${PROBE[@]}" arguments "run-$number" >>ran && echo "[run-$number]" >>succeeded
        done
    }
    jobs_until_told() {
        local words=$(printf '"%s", ' "${PROBE[@]}")
        for ((number = 0; number < 3000; number++)); do
            [[ -e enough ]] && return
            echo "{\"id\": \"[job-$number]\", \"run\": [$words \"arguments\", \"job-$number\"], \"stdout\": \"/dev/stdout\"}"
            sleep 0.001
        done
    }
    launch_until_told 2>errors &
    jobs_until_told | "$ROE" batch -j2 >>ran 2>errors &
    for _ in {1..12}; do sleep 0.1 && kill -KILL $(zygote_pids); done 2>/dev/null
    touch enough
    wait
    grep '^{' ran | jq -r 'select(.verdict == "ok").id' >>succeeded
    # A write that is killed at the edge of a page leaves part of a line, so the next may not start one.
    grep -oP '(?<!")\[(run|job)-\d+\]' ran | sort >outputs
    assert test -s succeeded
    assert_equal "" "$(uniq -d outputs)" "ran twice"
    assert_equal "" "$(sort succeeded | comm -23 - outputs)" "succeeded without running"
    works
}

test_a_deleted_cache_is_made_again_while_an_app_runs() {
    own_home
    start_waiting_app
    local zygote=$(zygote_pids)
    eventually rm -r "$ROE_HOME"
    works
    assert_stderr ""
    kill "$launcher"
    await_launcher
    assert_equal "143 hook" "$status $(tail -n 1 output)"
    kill "$zygote"
}

test_an_upgraded_jdk_is_used_at_once() {
    own_home
    cp -a --symbolic-link "$(realpath "$JDK")" upgraded
    rm upgraded/lib/modules && cp "$JDK/lib/modules" upgraded/lib
    ln -s "$JDK" current
    export JAVA_HOME=$PWD/current
    probe "$(realpath "$JDK")" -- property java.home

    ln -sfn upgraded current # as a version manager does it
    TIMEOUT=240 probe "$PWD/upgraded" -- property java.home
    local zygote=$(zygote_pids)
    cp upgraded/lib/modules new && mv new upgraded/lib/modules # as a package manager does it
    TIMEOUT=240 works
    assert_stderr_contains "rebuilding the boot files"
    eventually has_ended "$zygote"
    works
    assert_stderr ""
}

fill_blocks() { head -c 64M /dev/zero >disk/filler; }
# This is how a disk whose folders take blocks behaves too.
fill_inodes() { fill_blocks; for number in {1..1000}; do : >"disk/filler-$number" || break; done; } 2>/dev/null

has_temporary_folders_once_there_is_room() {
    rm disk/filler*
    for _ in {1..6}; do
        run "$ROE" run "${PROBE[@]}" litter /
        assert_stdout_contains "$ROE_HOME/cache/tmp/"
    done
}

# with_small_disk FILLER: ROE_HOME is on a small disk that the function fills.
with_small_disk() {
    mkdir disk && mount -t tmpfs -o size=8m,nr_inodes=1000 roe-test disk || fail "cannot mount"
    own_home "$PWD/disk/home"
    works
    $1
    cp -r "$CLASSES" unseen
    for _ in {1..10}; do
        $1
        run "$ROE" run -cp unseen Probe arguments
        assert_stdout "[]"
    done
    has_temporary_folders_once_there_is_room

    local zygote=$(zygote_pids)
    kill -KILL "$zygote"
    eventually has_ended "$zygote"
    eventually rm -rf "$ROE_HOME"/{cache,apps}
    $1
    for _ in {1..3}; do works; done
    has_temporary_folders_once_there_is_room
}

# The mount is in a namespace of the test's own. Where none can be had, neither can a full disk.
PRIVATE_MOUNTS=(unshare --mount)
((EUID == 0)) || PRIVATE_MOUNTS+=(--map-root-user)
if [[ -v ON_SMALL_DISK ]]; then
    (with_small_disk "$ON_SMALL_DISK")
    result=$?
    umount --lazy disk
    exit $result
elif "${PRIVATE_MOUNTS[@]}" mount -t tmpfs roe-test "$WORK" 2>/dev/null; then
    test_a_disk_with_no_room_for_data() { assert env ON_SMALL_DISK=fill_blocks "${PRIVATE_MOUNTS[@]}" "$HERE/${0##*/}"; }
    test_a_disk_with_no_room_for_files() { assert env ON_SMALL_DISK=fill_inodes "${PRIVATE_MOUNTS[@]}" "$HERE/${0##*/}"; }
else
    echo "not run: the tests of a full disk, which need a mount namespace"
fi
run_tests "$@"
