# The part `first-launch`: jars that the cache has never seen, and a launch that must start the zygote.

# summarise_rounds NAME FACTOR: reads each round's times for HotSpot and roe. roe should be FACTOR times as fast.
summarise_rounds() {
    local rounds=$(cat) column medians=()
    for column in 1 2; do
        medians+=($(cut -d' ' -f$column <<<"$rounds" | sort -n | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'))
    done
    awk -v name="$1" -v factor="$2" "$VERDICT"'{
        printf "%-28s %9.1f %9.1f %7.2f%s\n", name, $2 / 1000, $1 / 1000, $2 / $1,
            verdict(factor == 1 ? "no slower" : factor " times as fast", factor * $2 <= $1)
    }' <<<"${medians[*]}"
}

time_one_round() {
    "$TIMER" 0 1 "$INPUT" --run "$JAVA" "$@" --run "$ROE" run "${GRANTS[@]}" "$@"
}

# time_new_copies FILE ROUNDS: each round has a copy under a new name, which takes the file's place in ARGUMENTS. The copy
# is gone before any job could make its odex, and `roe compile` leaves no job to disturb the next round.
time_new_copies() {
    local round
    for ((round = 0; round < ${ROUNDS:-$2}; round++)); do
        local folder=$(mktemp -d new.XXXXXX)
        cp "$1" "$folder"
        time_one_round "${ARGUMENTS[@]/#"$1"/$folder/${1##*/}}" || return
        rm -r "$folder" && "$ROE" compile
    done
}

time_without_zygote() {
    local round
    for ((round = 0; round < ${ROUNDS:-11}; round++)); do
        "$ROE" zygote stop >/dev/null
        time_one_round "${ARGUMENTS[@]}" || return
    done
}

time_first_launches() {
    set -o pipefail
    printf '\n%-28s %9s %9s %7s\n' "First launches, median ms" "roe run" HotSpot ratio
    run "$ROE" run -version
    local job
    for job in hello report rhino h2; do
        choose_job $job
        local rounds=21 factor=5
        [[ ${ARGUMENTS[1]} == app.jar ]] || rounds=7 factor=1
        time_new_copies "${ARGUMENTS[1]}" $rounds | summarise_rounds $job $factor || return
    done
    choose_job hello
    GRANTS=(--cpu-limit 10s --memory-limit 256m)
    time_new_copies app.jar 21 | summarise_rounds "hello, with limits" 5 || return
    cp "$HERE/workloads/Hello.java" .
    GRANTS=() ARGUMENTS=(Hello.java)
    time_new_copies Hello.java 7 | summarise_rounds "hello as Hello.java" 1 || return
    choose_job hello
    time_without_zygote | summarise_rounds "hello, with no zygote" 1
}
