# What the tests of limits share: Hog.java with its native library, and ways to run it and to read its report.

source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
source "$HERE/../zygote/processes.bash"
FIXTURES=$HERE/fixtures
CLASSES=$WORK/classes
compile_java "$CLASSES" -XDignore.symbol.file "$FIXTURES/Hog.java"
gcc -shared -fPIC -D_GNU_SOURCE -I"$JDK/include" -I"$JDK/include/linux" "$FIXTURES/hog.c" -o "$CLASSES/libhog.so"
HOG=(-cp "$CLASSES" -Dhog="$CLASSES/libhog.so" Hog)
REPORT=$SCRATCH/report.json
MIB=$((1 << 20))

assert_report() { jq --exit-status "$1" "$REPORT" >/dev/null || fail "not true of the report: $1: $(<"$REPORT")"; }
assert_verdict() { assert_report ".verdict == \"$1\" and .exit_code == $2"; }

# hog VERDICT STATUS [OPTION...] -- ACTION...
hog() {
    local options=() word
    for word in "${@:3}"; do
        [[ $word == -- ]] && break
        options+=("$word")
    done
    run "$ROE" run --report "$REPORT" "${options[@]}" "${HOG[@]}" "${@:${#options[@]}+4}"
    assert_verdict "$1" "$2"
    assert_status "$2"
}
