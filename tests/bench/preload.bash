# The benchmark's part `preload`: tools that are launched from their own zygotes, beside a nailgun that has run the very
# job 30 times. The zygotes warm up on other inputs, in warm_ups/.

NAILGUN_WARM_UP_ROUNDS=30

prepare_warm_ups() {
    local job libraries=
    for job in "${TOOL_JOBS[@]}"; do choose_job "$job" && libraries+=:${ARGUMENTS[1]}; done
    compile_java warm-ups -cp "${libraries#:}" "$HERE"/warm_ups/{*WarmUp,*Nail,Samples}.java
    cp "$HERE"/warm_ups/* warm-ups
    "$JAR" --create --file warm-ups.jar -C warm-ups .
}

# start_nailgun CLASS_PATH: on a port of the loopback that the system chooses. Sets NAILGUN and NAILGUN_PORT.
start_nailgun() {
    "$JAVA" -Djava.security.manager=allow -cp "/usr/share/java/nailgun-server.jar:$1" \
        com.martiansoftware.nailgun.NGServer 127.0.0.1:0 >nailgun.log 2>&1 &
    NAILGUN=$!
    eventually grep -q 'port [1-9]' nailgun.log
    NAILGUN_PORT=$(sed -n 's/.*port \([1-9][0-9]*\).*/\1/p' nailgun.log)
}

time_preloaded_job() {
    choose_job "$1"
    local class_path=${ARGUMENTS[1]} main=${ARGUMENTS[2]} words=("${ARGUMENTS[@]:3}") start=${EPOCHREALTIME/./} times
    run "$ROE" install --name "$1" --preload ${WARM_UP:+--warm-up "$WARM_UP.run"} "${GRANTS[@]}" \
        -cp "$class_path:warm-ups.jar" "$main"
    assert_status 0
    local installed=${EPOCHREALTIME/./}
    run "$ROE" run "$1" "${words[@]}"
    assert_status 0
    local first=$((${EPOCHREALTIME/./} - installed))
    train_job
    start_nailgun "$class_path:warm-ups.jar"
    trap 'kill $NAILGUN' EXIT
    times=$("$TIMER" $NAILGUN_WARM_UP_ROUNDS "${ROUNDS:-21}" /dev/null --run "$ROE" run "$1" "${words[@]}" \
        --run "$ROE" run "${GRANTS[@]}" "${ARGUMENTS[@]}" \
        --run "$(command -v ng-nailgun)" --nailgun-server 127.0.0.1 --nailgun-port "$NAILGUN_PORT" \
        "${NAIL:-$main}" "${words[@]}") || exit
    echo "$times" >>preload-times
    awk -v job="$1" -v install=$((installed - start)) -v first="$first" '{
        printf "%-9s %9.1f %9.1f %9.1f %11.2f %10.1f %10.1f\n", job, $1 / 1000, $2 / 1000, $3 / 1000, $1 / $3,
            install / 1e6, first / 1e6
    }' <<<"$times"
}

time_preloaded() {
    local job
    prepare_warm_ups
    printf '\n%-9s %29s %11s %21s\n' Preloaded "median milliseconds" "" "seconds"
    printf '%-9s %9s %9s %9s %11s %10s %10s\n' "" --preload without nailgun "/ nailgun" install "1st launch"
    for job in $(printf '%s\n' "${TOOL_JOBS[@]}" | grep -E "${PROGRAMS:-.}"); do (time_preloaded_job "$job") || return; done
    awk "$VERDICT"'{ sum += log($1 / $3) } END {
        mean = exp(sum / NR)
        printf "%-39s %11.2f%s\n", "geometric mean", mean, verdict("1.5 times as fast as nailgun", 1.5 * mean <= 1)
    }' preload-times
}
