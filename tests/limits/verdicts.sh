#!/bin/bash
# The verdicts that no limit gives, the report file, and the options themselves.
source "$(dirname "$0")/common.bash"

test_an_app_that_ends_well() {
    hog ok 0 -- say=hello spin=30
    assert_stdout hello
    assert_stderr ""
    assert_report '.cpu_ms > 0 and .wall_ms >= 30 and .peak_memory_bytes > 0 and (.enforced | index("landlock"))'
    hog ok 0 --allow-all -- say=hello
    assert_report '.enforced == []'
}

test_an_exit_status_imitates_nothing() {
    local code
    for code in 1 124 125 137; do hog exit $code -- exit=$code; done
    hog exit 137 -- native-exit=137
    hog exit 1 -- 'complain=Exception in thread "main" java.lang.OutOfMemoryError' exit=1
    hog ok 0 -- 'complain=roe: the app passed --cpu-limit 1s'
}

test_an_uncaught_exception() {
    hog exception 1 -- throw=oops
    assert_stderr_contains "IllegalStateException: oops"
    hog exception 1 -- threads=2 throw=oops
}

test_a_signal() {
    hog signal 138 -- die=10
    assert_report '.signal == 10'
    start_sleeper
    kill -KILL "$(<output)"
    await_launcher
    assert_verdict signal 137
}

start_sleeper() {
    rm -f output
    env --default-signal "$ROE" run --report "$REPORT" "${HOG[@]}" pid sleep=20000 >output &
    launcher=$!
    eventually test -s output
}

test_a_caller_cancels() {
    start_sleeper
    kill -TERM $launcher
    await_launcher
    assert_status 143
    assert_verdict cancelled 143
}

test_roe_fails() {
    hog error 125 --allow-read $'absent "\\ \n é' --
    assert_report '.message | contains("absent \"\\ \n é")'
    hog error 125 --allow-read $'latin-\xe9' --
    hog error 125 --no-such-option --
}

test_the_zygote_dies() {
    own_home
    start_sleeper
    kill -KILL "$(zygote_pids)"
    await_launcher
    assert_verdict error 125
}

test_a_missing_main_class_is_not_roes_failure() {
    run "$ROE" run --report "$REPORT" -cp "$CLASSES" $'No"Such\\\xe9'
    assert_status 1
    assert_report '.exit_code == 1 and .verdict != "error"'
}

test_the_report_is_opened_first() {
    run "$ROE" run --report absent/report "${HOG[@]}" say=ran
    assert_status 125
    assert_stdout ""
    assert_stderr_contains "absent/report"
    (umask 077 && "$ROE" run --report="a report" "${HOG[@]}")
    assert_equal 600 "$(stat -c %a "a report")"
    run "$ROE" run --report /dev/full "${HOG[@]}"
    assert_status 125
}

test_the_report_may_be_a_stream() {
    "$ROE" run --report /dev/stdout "${HOG[@]}" say=first >both
    assert_equal first "$(head -n 1 both)"
    assert_equal ok "$(tail -n +2 both | jq -r .verdict)"
    assert_equal exit "$("$ROE" run --report /dev/fd/7 "${HOG[@]}" exit=3 7>&1 | jq -r .verdict)"
}

test_an_apps_own_arguments_are_not_options() {
    echo "--report from-file --time-limit 20s" >options
    run "$ROE" run @options "${HOG[@]}" say=--report
    assert_stdout --report
    assert_equal ok "$(jq -r .verdict from-file)"
}

# `roe` writes an ordinary file by itself, and leaves one behind a link to roe-command.
test_the_report_is_the_same_whoever_writes_it() {
    local words path
    ln -s . link
    for words in "exit=3" "spin=5000"; do
        for path in direct.json link/linked.json; do
            run "$ROE" run -Xss1m --cpu-limit=200ms --allow-env NONE --report $path "${HOG[@]}" $words
            sed -E 's/(_ms": )[0-9]+\.[0-9]{1,3},/\1TIME,/g; s/("peak_[a-z_]+": )[0-9]+/\1COUNT/g' $path >$path.shape
        done
        assert_same_files direct.json.shape linked.json.shape
    done
    run "$ROE" run --report=direct.json --allow-read '"é\' "${HOG[@]}"
    assert_status 125
    assert_equal "$(<"$STDERR")" "roe: $(jq --raw-output .message direct.json)"
}

test_an_app_cannot_forge_or_redirect_its_report() {
    local script
    mkdir elsewhere && echo precious >elsewhere/report
    REPORT=granted/results/report
    for script in 'yes {} | head -n 999 >report' 'rm report; echo {} >report' 'ln -sf ../../elsewhere/report report' \
        'rm report; mkdir -p report/inner' 'chmod 0 report .' 'cd ..; mv results old; ln -s ../elsewhere results'; do
        chmod -Rf u+rwx granted && rm -r granted
        mkdir -p granted/results
        hog exit 3 --allow-write granted --allow-exec -- "shell=cd granted/results; $script" exit=3
        assert_stderr ""
        assert_equal precious "$(<elsewhere/report)" "$script"
    done
}

test_a_link_that_an_earlier_app_left_is_not_followed() {
    mkdir granted && echo precious >victim
    hog ok 0 --allow-write granted -- in=granted "link=$PWD/victim"
    ln -s granted/file0 mine
    local path
    for path in granted/file0 mine; do
        run "$ROE" run --allow-write granted --report $path "${HOG[@]}"
        assert_status 125
        assert_stderr_contains "is a link"
    done
    assert_equal precious "$(<victim)"
}

test_limits_are_written_with_units() {
    hog ok 0 --cpu-limit=1.5m --time-limit 1h --memory-limit 1.5G --output-limit 4096 --disk-limit 0 --thread-limit 1 --
    local option
    for option in --cpu-limit={5,0s,-1s,s,1.2.3s,nans,} --time-limit=99999999999999999999h --memory-limit={64,1x} \
        --thread-limit={0,1.5,2k} --output-limit=lots; do
        run "$ROE" run "$option" "${HOG[@]}"
        assert_status 125
        assert_stderr_contains "${option%%=*} "
    done
}

# Root may measure more than others may. The pipe is root's here, so the relay cannot open it afresh.
test_limits_hold_for_an_ordinary_user() {
    ((EUID == 0)) || return 0
    copy_installation "$PWD/copy"
    printf '#!/bin/bash\nexec %s %q "$@"\n' "${AS_NOBODY[*]}" "$ROE" >as-nobody
    chmod +x as-nobody && chmod 711 "$SCRATCH" && chown -R 65534:65534 .
    ROE=$PWD/as-nobody REPORT=$PWD/report
    own_home
    hog cpu-limit 124 --cpu-limit 20ms -- spin=20000
    hog memory-limit 124 --memory-limit 32m -- unsafe=100
    hog thread-limit 124 --thread-limit 4 -- native-threads=100
    hog disk-limit 124 --disk-limit 1m -- unlinked=3
    hog disk-limit 124 --disk-limit 1m -- subfolder=closed close-folder file=3
    assert_equal 204800 "$("$ROE" run --output-limit 200k "${HOG[@]}" print=500 | (sleep 0.2 && wc -c))"
}

test_a_batch_has_verdicts_too() {
    jq --null-input --compact-output --arg classes "$CLASSES" '["-cp", $classes, "Hog"] as $hog |
        {run: (["--cpu-limit", "20ms"] + $hog + ["spin=20000"])}, {run: ($hog + ["throw"])},
        {run: (["--report", "report"] + $hog)}' >jobs
    run "$ROE" batch -j1 jobs
    assert_equal "cpu-limit exception error" "$(jq -r .verdict "$STDOUT" | xargs)"
}

run_tests "$@"
