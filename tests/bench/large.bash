# The part `large`: the jobs in tests/large under `roe run`, beside HotSpot with its default options.

source "$ROOT/tests/large/jobs.bash"

# time_large_job ROUNDS: prints HotSpot's median and roe's, in microseconds.
time_large_job() {
    "$TIMER" 0 "$1" /dev/null --run "$JAVA" "${ARGUMENTS[@]}" --run "$ROE" run "${GRANTS[@]}" "${ARGUMENTS[@]}"
}

time_large_programs() {
    local job first compiled status=0
    prepare_large_jobs
    printf '\n%-16s %31s   %31s\n' "Large programs" "first run, with an empty cache" "after roe compile"
    printf '%-16s %11s %11s %7s   %11s %11s %7s\n' "" HotSpot "roe run" ratio HotSpot "roe run" ratio
    run "$ROE" zygote start
    for job in $(printf '%s\n' "${LARGE_JOBS[@]}" | grep -E -- "${PROGRAMS:-.}"); do
        choose_large_job "$job"
        # The untimed run reads the jars from disk, and leaves `out` as each later run will find it.
        rm -rf out && mkdir out && run "$JAVA" "${ARGUMENTS[@]}"
        first=$(time_large_job 1) && "$ROE" compile && compiled=$(time_large_job "${ROUNDS:-3}") && "$ROE" compile ||
            { status=1 && echo "$job failed" && continue; }
        echo "$job $first $compiled" | awk '{ printf "%-16s %8.0f ms %8.0f ms %7.2f   %8.0f ms %8.0f ms %7.2f\n",
            $1, $2 / 1000, $3 / 1000, $3 / $2, $4 / 1000, $5 / 1000, $5 / $4 }'
    done
    return $status
}
