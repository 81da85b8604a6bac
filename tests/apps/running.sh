#!/bin/bash
# `roe ps` and `roe kill`, and the names that the system's `ps` shows.
source "$(dirname "$0")/common.bash"

shows_as() {
    [[ $(ps -o comm= -p "$1") == "$2" && $(ps -o args= -p "$1") == "$3" ]]
}

test_a_listing_starts_no_zygote() {
    ROE_HOME=$PWD/home
    succeeds ps --json
    assert_stdout "[]"
    assert_not test -e home
}

test_apps_show_under_their_own_names() {
    java_class packaged Sleeper <<<'package org.example.deep; public class Sleeper {
        public static void main(String[] a) throws Exception { Thread.sleep(30000); } }'
    succeeds install --name an-app-with-a-long-name "$WORK/one.jar"
    "$ROE" run an-app-with-a-long-name await never &
    "$ROE" run "$WORK/two.jar" await never &
    "$ROE" run --allow-all -cp packaged org.example.deep.Sleeper &
    local name
    for name in an-app-with-a-long-name two.jar org.example.deep.Sleeper; do eventually is_running $name; done
    eventually shows_as "$(pid_of an-app-with-a-long-name)" an-app-with-a-l an-app-with-a-long-name
    eventually shows_as "$(pid_of two.jar)" two.jar two.jar
    eventually shows_as "$(pid_of org.example.deep.Sleeper)" Sleeper org.example.deep.Sleeper
    succeeds ps --json
    assert_equal an-app-with-a-long-name "$(jq -r '.[] | select(.installed) | .name' "$STDOUT")"
    succeeds kill an-app-with-a-long-name two.jar org.example.deep.Sleeper
    wait
}

running_count_is() {
    [[ $("$ROE" ps --json | jq length) == "$1" ]]
}

test_kill_takes_a_pid_or_a_name() {
    succeeds install --name waiter "$WORK/one.jar"
    "$ROE" run --report report.json waiter await never &
    local launcher=$!
    eventually is_running waiter
    local pid=$(pid_of waiter)
    "$ROE" run waiter await never &
    nice "$ROE" run waiter await never & # under a second zygote
    eventually running_count_is 3
    succeeds kill "$pid"
    wait $launcher
    assert_equal "137 cancelled" "$? $(jq -r .verdict report.json)"
    assert running_count_is 2
    succeeds kill waiter
    wait
    assert running_count_is 0
}

test_kill_touches_only_apps() {
    succeeds zygote start
    sleep 30 &
    run "$ROE" kill $! nothing
    assert_status 1
    assert_stderr_contains "has the pid $!"
    assert_stderr_contains "has the name nothing"
    assert kill $!
}

test_an_app_of_an_outdated_zygote_is_still_found() {
    succeeds install --name lingering "$WORK/one.jar"
    "$ROE" run lingering await never &
    eventually is_running lingering
    rm -r "$ROE_HOME/cache"
    prints new lingering say new
    succeeds kill lingering
    wait
}

test_names_stay_text() {
    local name=$'a "b"\e[2J\n.jar'
    cp "$WORK/one.jar" "$name"
    "$ROE" run "$name" await never &
    eventually is_running "$name"
    succeeds ps
    assert_equal 2 "$(wc -l <"$STDOUT")"
    assert_not grep -q $'\e' "$STDOUT"
    succeeds kill "$name"
    wait
}

run_tests "$@"
