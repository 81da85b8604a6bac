#!/bin/bash
# What a launch from an app's own zygote has of it, and what it does not.
source "$(dirname "$0")/common.bash"

mkdir shared && echo granted >shared/file && echo private >private
succeeds install --warm-up Warm.warmUp --allow-env SHOWN --allow-read shared -Dgiven=installed "$WARM"

test_each_launch_starts_from_the_same_state() {
    prints "preloaded 11" warm state
    prints "preloaded 11,installed" warm state property=given
    assert_stderr ""
}

test_randomness_is_fresh() {
    local round
    for round in 1 2 3; do "$ROE" run warm random; done >draws
    assert_equal 45 "$(sort -u draws | wc -l)"
}

test_a_launch_has_its_callers_surroundings() {
    mkdir inner
    LC_ALL=C.UTF-8 TZ=Asia/Tokyo SHOWN=one HIDDEN=x prints "$PWD/f $PWD/f en Asia/Tokyo one null,true" warm place temporary
    cd inner
    LC_ALL=C.UTF-8 TZ=Asia/Tokyo SHOWN=two prints "$PWD/f $PWD/f en Asia/Tokyo two null" warm place
    LC_ALL=C TZ=Europe/Oslo prints "$PWD/f $PWD/f en_US Europe/Oslo null null" warm place
    prints typed warm input <<<typed
    local before=$(date +%s%3N)
    assert test "$("$ROE" run warm uptime)" -ge "$before"
}

test_it_can_open_its_streams_and_its_own_entry_in_proc() {
    echo line >input
    prints line,Name:,refused warm read=/dev/stdin read=/proc/self/status read=/proc/self/environ <input
    "$ROE" run warm write=/dev/stderr 2>errors
    assert_equal written "$(<errors)"
}

test_the_jdks_daemons_and_pools_work() {
    prints 49995000,true,1 warm pool cleaner channel
}

test_launches_at_once_read_the_jar_apart() {
    local launch
    for launch in 1 2 3 4; do "$ROE" run warm resource >$launch & done
    wait
    assert_equal "$("$ROE" run "$WARM" resource)" "$(sort -u 1 2 3 4)"
}

test_it_has_the_installed_grants_and_no_others() {
    prints granted,refused,refused,refused,refused warm "read=$WORK/shared/file" "read=$WORK/private" \
        "write=$WORK/shared/new" socket program
    succeeds install --name starter --preload --allow-exec --allow-net "$WARM"
    prints "preloaded 01,0,true" starter state program socket
}

test_a_launch_reaches_neither_another_nor_the_zygote() {
    "$ROE" run warm folder "await=$WORK/shared/signal" >first &
    eventually test -s first
    local folder=$(<first) zygote=$("$ROE" run warm zygote)
    eventually test -e "$folder/secret"
    prints refused,refused,refused warm "read=$folder/secret" "write=$folder/../other" "read=/proc/$zygote/maps"
    touch "$WORK/shared/signal"
    wait
    assert_not test -e "$folder/secret"
    eventually test ! -e "$folder"
}

test_a_variable_that_is_not_granted_reaches_no_apps_memory() {
    export SECRET=kept
    prints true --allow-env SECRET "${NATIVE[@]}" "$UNFIT" search
    prints false "${NATIVE[@]}" "$UNFIT" search
    succeeds install --preload "${NATIVE[@]}" "$UNFIT"
    prints false unfit search
}

test_limits_and_reports_are_as_usual() {
    prints "preloaded 11" --time-limit 1m --nice-name other --report report.json warm state
    assert_equal ok "$(jq -r .verdict report.json)"
    run "$ROE" run --time-limit 200ms warm await=/never
    assert_status 124
    run "$ROE" run --memory-limit 32m --report report.json warm hoard
    assert_equal "124 memory-limit" "$status $(jq -r .verdict report.json)"
}

test_any_other_option_makes_an_ordinary_launch() {
    prints "own 01,private" --allow-read "$WORK/private" warm state "read=$WORK/private"
    prints "own 01,caller" -Dgiven=caller warm state property=given
}

test_compiled_code_has_kept_nothing_of_the_zygotes() {
    succeeds install --name eager --jit-eager --warm-up Warm.repeat "$WARM"
    prints "$PWD/f $PWD/f $("$ROE" run "$WARM" place | cut -d ' ' -f 3-),true" eager place temporary
}

test_a_large_heap_is_shared_and_collected() {
    succeeds install --name large --check-heap --warm-up Warm.grow "$WARM"
    prints 308244480,308244480 large collect collect
    prints 308244480 large collect
    succeeds meminfo --json "$(zygotes_of large)"
    assert jq -e '.apps[0] | .zygote and .spaces.allocation.pss_bytes < 4e6' "$STDOUT"
    assert grep -q deleted "/proc/$(zygotes_of large)/maps"
}

run_tests "$@"
