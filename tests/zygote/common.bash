# What the zygote's tests share: Probe.java with its native library, and ways to run it.

source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
source "$ROOT/tests/zygote/processes.bash"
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

# start_waiting_app [OPTION...]: sets $launcher and $app, whose output goes to the file `output`.
start_waiting_app() {
    env --default-signal "$ROE" run "$@" "${PROBE[@]}" wait >output 2>errors &
    launcher=$!
    eventually test -s output
    app=$(head -n 1 output)
}
