#!/bin/bash
# The zygote needs no looking after: it starts, recovers and leaves by itself.
source "$(dirname "$0")/common.bash"

works() { probe "[]" "$@" -- arguments; }

test_start_status_and_stop() {
    own_home
    run "$ROE" zygote status
    assert_status 1
    run "$ROE" zygote start
    assert_status 0
    local zygote=$(zygote_pids)
    works
    assert_equal "$zygote" "$(zygote_pids)"
    run "$ROE" zygote stop
    eventually has_ended "$zygote"
    assert_equal "" "$(find "$ROE_HOME/run" "$ROE_HOME/cache/tmp" -mindepth 1 ! -name lock)"
}

test_many_first_launches_make_one_zygote() {
    own_home
    for _ in {1..32}; do "$ROE" run "${PROBE[@]}" arguments >>output 2>&1 & done
    wait
    assert_equal "32 []" "$(sort output | uniq -c | xargs)"
    run "$ROE" zygote status
    assert_equal 1 "$(grep -c '^zygote: .* 32 launched' "$STDOUT")"
}

test_zygote_keeps_nothing_of_its_starter() {
    own_home
    assert_equal "[]" "$(SECRET=1 timeout 20 "$ROE" run "${PROBE[@]}" arguments 2>&1 7>held 8>&1)"
    local zygote=/proc/$(zygote_pids)
    assert_equal / "$(readlink "$zygote/cwd")"
    assert_equal 0 "$(wc -c <"$zygote/environ")"
    assert_not grep -q held <(ls -l "$zygote/fd")
    assert test "$(cut -d ' ' -f 6 "$zygote/stat")" != "$(cut -d ' ' -f 6 /proc/self/stat)"
}

test_apps_die_with_the_zygote_and_the_next_launch_recovers() {
    own_home
    start_waiting_app
    local template=$(template_pids) left=("$ROE_HOME"/cache/tmp/*)
    kill -KILL "$(zygote_pids)"
    await_launcher
    assert_status 125
    assert grep -q "the zygote ended" errors
    eventually has_ended "$app"
    eventually has_ended "$template"
    works
    eventually test ! -e "${left[0]}"
}

test_a_dead_template_and_dead_waiting_children_are_replaced() {
    own_home
    start_waiting_app
    local zygote=$(zygote_pids) child
    for _ in {1..10}; do
        for child in $(<"/proc/$zygote/task/$zygote/children"); do [[ $child == "$app" ]] || kill -KILL "$child"; done
        works
    done
    assert_not has_ended "$app"
    assert_equal "$zygote" "$(zygote_pids)"
}

test_a_deleted_home_is_made_again() {
    own_home
    works
    rm -r "$ROE_HOME/cache"
    probe ok --allow-read "$ROE_HOME" -- list "$ROE_HOME"
}

test_a_rebuilt_roe_replaces_the_zygote_and_lets_its_apps_finish() {
    copy_installation "$PWD/copy"
    own_home
    start_waiting_app
    local old=$(zygote_pids)
    ln copy/bin/roe-zygote backup
    works
    assert_equal "$old" "$(zygote_pids)" "the zygote after a link to its program"
    touch copy/bin/roe-zygote
    works
    assert test "$old" != "$(zygote_pids)"
    assert_not has_ended "$app"
    kill "$launcher"
    eventually has_ended "$old"
}

test_missing_boot_files_are_rebuilt_in_the_cache_and_the_caller_is_told_once() {
    copy_installation "$PWD/copy"
    own_home
    rm -f copy/lib/roe/{boot.image,training.jar}
    TIMEOUT=240 run "$ROE" run -version
    assert_status 0
    assert_stderr_contains "rebuilding the boot files in $ROE_HOME/cache/boot/"
    works
    assert_stderr ""
}

test_a_template_that_cannot_start_is_named() {
    copy_installation "$PWD/copy"
    own_home
    rm copy/lib/roe/roe-template
    refused "cannot start $PWD/copy/lib/roe/roe-template" run "${PROBE[@]}" arguments
    printf '#!/bin/sh\necho cause >&2; exit 3\n' | install /dev/stdin copy/lib/roe/roe-template
    refused "ended with status 3: cause" run "${PROBE[@]}" arguments
}

test_an_idle_zygote_exits() {
    own_home
    "$ROE_BIN/roe-zygote" --detach --idle-seconds 2
    local zygote=$(zygote_pids)
    works
    eventually has_ended "$zygote"
    works
}

test_a_long_or_relative_home_works() {
    own_home "$PWD/$(printf 'long é %0200d' 0)"
    works
    local zygote=$(zygote_pids)
    ROE_HOME=${ROE_HOME##*/} works
    assert_equal "$zygote" "$(zygote_pids)"
}

test_a_caller_with_other_hard_limits_gets_another_zygote() {
    own_home
    works
    (ulimit -n 500 && probe $'500\n0' --allow-exec -- exec 'ulimit -Hn') || exit
    assert_equal 2 "$(zygote_pids | wc -l)"
}

test_templates_are_limited_in_number() {
    own_home
    for number in {1..10}; do LC_PAPER=$number works; done
    assert_equal 8 "$(template_pids | wc -l)"
}

test_without_roe_home_the_folders_follow_the_users_variables() {
    own_home
    unset ROE_HOME XDG_CACHE_HOME XDG_DATA_HOME
    mkdir user
    export HOME=$PWD/user XDG_RUNTIME_DIR=$PWD/runtime
    works
    assert test -S "$HOME"/.local/state/roe/zygote-* -a -d "$HOME/.cache/roe"
    "$ROE" zygote stop
    mkdir runtime
    works
    assert test -S runtime/roe/zygote-*
    if ((EUID == 0)); then # as after su: another user's folder is not taken over
        "$ROE" zygote stop
        rm -r runtime/roe && chown 65534 runtime
        works
        assert test ! -e runtime/roe
    fi
}

test_a_named_socket_is_used_and_never_started() {
    own_home
    export ROE_SOCKET=$PWD/sockets/named
    refused "cannot reach the zygote at $ROE_SOCKET" run "${PROBE[@]}" arguments
    "$ROE_BIN/roe-zygote" --detach --socket "$ROE_SOCKET"
    works
}

test_a_home_that_others_can_write_is_refused() {
    own_home
    mkdir -p -m 777 "$ROE_HOME/run"
    refused "must be a folder that only you can write" run "${PROBE[@]}" arguments
}

test_launches_leave_no_descriptor_or_folder_behind() {
    own_home
    local zygote count
    is_settled() {
        [[ $("$ROE" zygote status) == *"4 waiting"* ]] && (($(ls "$ROE_HOME"/cache/tmp/* | wc -l) == 4 + $(primed_count)))
    }
    descriptor_count() { ls "/proc/$zygote/fd" | wc -l; }
    has_no_more_descriptors() { (($(descriptor_count) <= count + DESCRIPTORS_OF_A_REGULAR)); }
    works
    zygote=$(zygote_pids)
    eventually is_settled
    count=$(descriptor_count)
    for _ in {1..30}; do
        "$ROE" run "${PROBE[@]}" exit 3
        "$ROE" run --nope
        timeout -s KILL 0.01 "$ROE" run "${PROBE[@]}" wait
    done &>/dev/null
    works
    eventually is_settled
    eventually has_no_more_descriptors
}
run_tests "$@"
