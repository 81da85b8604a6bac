# What the part `launch` adds for hello: each way in, beside the static C program and a warm nailgun.

time_hello() {
    choose_job hello
    start_nailgun "$PWD/${ARGUMENTS[1]}"
    trap 'kill $NAILGUN' EXIT
    local times
    times=$("$TIMER" --p99 $NAILGUN_WARM_UP_ROUNDS "${ROUNDS:-301}" /dev/null --run "$ROE" run "${ARGUMENTS[@]}" \
        --run-unchecked "$FLOOR" --launch "${ARGUMENTS[@]}" --launch-measured "${ARGUMENTS[@]}" \
        --run "$(command -v ng-nailgun)" --nailgun-server 127.0.0.1 --nailgun-port "$NAILGUN_PORT" Hello) || return
    awk "$VERDICT"'
    function row(name, field) { printf "%-26s %9.3f %9.3f %9.2f", name, $field / 1000, $(field + 1) / 1000, $field / floor }
    {
        roe = $1; floor = $3
        printf "\n%-26s %9s %9s %9s\n", "hello, milliseconds", "median", "p99", "/ floor"
        row("C floor", 3); print ""
        row("roe run", 1); print verdict("at most 2", roe <= 2 * floor)
        row("libroe, ROE_UNMEASURED", 5); print verdict("at most 0.75", $5 <= 0.75 * floor)
        row("libroe, with its figures", 7); print ""
        row("nailgun", 9); print ""
        printf "%-46s %9.2f%s\n", "nailgun / roe run", $9 / roe, verdict("at least 2", $9 >= 2 * roe)
        printf "%-46s %9.2f%s\n", "p99 / median of roe run", $2 / roe, verdict("at most 3", $2 <= 3 * roe)
    }' <<<"$times"
}

time_on_terminal() {
    choose_job hello
    local command=("$TIMER" 2 "${ROUNDS:-101}" /dev/tty --run "$FLOOR" --run "$ROE" run "${ARGUMENTS[@]}"
        --run "$JAVA" "${ARGUMENTS[@]}")
    SHELL=$BASH script --quiet --return --command "${command[*]@Q} >terminal-times" /dev/null </dev/null >/dev/null || return
    awk '{ printf "\nhello on a terminal: C floor %.2f ms, roe run %.2f ms (%.2f times the floor), HotSpot %.1f ms\n",
        $1 / 1000, $2 / 1000, $2 / $1, $3 / 1000 }' terminal-times
}
