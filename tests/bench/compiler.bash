# The part `compiler`: tests/bench/programs under `roe run`, beside HotSpot with its default options.

COMPILER_PARTS=(compiled first-run long-run speedup jit-memory)
PROGRAM_GRANTS=(--allow-read . --allow-write out)

# The programs whose names match PROGRAMS.
chosen_programs() {
    basename -s .java "$HERE"/programs/*.java | grep -vx Scale | grep -E -- "${PROGRAMS:-.}"
}

# Makes programs.jar, and unpacks the sources that Javac compiles.
prepare_programs() {
    [[ -f programs.jar ]] && return
    compile_java programs "$HERE"/programs/*.java
    "$JAR" --create --file programs.jar -C programs .
    mkdir sources && (cd sources && "$JAR" --extract --file "$JDK/lib/src.zip" java.base/java/{text,time,util})
}

# Leaves a warm zygote and the odex, but nothing that a run has taught roe: no profile, and no app image.
forget_runs() {
    "$ROE" run -Xint -cp programs.jar Scale && "$ROE" compile &&
        find "$ROE_HOME/cache" -type f ! -name '*.odex' ! -name '*.jar' ! -name '*.path' ! -name lock -delete
}

# time_beside_hotspot PROGRAM SCALE ROUNDS: prints HotSpot's median and roe's, in microseconds.
time_beside_hotspot() {
    "$TIMER" 0 "$3" /dev/null --run "$JAVA" -cp programs.jar "$1" "$2" \
        --run "$ROE" run "${PROGRAM_GRANTS[@]}" -cp programs.jar "$1" "$2"
}

# time_first_runs PROGRAM SCALE ROUNDS: the same, but each of roe's runs is its first.
time_first_runs() {
    local round column
    for ((round = 0; round < $3; round++)); do
        forget_runs && time_beside_hotspot "$1" "$2" 1 || return
    done >round-times
    for column in 1 2; do cut -d ' ' -f $column round-times | sort -n | sed -n "$((($3 + 1) / 2))p"; done | paste -s
}

time_compiled() {
    forget_runs && "$ROE" run "${PROGRAM_GRANTS[@]}" -cp programs.jar "$1" >/dev/null &&
        "$ROE" compile -cp programs.jar >/dev/null && time_beside_hotspot "$1" 1 "${ROUNDS:-3}"
}

time_first_run() { time_first_runs "$1" 1 "${ROUNDS:-3}"; }
time_long_run() { time_first_runs "$1" 10 "${ROUNDS:-1}"; }

# Prints the time of a first run, and that of the same work under -Xint.
time_speedup() {
    local job=("${PROGRAM_GRANTS[@]}" -cp programs.jar "$1")
    forget_runs && "$TIMER" 0 1 /dev/null --run "$ROE" run "${job[@]}" --run "$ROE" run -Xint "${job[@]}"
}

# tabulate FUNCTION TITLE FIRST_COLUMN SECOND_COLUMN most|least TARGET [WORST]: a line for each program, with the two
# times that the function prints and the second over the first; then the geometric mean, which has the target.
tabulate() {
    local program times status=0
    printf '\n%-24s %14s %14s %7s\n' "$2" "$3" "$4" ratio
    : >table
    for program in $(chosen_programs); do
        times=$("$1" "$program") || { status=1 && echo "$program failed" && continue; }
        echo "$program $times" | tee -a table |
            awk '{ printf "%-24s %11.0f ms %11.0f ms %7.2f\n", $1, $2 / 1000, $3 / 1000, $3 / $2 }'
    done
    awk -v bound="$5" -v target="$6" -v limit="${7-}" "$VERDICT"'
        { sum += log($3 / $2); if ($3 / $2 > worst) { worst = $3 / $2; name = $1 } }
        END {
            if (!NR) exit 1
            mean = exp(sum / NR)
            printf "%-54s %7.2f%s\n", "geometric mean of " NR, mean,
                verdict("at " bound " " target, bound == "most" ? mean <= target : mean >= target)
            if (limit) printf "%-54s %7.2f%s\n", "worst: " name, worst, verdict("at most " limit, worst <= limit)
        }' table && return $status
}

# hot_app_memory OPTION...: the private dirty memory of a first run, 3 seconds after it fell asleep.
hot_app_memory() {
    forget_runs
    start_sleepers 1 "$ROE" run "$@" -cp hot.jar HotSleeper 120
    sleep 2
    kibibytes Private_Dirty "/proc/$("$ROE" ps --json | jq '.[0].pid')/smaps_rollup"
    end_sleepers
}

measure_jit_memory() {
    compile_java hot "$ROOT/tests/memory/fixtures/HotSleeper.java"
    "$JAR" --create --file hot.jar -C hot .
    "$ROE" run -Xint -cp hot.jar HotSleeper 0 >/dev/null || return
    echo "$(hot_app_memory -Xint) $(hot_app_memory)" | awk "$VERDICT"'NF != 2 { exit 1 } {
        printf "\nA hot app, asleep: %d KiB private dirty, %d more than under -Xint%s\n", $2, $2 - $1,
            verdict("at most 200 more", $2 - $1 <= 200)
    }'
}

# measure_compiler PART
measure_compiler() {
    prepare_programs
    case $1 in
    compiled) tabulate time_compiled "After roe compile" HotSpot "roe run" most 1.0 2 ;;
    first-run) tabulate time_first_run "First run" HotSpot "roe run" most 1.5 ;;
    long-run) tabulate time_long_run "First run, 10 x the work" HotSpot "roe run" most 1.3 ;;
    speedup) tabulate time_speedup "First run against -Xint" "roe run" "roe run -Xint" least 10 ;;
    jit-memory) measure_jit_memory ;;
    esac
}
