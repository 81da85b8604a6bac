#!/bin/bash
# A change that is killed at any step, or that meets another or a launch, leaves the old state or the new one.
source "$(dirname "$0")/common.bash"

CHANGING_CALLS=openat,mkdir,rename,renameat,unlink,unlinkat,rmdir,symlink,chown,chmod,fchmodat,write,sendfile,fdatasync

# The version that runs, and its note; or "absent".
state_of() {
    if "$ROE" list | grep -q "^app "; then
        "$ROE" run app resource version read note 2>&1 | paste -sd,
    else
        echo absent
    fi
}

# changing_steps ARGUMENT...: runs roe, and prints CALL:when=N for each of its calls that could change a file.
changing_steps() {
    strace -qq -o trace -e trace=$CHANGING_CALLS "$ROE" "$@" >/dev/null || fail "roe $* failed"
    awk -F'(' '/^[a-z]/ { n = ++seen[$1]; if ($1 != "openat" || /O_CREAT/) print $1 ":when=" n }' trace
}

# kill_at_each_step PREPARE OLD NEW ARGUMENT...: PREPARE brings about the state OLD, from whatever the last kill left.
kill_at_each_step() {
    local prepare=$1 old=$2 new=$3 step state seen=
    shift 3
    $prepare
    for step in $(changing_steps "$@"); do
        $prepare
        run strace -qq -o /dev/null -e trace="${step%:*}" -e inject="${step/:/:signal=KILL:}" "$ROE" "$@"
        state=$(state_of)
        [[ $state == "$old" || $state == "$new" ]] || fail "killed at $step, it left: $state"
        ((status != 137)) || seen+="[$state]"
    done
    [[ $seen == *"[$old]"*"[$new]"* ]] || fail "the kills did not fall on both sides of the change: $seen"
    install_one
    assert_equal "app/code app/data app/record.json" "$(cd "$APPS" && echo */* .trash/* .untidy/* | sed 's/-[0-9a-f]*//')" litter
}

remove() {
    "$ROE" uninstall app &>/dev/null
}

install_one() {
    succeeds install --name app "$WORK/one.jar"
    [[ -e $APPS/app/data/note ]] || prints written app write note
}

# Data that an upgrade had lost would show as missing, since this writes none.
go_back_to_one() {
    succeeds install --name app "$WORK/one.jar"
}

install_afresh() {
    remove
    succeeds install --name app "$WORK/one.jar"
    prints NoSuchFileException,written app read note write note
    mkdir "$APPS/app/data/folder" && touch "$APPS/app/data/folder/file"
}

test_killed_install() {
    kill_at_each_step remove absent two,NoSuchFileException install --name app "$WORK/two.jar"
}

test_killed_upgrade() {
    install_one
    kill_at_each_step go_back_to_one one,kept two,kept install --name app "$WORK/two.jar"
}

test_killed_uninstall() {
    kill_at_each_step install_afresh one,kept absent uninstall app
}

test_full_disk() {
    install_one
    local call
    for call in mkdir sendfile fsync fdatasync rename; do
        run strace -qq -o /dev/null -e trace=$call -e inject=$call:error=ENOSPC "$ROE" install --name app "$WORK/two.jar"
        assert_status 125
        assert_equal one,kept "$(state_of)" "after $call"
    done
}

repeatedly() {
    local round
    for round in {1..10}; do "$ROE" "$@" || echo "failed: $*"; done
}

test_upgrades_race_with_each_other_and_with_launches() {
    install_one
    repeatedly install --name app "$WORK/one.jar" &>first &
    local first=$!
    repeatedly install --name app "$WORK/two.jar" &>second &
    while kill -0 $first 2>/dev/null; do "$ROE" run app resource version read note 2>&1 | paste -sd,; done >launches
    wait
    assert_equal "upgraded app" "$(sort -u first second)"
    assert test -s launches
    assert_equal "" "$(grep -vxE '(one|two),kept' launches)"
}

test_launches_race_with_uninstalls() {
    local round
    remove
    for round in {1..10}; do "$ROE" install --name app "$WORK/one.jar" && "$ROE" uninstall app; done &>changes &
    while kill -0 $! 2>/dev/null; do
        run "$ROE" run app resource version
        case $status in
        0) assert_stdout one ;;
        1) assert_stderr_contains "Could not find or load main class app" ;;
        *) assert_status 137 ;;
        esac
    done
    assert_equal $'installed app\nuninstalled app' "$(sort -u changes)"
}

run_tests "$@"
