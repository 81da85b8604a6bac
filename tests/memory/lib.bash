source "$(dirname "$0")/../lib.sh"

compile_java classes "$HERE/fixtures/Holder.java"
HOLDER=(-cp "$WORK/classes" Holder)

# start_holder MEBIBYTES OPTION...: runs Holder until end_holder, or the end of the test, closes its input. Sets `pid`.
start_holder() {
    rm -f input && mkfifo input && : >output
    "$ROE" run "${@:2}" "${HOLDER[@]}" wait "$1" <input >output 2>&1 &
    launcher=$!
    exec {input}>input
    eventually grep -q ready output
    pid=$("$ROE" ps --json | jq 'min_by(.wall_ms).pid')
}

end_holder() {
    exec {input}>&-
    assert wait "$launcher"
    assert_equal $'ready\n999' "$(<output)" "the app's output"
}
