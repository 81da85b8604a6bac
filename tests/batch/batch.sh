#!/bin/bash
# roe batch runs a job a line, and prints a report a line.
source "$(dirname "$0")/common.bash"

test_each_job_has_a_report_and_its_own_files() {
    echo input >"entrée 1"
    echo "older and longer" >"007"
    {
        job a 'stdin: "entrée 1", stdout: "007"' cat
        job b 'stdout: "out", stderr: "err"' both
        job c 'stdout: "merged", stderr: "./merged"' both
        job d '' exit 3
        job e '' echo '{"id": "forged"}'
    } >jobs
    run "$ROE" batch -j3 jobs
    assert_status 0
    assert_stderr ""
    assert_reports "a:ok:0 b:ok:0 c:ok:0 d:exit:3 e:ok:0" '"\(.id):\(.verdict):\(.exit_code)"'
    assert_reports "true true true true true" '.wall_ms > 0 and .peak_memory_bytes > 0 and (.enforced | length > 0)'
    assert_equal "input|out more|err|out err more" "$(<007)|$(xargs <out)|$(<err)|$(xargs <merged)"
}

test_jobs_can_share_the_batchs_own_streams() {
    for number in {1..20}; do job "$number" 'stdout: "/dev/stderr"' echo "$number"; done >jobs
    run "$ROE" batch -j4 jobs
    assert_equal "$(seq 20)" "$(sort -n "$STDERR")"
}

test_a_job_has_its_own_directory_and_environment() {
    mkdir "sub é" && echo "$JOB_JAR directory" >"sub é/words"
    {
        echo '{"cwd": "sub é", "run": ["@words"], "stdout": "where"}'
        job set 'env: {GIVEN: "a b=c"}, stdout: "given"' variable GIVEN
        job hidden 'stdout: "hidden"' variable GIVEN
        job removed 'env: {TZ: null}, stdout: "removed"' variable TZ
    } >jobs
    GIVEN=inherited run "$ROE" batch -j1 jobs
    assert_status 0
    assert_equal "$PWD/sub é|a b=c|null|null" "$(<"sub é/where")|$(<given)|$(<hidden)|$(<removed)"
}

test_ids_come_back_as_they_were_given() {
    local ids='"007" "1e3" 9007199254740991 "a\"\n\\é😀" null'
    jq -c --arg jar "$JOB_JAR" '{id: ., run: [$jar, "echo"]}' <<<"$ids" >jobs
    run "$ROE" batch jobs
    assert_reports "$ids" '.id | tojson'
}

test_a_bad_line_is_named_and_the_rest_run() {
    echo precious >kept
    {
        echo '{"id": "cut", "run": ['
        echo
        echo '["not", "an", "object"]'
        job typo 'sdtin: "x"' echo
        job missing 'stdin: "absent", stdout: "kept"' cat
        echo '{"id": "option", "run": ["--nope", "app.jar"], "stdout": "kept"}'
        echo '{"id": "number", "run": ["app.jar", 1]}'
        job same 'stdin: "kept", stdout: "kept"' cat
        job self 'stdout: "jobs"' echo
        printf '{"id": "\xff"}\n'
        head -c 17000000 /dev/zero | tr '\0' x && echo
        echo '{"id": "grant", "run": ["--allow-read", "absent", "app.jar"]}'
        job good '' echo
    } >jobs
    run "$ROE" batch -j1 jobs
    assert_status 125
    assert_reports "1 3 4 5 6 7 8 9 10 11 12 13" .line
    assert_reports "null null typo missing option number same self null null grant ok" \
        'if .verdict == "error" and .message then .id else .verdict end'
    local words
    for words in "1: not JSON" "3: a job is an object" '4: unknown member "sdtin"' "5: stdin: absent: No such file" \
        "6: unknown option --nope" '7: word 2 of "run"' "8: stdout: kept is the job's input" \
        "9: stdout: jobs is the file of jobs" "10: not JSON" "11: the line is longer than 16 MiB" "12: "; do
        assert_stderr_contains "roe: jobs, line $words"
    done
    assert_equal precious "$(<kept)"
}

test_a_jobs_output_does_not_replace_its_code() {
    cp "$JOB_JAR" app.jar
    run "$ROE" batch <<<'{"run": ["app.jar", "echo"], "stderr": "./app.jar"}'
    assert_stderr_contains "cannot write the stderr to ./app.jar"
    assert cmp "$JOB_JAR" app.jar
}

test_a_file_as_windows_saves_it_reads_as_a_clean_one() {
    printf '\xef\xbb\xbf%s\r\n\r\n  \t\r\n\xef\xbb\xbf %s' "$(job a '' echo)" "$(job b '' echo)" >jobs
    run "$ROE" batch - <jobs
    assert_status 0
    assert_reports "a:1:ok b:4:ok" '"\(.id):\(.line):\(.verdict)"'
    run "$ROE" batch </dev/null
    assert_status 0
    assert_stdout ""
}

test_a_report_comes_before_the_input_ends() {
    { job first '' echo && eventually test -s reports && job second '' echo; } | "$ROE" batch >reports
    assert_equal "first second" "$(jq -r .id reports | xargs)"
}

test_no_more_than_j_jobs_run_at_once() {
    for number in 1 2 3; do job $number "stdout: \"$number\"" wait; done >jobs
    "$ROE" batch --jobs=2 jobs >reports &
    eventually test -s 1 -a -s 2
    assert test ! -e 3
    kill -KILL "$(<1)"
    eventually test -s 3
    kill -KILL $!
    eventually has_ended "$(head -n 1 2)"
    eventually has_ended "$(head -n 1 3)"
}

test_links_that_an_app_could_make_are_not_followed() {
    mkdir open && echo secret >secret
    planter() { job plant '' link "open/$1" "$2" | jq -c '.run = ["--allow-write", "open"] + .run'; }
    {
        planter file ../secret && planter folder .. && planter dangling ../created
        job file 'stdout: "open/file"' echo
        job folder 'stderr: "open/folder/secret"' echo
        job dangling 'stdout: "open/dangling"' echo
        job input 'stdin: "open/file"' cat
        job directory 'cwd: "open/folder", stdout: "secret"' echo
    } >jobs
    run "$ROE" batch -j1 jobs
    assert_reports "ok ok ok error error error error error"
    assert_equal 5 "$(grep -c 'is a link in a folder that an app could write' "$STDERR")"
    run "$ROE" batch < <(job later 'stdout: "open/file"' echo)
    assert_reports error
    assert_equal secret "$(<secret)"
    assert test ! -e created
}

test_other_links_are_followed() {
    mkdir results && echo input >real && ln -s real link
    ln -s "$PWD/results" "$SCRATCH/beside-roes-home"
    run "$ROE" batch < <(job a "stdin: \"link\", stdout: \"$SCRATCH/beside-roes-home/out\"" cat)
    assert_reports ok
    assert_equal input "$(<results/out)"
}

test_a_pipe_in_place_of_an_output_stalls_nothing() {
    mkfifo pipe
    run "$ROE" batch < <(job a 'stdout: "pipe"' echo && job b '' echo)
    assert_reports "error ok"
}

test_control_c_cancels_what_is_running() {
    for number in 1 2 3; do job $number "stdout: \"$number\"" wait; done >jobs
    env --default-signal "$ROE" batch -j2 jobs >"$STDOUT" &
    eventually test -s 1 -a -s 2
    kill -INT $!
    wait $!
    assert_equal 130 $?
    assert_reports "cancelled cancelled"
    assert has_ended "$(<1)"
    assert test ! -e 3
}

test_progress_is_shown_on_a_terminal() {
    { job a '' echo && job b '' exit 1; } >jobs
    SHELL=$BASH run script --quiet --return --command "${ROE@Q} batch jobs >reports" /dev/null
    assert_status 0
    assert_stdout_contains " running; "
    assert_stdout_contains "roe: 2 done, 1 of them ok"
    assert_equal 2 "$(jq -s length reports)"
}

test_wrong_use_and_lost_reports_are_named() {
    refused "-j takes a number" batch -j0
    refused "unknown option --nope" batch --nope
    refused "absent: No such file" batch absent
    refused "cannot read .: Is a directory" batch .
    job a '' echo | "$ROE" batch >/dev/full 2>errors
    assert_equal 125 $?
    assert grep -q "cannot write the reports: No space left" errors
}
run_tests "$@"
