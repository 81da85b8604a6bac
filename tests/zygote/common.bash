# What the zygote's tests share: Probe.java with its native library, and ways to run it and to find roe's processes.

source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
CLASSES=$WORK/classes
compile_java "$CLASSES" "$HERE"/fixtures/*.java
gcc -shared -fPIC -D_GNU_SOURCE -I"$JDK/include" -I"$JDK/include/linux" "$HERE/fixtures/probe.c" -o "$CLASSES/libprobe.so"
PROBE=(-cp "$CLASSES" -Dprobe="$CLASSES/libprobe.so" Probe)

# probe EXPECTED [OPTION...] -- ACTION...
probe() {
    local expected=$1 options=() word
    for word in "${@:2}"; do
        [[ $word == -- ]] && break
        options+=("$word")
    done
    run "$ROE" run "${options[@]}" "${PROBE[@]}" "${@:${#options[@]}+3}"
    assert_status 0
    assert_stdout "$expected"
}

# refused WORDS ARGUMENT...: roe fails with its own status and a message that holds the words.
refused() {
    run "$ROE" "${@:2}"
    assert_status 125
    assert_stderr_contains "roe: "
    assert_stderr_contains "$1"
}

zygote_pids() { "$ROE" zygote status | sed -n 's/^zygote: pid \([0-9]*\).*/\1/p'; }
template_pids() { "$ROE" zygote status | sed -n 's/^template: pid \([0-9]*\).*/\1/p'; }
zygote_socket() { "$ROE" zygote status | sed -n 's/^socket: //p'; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }

# Gives this test a home, and so zygotes, of its own.
own_home() {
    export ROE_HOME=${1:-$PWD/home}
    trap '"$ROE" zygote stop' EXIT
}

# start_waiting_app [OPTION...]: sets $launcher and $app, whose output goes to the file `output`.
start_waiting_app() {
    env --default-signal "$ROE" run "$@" "${PROBE[@]}" wait >output 2>errors &
    launcher=$!
    eventually test -s output
    app=$(head -n 1 output)
}

await_launcher() {
    status=0
    wait "$launcher" || status=$?
}

AS_NOBODY=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# Copies the installation to a folder, and makes $ROE the copy's.
copy_installation() {
    mkdir -p "$1/lib"
    cp -a "$ROE_BIN" "$1/bin" && cp -a "$ROE_BIN/../lib/roe" "$1/lib/roe" || fail "cannot copy the installation"
    ROE=$1/bin/roe
}
