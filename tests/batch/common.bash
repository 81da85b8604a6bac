# What the tests of many launches share: Job.java as job.jar, and ways to write jobs and read reports.

source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
source "$ROOT/tests/zygote/processes.bash"
source "$ROOT/tests/batch/fixtures/build.bash"
build_job_jar

# job ID MEMBERS WORD...: prints a line that runs Job with the words. MEMBERS is more JSON, or empty.
job() {
    jq -nc --arg id "$1" --arg jar "$JOB_JAR" "{id: \$id, run: [\$jar, \$ARGS.positional[]], $2}" --args "${@:3}"
}

# assert_reports EXPECTED [FILTER]: the last run's reports, in the order of their lines, with a space between them.
assert_reports() {
    assert_equal "$1" "$(jq -rs "sort_by(.line) | map(${2:-.verdict} | tostring) | join(\" \")" "$STDOUT")" reports
}
