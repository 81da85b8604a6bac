# The benchmark's parts `batch` and `soak`.

source "$ROOT/tests/batch/soak.bash"

# time_rate NAME LINE_COUNT RATE_ARGUMENT...: appends the lines printed a second to the file NAME.
time_rate() {
    : >printed
    "$ROOT/build/bench/rate" "${@:3}" >>printed 2>seconds || fail "$(<seconds)"
    assert_equal "$2" "$(grep -vc '^{' printed)" "lines from $1"
    awk -v count="$2" '{ print count / $1 }' seconds >>"$1"
}

median() { sort -g "$1" | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

time_batch() {
    local count=3000 round
    choose_job hello
    yes '{"run": ["-cp", "app.jar", "Hello"], "stdout": "/dev/stdout"}' | head -n $count >hellos
    "$ROE" run "${ARGUMENTS[@]}" >/dev/null
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        time_rate floor-rates $count $count 2 "$FLOOR"
        time_rate hotspot-rates 40 40 2 "$JAVA" "${ARGUMENTS[@]}"
        time_rate batch-rates $count 1 1 "$ROE" batch -j2 hellos
        assert_equal $count "$(grep -c '"verdict": "ok"' printed)" "reports"
    done
    printf '\n%-24s %9s %9s %9s   %10s %9s\n' "Hellos a second, 2 at once" "C floor" "roe batch" HotSpot "/ floor" "/ HotSpot"
    awk -v floor="$(median floor-rates)" -v roe="$(median batch-rates)" -v hotspot="$(median hotspot-rates)" \
        "$VERDICT"'BEGIN {
        printf "%-26s %9.0f %9.0f %9.1f   %10.2f %9.1f%s\n", "batch", floor, roe, hotspot, roe / floor, roe / hotspot,
            verdict("a third of the floor", 3 * roe >= floor) verdict("30 times HotSpot", roe >= 30 * hotspot)
    }'
}

run_soak() {
    printf '\nSoak: the anonymous memory of the supervisor and its templates, and its descriptors\n'
    "$ROE" zygote stop
    soak 2000 "${LAUNCHES:-100000}"
}
