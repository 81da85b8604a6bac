# The part `memory`: what an app holds once it has printed a line and sleeps, as the kernel counts it.

SLEEPER=(-cp sleeper Sleeper 120)

# kibibytes LABEL FILE...: the sum of that row in files of /proc.
kibibytes() { awk -v label="$1:" '$1 == label { sum += $2 } END { print sum }' "${@:2}"; }

# start_sleepers COUNT COMMAND...: returns once all have printed their line, with their pids in `sleepers`.
start_sleepers() {
    local i
    sleepers=() && : >asleep
    for ((i = 0; i < $1; i++)); do
        "${@:2}" >>asleep </dev/null &
        sleepers+=($!)
    done
    eventually eval "((\$(wc -l <asleep) == $1))"
    sleep 1
}

end_sleepers() { kill "${sleepers[@]}" && wait "${sleepers[@]}"; }

# The private dirty memory of one app under roe, and on HotSpot.
idle_memory() {
    start_sleepers 1 "$ROE" run "${SLEEPER[@]}" "$@"
    kibibytes Private_Dirty "/proc/$("$ROE" ps --json | jq '.[0].pid')/smaps_rollup"
    end_sleepers
    start_sleepers 1 "$JAVA" "${SLEEPER[@]}" "$@"
    kibibytes Private_Dirty "/proc/${sleepers[0]}/smaps_rollup"
    end_sleepers
}

# whole_memory PID...: their PSS and page tables.
whole_memory() {
    echo $(($(kibibytes Pss $(printf '/proc/%s/smaps_rollup ' "$@")) + $(kibibytes VmPTE $(printf '/proc/%s/status ' "$@"))))
}

measure_memory() {
    compile_java sleeper "$ROOT/tests/memory/fixtures/Sleeper.java"
    "$ROE" run -cp sleeper Sleeper 0 >/dev/null || return
    local idle collected supervisor crowd hotspots
    idle=$(idle_memory) collected=$(idle_memory gc)
    start_sleepers 1000 "$ROE" run "${SLEEPER[@]}"
    supervisor=$("$ROE" zygote status | sed -n 's/^zygote: pid \([0-9]*\).*/\1/p')
    crowd=$(whole_memory "${sleepers[@]}" "$supervisor" $(pgrep --parent "$supervisor"))
    end_sleepers
    start_sleepers 20 "$JAVA" "${SLEEPER[@]}"
    hotspots=$(whole_memory "${sleepers[@]}")
    end_sleepers
    echo $idle $collected "$crowd" "$hotspots" | awk "$VERDICT"'{
        format = "%-52s %8d %8d %s%s\n"
        printf "\n%-52s %8s %8s\n", "Memory", "roe run", "HotSpot"
        printf format, "private dirty, asleep", $1, $2, "KiB", verdict("at most 768", $1 <= 768)
        printf format, "more after System.gc()", $3 - $1, $4 - $2, "KiB", verdict("at most 256", $3 - $1 <= 256)
        printf format, "1,000 apps, in all (HotSpot: 50 times what 20 take)", $5 / 1024, 50 * $6 / 1024, "MiB",
            verdict("at most 1024", $5 <= 1024 * 1024)
    }'
}
