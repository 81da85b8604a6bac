#!/bin/bash
# --trace and --timing, through each way of launching, and the zygote's --pool.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/tests/zygote/processes.bash"
compile_java classes "$HERE/fixtures/Traced.java"
APP=$WORK/traced.jar
jar --create --file "$APP" --main-class Traced -C classes .
ALL_PHASES='client request cache (pool|fork) sandbox setup main shutdown exit'

# assert_trace PHASES [FILE]: the trace is valid, and its phases match the pattern.
assert_trace() {
    local file=${2:-trace.json} phases
    assert_equal true "$(jq -f "$HERE/fixtures/valid.jq" "$file")" "$file is valid"
    phases=$(jq -r '[.traceEvents[] | select(.cat == "phase").name] | join(" ")' "$file")
    [[ $phases =~ ^$1$ ]] || fail "the phases are: $phases"
}

# arguments_of CATEGORY NAME
arguments_of() { jq -cS --arg cat "$1" --arg name "$2" 'first(.traceEvents[] | select(.cat == $cat and .name == $name)).args' trace.json; }
summary() { jq -r '.otherData | "\(.verdict) \(.exit_code)"' trace.json; }

assert_shows_the_work() {
    assert_equal '{"loader":"app"}' "$(arguments_of class-init 'Traced$Base')"
    assert_equal '{"loader":"app"}' "$(arguments_of class-load 'Traced$OnlyLoaded')"
    assert_equal "" "$(arguments_of class-init 'Traced$OnlyLoaded')"
    assert_equal '{"failed":true,"loader":"app"}' "$(arguments_of class-init 'Traced$Faulty')"
    assert_equal '{}' "$(arguments_of compile Traced.fibonacci)"
    assert test -n "$(arguments_of gc 'full mark compact')"
    assert jq -e '(.traceEvents[] | select(.cat == "class-init" and .name == "Traced$OnOtherThread").tid) as $thread
        | any(.traceEvents[]; .tid == $thread and .args.name == "say \"<hi>\" é😀\n")' trace.json
    assert jq -e '[.traceEvents[] | select(.cat == "phase").args.faults] | all(. != null) and add > 20' trace.json
    assert_equal "ok 0" "$(summary)"
}

test_a_launch_shows_its_phases_and_its_work() {
    run "$ROE" run --trace trace.json -Xshare:off -Xbatch "$APP" classes collect compute
    assert_status 0
    assert_stdout $'caught\n832040'
    assert_stderr ""
    assert_trace "$ALL_PHASES"
    assert_shows_the_work
}

test_so_does_a_cold_one() {
    run "$ROEVM" --trace=trace.json -Xshare:off -Xbatch "$APP" classes collect compute
    assert_status 0
    assert_trace "start boot cache setup main shutdown exit"
    assert_shows_the_work
}

test_a_traced_launch_uses_the_app_image() {
    own_home
    run "$ROE" compile --filter speed "$APP"
    run "$ROE" run "$APP" classes compute
    run "$ROE" compile
    run "$ROE" run --trace trace.json "$APP" classes
    assert_trace "$ALL_PHASES"
    assert_equal '{"from_image":true,"loader":"app"}' "$(arguments_of class-init 'Traced$Base')"
    assert_equal '{"from_image":true,"loader":"app"}' "$(arguments_of class-load 'Traced$OnlyLoaded')"
}

test_timing_goes_to_standard_error() {
    local launcher
    for launcher in "$ROE run" "$ROEVM" "$ROE run --report report.json"; do
        run $launcher --timing "$APP" word exit
        assert_status 3
        assert_stdout word
        assert grep -qE '^roe: main +[0-9]+\.[0-9]{3} +[0-9]+ +#+$' "$STDERR"
        assert_stderr_contains "roe: total"
        assert_not grep -v '^roe: ' "$STDERR"
    done
}

test_the_apps_own_arguments_ask_for_nothing() {
    run "$ROE" run "$APP" --trace trace.json --timing
    assert_stdout $'--trace\ntrace.json\n--timing'
    assert_stderr ""
    assert test ! -e trace.json
}

test_a_limit_leaves_a_trace() {
    run "$ROE" run "$APP"
    run "$ROE" run --trace trace.json --time-limit 1s "$APP" hang
    assert_status 124
    assert_trace 'client request .* main'
    assert_equal "time-limit 124" "$(summary)"
    assert_equal true "$(arguments_of class-init 'Traced$Endless' | jq .unfinished)"
}

# start_hanging COMMAND...: sets $launcher and $app.
start_hanging() {
    rm -f output
    env --default-signal "$@" --trace trace.json "$APP" hang >output &
    launcher=$!
    eventually test -s output
    app=$(<output)
}

is_written() { [[ $(tail -n 1 trace.json) == ']}' ]]; }

test_a_signal_leaves_a_trace() {
    start_hanging "$ROE" run
    kill -TERM "$launcher"
    wait "$launcher"
    assert_trace 'client request .* main exit'
    assert_equal "cancelled 143" "$(summary)"

    start_hanging "$ROE" run
    kill -KILL "$app"
    wait "$launcher"
    assert_trace 'client request .* main'
    assert_equal "signal 137" "$(summary)"

    start_hanging "$ROEVM"
    kill -KILL "$launcher"
    eventually is_written
    assert_trace 'start .* main'

    start_hanging "$ROE" run
    kill -KILL "$launcher"
    eventually is_written
    assert_trace 'client.*'

    start_hanging setsid "$ROE" run
    kill -KILL -- "-$launcher"
    eventually is_written
    assert_trace 'client.*'
}

test_the_app_holds_neither_the_file_nor_the_log() {
    start_hanging "$ROE" run
    local held=$(readlink "/proc/$app/fd/"*)
    kill -TERM "$launcher"
    wait "$launcher"
    [[ $held == */output* && $held != *trace.json* && $held != *roe-trace* ]] || fail "it holds $held"
}

test_a_link_that_the_app_leaves_is_not_followed() {
    mkdir out
    echo kept >victim
    run "$ROE" run --allow-write out --trace out/trace.json "$APP" link
    assert_status 0
    assert_trace "$ALL_PHASES" out/trace.json
    ln -sf ../victim out/trace.json
    run "$ROE" run --allow-write out --trace out/trace.json "$APP"
    assert_status 125
    assert_equal kept "$(<victim)"
}

test_a_file_that_cannot_be_written_is_an_error() {
    local launcher
    for launcher in "$ROE run" "$ROEVM"; do
        run $launcher --trace missing/trace.json "$APP" ran
        assert_status 125
        assert_stdout ""
        assert_stderr "roe: cannot write the trace to missing/trace.json: No such file or directory"
        run $launcher --trace /dev/full "$APP"
        assert_status 125
        assert_stderr "roe: cannot write the trace to /dev/full: No space left on device"
    done
    run "$ROE" install --trace trace.json "$APP"
    assert_stderr_contains '--trace is an option of `roe run`'
}

test_a_wrong_command_line_replaces_the_trace() {
    echo earlier >trace.json
    run "$ROE" run --trace trace.json --nope "$APP"
    assert_status 125
    assert_equal "error 125" "$(summary)"
}

test_an_app_is_not_taken_for_a_file_that_was_left_out() {
    local name command
    assert "$ROE" zygote start
    for name in app.jar app.dex app.apk Main.class Main.java; do
        echo kept >"$name"
        for command in "roe run --trace" "roe run --report" "roevm --trace"; do
            run "$ROE_BIN/"$command "$name" argument
            assert_status 125
            assert_stderr_contains "needs a file to write, and $name is the name of an app"
            assert_equal kept "$(<"$name")"
        done
    done
}

test_an_input_is_not_replaced_under_any_name() {
    local command words
    assert "$ROE" zygote start
    cp "$APP" app && ln -s app link && echo -Xint >options
    for command in "roe run --trace" "roe run --report" "roevm --trace"; do
        for words in "app -jar app" "./app -cp other:link Main" "link -jar app" "options @options $APP"; do
            run "$ROE_BIN/"$command $words
            assert_status 125
            assert_stderr_contains "which the command line names twice"
        done
    done
    for command in --trace --report; do
        run "$ROE" run "$command" app -cp other:app --nope Main
        assert_status 125
    done
    run "$ROE" batch <<<'{"run": ["--trace", "app", "-jar", "app"]}'
    assert_stderr_contains "which the command line names twice"
    run "$ROE" batch <<<'{"run": ["--allow-all", "@options", "-jar", "app"], "stdout": "options"}'
    assert_stderr_contains "which the command line names twice"
    assert cmp "$APP" app
    assert_equal -Xint "$(<options)"
}

test_the_trace_and_the_report_cannot_share_a_file() {
    run "$ROE" run --trace both.json --report ./both.json "$APP"
    assert_status 125
    assert_stderr_contains "cannot write the trace to both.json, which the command line names twice"
    assert_equal error "$(jq -r .verdict both.json)"
}

test_the_file_may_be_a_stream_or_have_any_name() {
    "$ROE" run --trace /dev/fd/7 "$APP" 7>&1 >/dev/null | cat >trace.json
    assert_trace "$ALL_PHASES"
    echo '--trace "é a.json"' >options
    run "$ROE" run @options "$APP"
    assert_trace "$ALL_PHASES" "é a.json"
}

test_a_batch_traces_each_job() {
    mkdir folder
    echo kept >victim
    ln -s victim link.json
    jq -nc --arg app "$APP" '{run: ["--trace", "1.json", $app]}, {run: ["--trace=2.json", $app], cwd: "folder"},
        {run: ["--timing", $app], stderr: "timing"}, {run: ["--trace", "link.json", $app]}' >jobs
    run "$ROE" batch jobs
    assert_equal "ok ok ok error" "$(jq -rs 'sort_by(.line) | map(.verdict) | join(" ")' "$STDOUT")"
    assert_trace "$ALL_PHASES" 1.json
    assert_trace "$ALL_PHASES" folder/2.json
    assert grep -q '^roe: total' timing
    assert_equal kept "$(<victim)"
}

test_libroe_completes_the_trace_of_a_job_that_is_released() {
    gcc -I"$ROOT/build/include" "$HERE/fixtures/releaser.c" "$ROOT/build/lib/libroe.a" -pthread -o releaser
    run ./releaser --trace trace.json "$APP" hang
    assert_status 0
    assert_trace 'client request .* main'
    assert_equal "cancelled 137" "$(summary)"
}

test_an_app_keeps_its_own_zygote() {
    own_home
    run "$ROE" install --preload --name traced "$APP"
    run "$ROE" run --trace trace.json traced classes
    assert_status 0
    assert_trace "$ALL_PHASES"
    assert_equal "" "$(arguments_of class-init Traced)"
    assert test -n "$(arguments_of class-init 'Traced$Base')"
}

takes_a_waiting_child() { "$ROE" run --timing "$APP" 2>&1 | grep -q '^roe: pool'; }

test_with_no_pool_each_request_forks() {
    own_home
    run "$ROE_BIN/roe-zygote" --detach --pool 0
    assert_status 0
    for _ in 1 2 3; do
        run "$ROE" run --trace trace.json "$APP"
        assert_trace 'client request cache fork .*'
    done
    run "$ROE" zygote stop
    run "$ROE_BIN/roe-zygote" --detach --pool 65
    assert_stderr "roe: --pool takes a number from 0 to 64, not 65"
    run "$ROE_BIN/roe-zygote" --detach --pool 2
    eventually takes_a_waiting_child
}
run_tests "$@"
