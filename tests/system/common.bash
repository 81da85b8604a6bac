# For tests of the system zygote. Each has a ROE_HOME in its own folder. Its users are numbers that need no account.

source "$(dirname "${BASH_SOURCE[0]}")/../init/common.bash"
umask 022
CLASSES=$WORK/classes
compile_java "$CLASSES" "$HERE"/fixtures/*.java
"$JAR" --create --file "$WORK/guest.jar" --main-class Guest -C "$CLASSES" Guest.class
GUEST=$WORK/guest.jar

ANN=(setpriv --reuid=61001 --regid=62001 --groups=63001,63002)
BOB=(setpriv --reuid=61002 --regid=62002 --clear-groups)
is_root() { ((EUID == 0)) && "${ANN[@]}" true 2>/dev/null; }
skip_all() { echo "0 passed, 0 failed" && exit; }

# Other users must be able to reach the programs, which may have been built in root's home.
if is_root; then
    chmod a+rx "$SCRATCH" "$WORK" && chmod -R a+rX "$CLASSES"
    if ! "${BOB[@]}" test -r "$ROE_BIN/../lib/roe/boot.image"; then
        mkdir "$SCRATCH/roe" && cp -a "$ROE_BIN" "$ROE_BIN/../lib" "$SCRATCH/roe" && chmod -R a+rX "$SCRATCH/roe"
        ROE_BIN=$SCRATCH/roe/bin ROE=$ROE_BIN/roe INIT=$ROE_BIN/roe-init
    fi
fi

# boot_zygote [OPTION...]: under roe-init, which is started by way of the array AS. Its log is the file `log`.
AS=()
boot_zygote() {
    export ROE_SOCKET=home/socket/zygote # short enough for any client
    start_init "${AS[@]}" <<RC
service zygote \${ro.roe.bin}/roe-zygote $* -Xzygote /system/bin --zygote --start-system-server
    socket zygote stream 666
    restart_period 0
RC
    eventually state_is zygote running
}

# guest EXPECTED [USER_COMMAND...] -- ARGUMENT...: `roe run` prints that, with spaces for its line ends, and succeeds.
guest() {
    local expected=$1 user=()
    while shift && [[ $1 != -- ]]; do user+=("$1"); done
    run "${user[@]}" "$ROE" run "${@:2}"
    assert_status 0
    assert_equal "$expected" "$(paste -s -d ' ' "$STDOUT")"
}

assert_refused() {
    assert_status 125
    assert_stderr_contains "$1"
}

CLIENT=("$JAVA" -XX:-UsePerfData -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$CLASSES")
is_logged() { grep -qF -- "$1" log; }
children_named() { pgrep -x -P "$(pid_of zygote)" "$@"; }
has_supervisors() { (($(children_named roe-supervisor | wc -l) == $1)); }
has_restarted() { [[ $(pid_of zygote) =~ ^[0-9]+$ && ${BASH_REMATCH[0]} != "$1" ]]; }
