# The part `limits`: how far an app gets past a limit, and what watching apps costs.

LIMIT_HOG=(-cp hog Hog)

# overshoot NAME UNIT TARGET FILTER OPTION... : the median and the worst of the jq filter, which sees the report, and the
# launcher's whole life as $elapsed_ms.
overshoot() {
    local round start
    for ((round = 0; round < ${ROUNDS:-21}; round++)); do
        start=${EPOCHREALTIME//[^0-9]/}
        "$ROE" run --report report.json "${@:5}" 2>/dev/null
        (($? == 124)) || fail "no limit ended: ${*:5}"
        jq --argjson elapsed_ms "$((${EPOCHREALTIME//[^0-9]/} - start))e-3" "$4" report.json
    done >overshoots
    sort -g overshoots | awk -v name="$1" -v unit="$2" -v target="$3" "$VERDICT"'{ all[NR] = $1 } END {
        printf "%-40s %7.1f %7.1f %-3s%s\n", name, all[int((NR + 1) / 2)], all[NR], unit,
            target ? verdict("at most " target, all[NR] <= target) : ""
    }'
}

# idle_cost NAME OPTION...: the supervisor's share of one CPU over 5 s, from 10 s after the apps have started.
idle_cost() {
    local job supervisor before after
    job=$(printf '%s\n' "${@:2}" "${LIMIT_HOG[@]}" sleep=60000 | jq --raw-input . | jq --slurp --compact-output '{run: .}')
    yes "$job" | head -n 1000 >idle-jobs
    "$ROE" batch -j 1000 idle-jobs >/dev/null 2>&1 &
    eventually eval '"$ROE" zygote status | grep -q " 1000 running"'
    supervisor=$("$ROE" zygote status | sed -n 's/^zygote: pid \([0-9]*\).*/\1/p')
    sleep 10 && read -r before _ <"/proc/$supervisor/schedstat"
    sleep 5 && read -r after _ <"/proc/$supervisor/schedstat"
    kill $! && wait $!
    eventually eval '"$ROE" zygote status | grep -q " 0 running"'
    awk -v name="$1" -v used=$((after - before)) 'BEGIN { printf "%-40s %7.2f %% of a CPU\n", name, used / 5e7 }'
}

time_limits() {
    compile_java hog -XDignore.symbol.file "$ROOT/tests/limits/fixtures/Hog.java"
    "$ROE" run "${LIMIT_HOG[@]}" && "$ROE" run --allow-all "${LIMIT_HOG[@]}" || return
    local shell='shell=i=0; while [ $i -lt 9000000 ]; do i=$((i + 1)); done' times
    printf '\n%-40s %7s %7s\n' "Past the limit" median worst
    overshoot "time, until roe run has exited" ms 20 '$elapsed_ms - 100' --time-limit 100ms "${LIMIT_HOG[@]}" spin=5000
    overshoot "CPU, one thread" ms 20 '.cpu_ms - 100' --cpu-limit 100ms "${LIMIT_HOG[@]}" spin=5000
    overshoot "CPU, three threads" ms 20 '.cpu_ms - 100' --cpu-limit 100ms "${LIMIT_HOG[@]}" spinners=5000
    overshoot "CPU, after a sleep" ms 20 '.cpu_ms - 20' --cpu-limit 20ms "${LIMIT_HOG[@]}" sleep=200 spin=5000
    overshoot "CPU, in a program" ms 20 '.cpu_ms - 100' --cpu-limit 100ms --allow-exec "${LIMIT_HOG[@]}" "$shell"
    overshoot "memory, outside the heap" MiB 0 '.peak_memory_bytes / 1048576 - 64' --memory-limit 64m \
        "${LIMIT_HOG[@]}" unsafe=500
    overshoot "disk, one file" MiB 0 '.peak_disk_bytes / 1048576 - 16' --disk-limit 16m "${LIMIT_HOG[@]}" file=500

    choose_job hello
    local all=(--cpu-limit 1s --time-limit 2s --memory-limit 64m --output-limit 1m --disk-limit 16m --thread-limit 32)
    times=$("$TIMER" 2 "${ROUNDS:-101}" /dev/null --run "$ROE" run "${ARGUMENTS[@]}" \
        --run "$ROE" run "${all[@]}" "${ARGUMENTS[@]}" \
        --run "$ROE" run "${all[@]}" --report report.json "${ARGUMENTS[@]}") || return
    awk '{ printf "\n%-40s %7.2f times a plain launch\n", "hello with all six limits", $2 / $1
           printf "%-40s %7.2f times a plain launch\n", "and with a report", $3 / $1 }' <<<"$times"
    idle_cost "1,000 sleeping apps, with all six limits" "${all[@]}" --time-limit 2m
    idle_cost "1,000 sleeping apps under --allow-all" --allow-all
}
