# For tests of roe-init. Each test has a ROE_HOME in its own folder, and its rc files write nowhere else.
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
INIT=$ROE_BIN/roe-init

# start_init [COMMAND_PREFIX...] <RC: boots the file, with ${here} naming the test's folder. Its output goes to `log`.
start_init() {
    export ROE_HOME=$PWD/home
    cat >init.rc
    "$@" "$INIT" --property "here=$PWD" init.rc >log 2>&1 &
    init_pid=$!
    trap 'kill -KILL $init_pid 2>/dev/null; cat log' EXIT
    eventually property_is sys.boot_completed 1
}

# stop_init: fills $status.
stop_init() {
    kill -TERM "$init_pid"
    await_init
}

await_init() {
    eventually has_ended "$init_pid"
    status=0
    wait "$init_pid" || status=$?
    trap 'cat log' EXIT
}

has_ended() { [[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"; }
property_is() { [[ $("$INIT" getprop "$1" 2>/dev/null) == "$2" ]]; }
state_is() { property_is "init.svc.$1" "$2"; }
pid_of() { "$INIT" list | awk -v name="$1" '$1 == name { print $3 }'; }
has_lines() { [[ -e $1 ]] && (($(wc -l <"$1") >= $2)); }
