# The soak, for its test and for the benchmark. Source it after tests/lib.sh.

source "$ROOT/tests/zygote/processes.bash"
source "$ROOT/tests/batch/fixtures/build.bash"

# Only the two templates, their four waiting children each and the primed ones are left, with their temporary folders.
is_settled() {
    local children=($(<"/proc/$zygote/task/$zygote/children")) folders=("$ROE_HOME"/cache/tmp/*/*)
    local primed=$(primed_count)
    [[ $("$ROE" zygote status) == *" 0 running"*"4 waiting"*"4 waiting"* ]] &&
        ((${#children[@]} == 10 + primed && ${#folders[@]} <= 4 + primed))
}

# The processes that work for the zygote's home but are not its children.
strays() { pgrep -f "roe-template.* $ROE_HOME/" | grep -vxFf <(pgrep -P "$zygote"); }

# soak_round COUNT: sets $descriptor_count to the supervisor's, and $memory_kib to its own and its templates'.
soak_round() {
    TIMEOUT=3600 run ./soak "$JOB_JAR" "$1"
    assert_status 0
    : "${zygote:=$(zygote_pids)}"
    assert_equal "$zygote" "$(zygote_pids)"
    eventually is_settled
    assert_equal "" "$(strays)" "stray processes"
    local descriptors=("/proc/$zygote"/fd/*) process
    descriptor_count=${#descriptors[@]} memory_kib=0
    for process in "$zygote" $(template_pids); do
        ((memory_kib += $(awk '/^Anonymous:/ { print $2 }' "/proc/$process/smaps_rollup")))
    done
}

# soak WARM_UP_COUNT COUNT: prints the figures after each, and fails unless they are flat.
soak() {
    local zygote= descriptor_count memory_kib
    ulimit -S -c 0
    [[ -v JOB_JAR ]] || build_job_jar
    build_host "$ROOT/tests/batch/fixtures/soak.c" soak
    soak_round "$1"
    local first_descriptor_count=$descriptor_count first_memory_kib=$memory_kib
    printf 'after %7d launches: %6d KiB, %3d descriptors\n' "$1" "$memory_kib" "$descriptor_count"
    soak_round "$2"
    printf 'after %7d more:     %6d KiB, %3d descriptors; no process or temporary folder is left\n' \
        "$2" "$memory_kib" "$descriptor_count"
    assert test "$descriptor_count" -le $((first_descriptor_count + 8 * DESCRIPTORS_OF_A_REGULAR))
    assert test "$memory_kib" -le $((first_memory_kib + 512)) # how far malloc's high-water mark moves with timing
}
