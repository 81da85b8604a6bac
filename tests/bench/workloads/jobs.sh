# The launch workloads, for the tests and the benchmark. Source it after tests/lib.sh.
#
#   short/NAME.java   a short program, which gets a jar of its own, may read its folder, and reads NAME.stdin if that exists
#   tools/NAME.job    a tool: shell that sets what choose_job does
#
# Every file in those two folders is copied to where the jobs run.

WORKLOADS=$ROOT/tests/bench/workloads
names_of() { for file; do [[ ! -f $file ]] || basename "${file%.*}"; done; }
SHORT_JOBS=(report $(names_of "$WORKLOADS"/short/*.java))
TOOL_JOBS=($(names_of "$WORKLOADS"/tools/*.job))
JOB_NAMES=(hello "${SHORT_JOBS[@]}" "${TOOL_JOBS[@]}")

# prepare_jobs: puts what the jobs need in the current folder.
prepare_jobs() {
    cp -r "$WORKLOADS"/{Report.java,sales.txt,tools/*} . && mkdir out
    [[ ! -d $WORKLOADS/short ]] || cp -r "$WORKLOADS"/short/* .
    compile_java "$SCRATCH/app" "$WORKLOADS/Hello.java" "$WORKLOADS/Report.java"
    "$JAR" --create --file app.jar -C "$SCRATCH/app" .
}

prepare_short_program() {
    compile_java "$SCRATCH/short/$1" "$WORKLOADS/short/$1.java"
    "$JAR" --create --file "$1.jar" -C "$SCRATCH/short/$1" .
}

# choose_job NAME: sets ARGUMENTS, which are -cp PATH MAIN WORD..., INPUT, and the GRANTS that `roe run` needs. A tool may
# also name classes in tests/bench/warm_ups: a WARM_UP with a method `run`, and a NAIL for nailgun to run in place of MAIN.
choose_job() {
    INPUT=/dev/null GRANTS=(--allow-read . --allow-write out) WARM_UP= NAIL=
    if [[ $1 == hello ]]; then
        ARGUMENTS=(-cp app.jar Hello) GRANTS=()
    elif [[ $1 == report ]]; then
        ARGUMENTS=(-cp app.jar Report) GRANTS=() INPUT=sales.txt
    elif [[ -f $WORKLOADS/tools/$1.job ]]; then
        source "$WORKLOADS/tools/$1.job"
    else
        [[ -f $1.jar ]] || prepare_short_program "$1"
        [[ ! -f $1.stdin ]] || INPUT=$1.stdin
        ARGUMENTS=(-cp "$1.jar" "$1") GRANTS=(--allow-read .)
    fi
}
