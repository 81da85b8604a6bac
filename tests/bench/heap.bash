# The part `heap`: the collector beside HotSpot's, on a table of small trees with heavy churn.

# churn LIVE_MB ALLOCATED_MB VM...: the medians of collector milliseconds, longest stall and peak MiB.
churn() {
    local round column
    for ((round = 0; round < ${ROUNDS:-3}; round++)); do "${@:3}" -cp heap Churn "$1" "$2" || return; done >churn-rounds
    for column in 1 2 3; do
        cut -d ' ' -f $column churn-rounds | sort -g | awk '{ all[NR] = $1 } END { printf "%s ", all[int((NR + 1) / 2)] }'
    done
}

measure_heap() {
    compile_java heap "$ROOT"/tests/heap/fixtures/*.java
    local roe serial g1 tenfold classes
    roe=$(churn 100 4000 "$ROEVM") && serial=$(churn 100 4000 "$JAVA" -XX:+UseSerialGC) &&
        g1=$(churn 100 4000 "$JAVA" -XX:+UseG1GC) && tenfold=$(ROUNDS=1 churn 1000 20000 "$ROEVM" -Xmx4g) &&
        classes=$("$ROEVM" -cp heap Pressure classes 100000) || return
    awk "$VERDICT"'{
        printf "\n%-36s %8s %8s %8s\n", "100 MB live, 4 GB allocated", "roevm", "Serial", "G1"
        row = "%-36s %8s %8s %8s%s\n"
        printf row, "collector time, ms", $1, $4, $7, verdict("at most Serial", $1 <= $4)
        printf row, "longest stall, ms", $2, $5, $8, verdict("at most half of G1", 2 * $2 <= $8)
        printf row, "peak memory, MiB", $3, $6, $9, verdict("at most G1, the default", $3 <= $9)
        ratio = ($10 / 20000) / ($1 / 4000)
        printf "1 GB live: %.2f times the collector time for each byte, longest stall %s ms%s\n", ratio, $11,
            verdict("at most 1.5", ratio <= 1.5)
        printf "Peak memory after 50,000 dropped classes: %d MiB; after 100,000: %d MiB%s\n", $13, $14,
            verdict("within a tenth", $14 <= 1.1 * $13)
    }' <<<"$roe $serial $g1 $tenfold $classes"
}
