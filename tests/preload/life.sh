#!/bin/bash
# When an app's own zygote starts and ends.
source "$(dirname "$0")/common.bash"

test_it_starts_on_demand_and_is_listed() {
    succeeds install --name shown --preload "$WARM"
    assert_equal "" "$(zygotes_of shown)"
    local zygote=$("$ROE" run shown zygote)
    assert_equal "$zygote" "$(zygotes_of shown)"
    prints "$zygote" shown zygote
    succeeds zygote status
    assert_stdout_contains "app zygote: shown, pid $zygote"
    assert_stdout_contains " 0 running"
    succeeds meminfo "$zygote"
    assert_stdout_contains "shown (zygote)"
}

test_it_holds_no_channel_and_is_replaced_when_it_dies() {
    succeeds install --name mortal --preload "$WARM"
    local zygote=$("$ROE" run mortal zygote)
    assert_equal /dev/null "$(readlink "/proc/$zygote"/fd/[0-3] | grep -v memfd:roe-working-set | sort -u)"
    "$ROE" run mortal folder "await=$PWD/signal" temporary >output &
    eventually test -s output
    kill -KILL "$zygote"
    succeeds run mortal state zygote
    assert_not grep -qx "$zygote" "$STDOUT"
    touch signal
    wait
    assert_equal true "$(tail -n 1 output)" "its running child went on"
    succeeds kill mortal
    prints "preloaded 01" mortal state
}

test_it_ends_with_an_upgrade_or_an_uninstall() {
    succeeds install --name changing --preload "$WARM"
    local zygote=$("$ROE" run changing zygote)
    succeeds install --name changing --preload -Dversion=two "$WARM"
    eventually is_gone "$zygote"
    prints two changing property=version
    zygote=$(zygotes_of changing)
    succeeds uninstall changing
    eventually is_gone "$zygote"
}

test_a_grant_that_is_replaced_still_holds() {
    mkdir granted
    succeeds install --name writer --preload --allow-write granted "$WARM"
    prints wrote writer write=granted/file
    mv granted former && mkdir granted
    prints wrote,refused writer write=granted/file write=former/file
}

test_a_warm_up_that_fails_later_fails_the_launch() {
    succeeds install --name fickle --warm-up Unfit.failsOnceTold "$UNFIT"
    touch "$ROE_HOME/apps/fickle/data/told"
    refused "cannot preload fickle: the warm-up Unfit.failsOnceTold threw" run fickle
    rm "$ROE_HOME/apps/fickle/data/told"
    prints false fickle
}

has_zygotes() {
    [[ $(zygotes_of "$1" | wc -l) == "$2" ]]
}

test_only_so_many_are_kept() {
    succeeds install --name many --preload "$WARM"
    local hours
    for hours in {1..10}; do TZ=GMT+$hours prints "preloaded 01" many state; done
    eventually has_zygotes many 8
}

is_dead() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

test_it_ends_when_idle_and_with_its_supervisor() {
    export ROE_HOME=$PWD/home ROE_SOCKET=$PWD/sockets/own
    "$ROE_BIN/roe-zygote" --socket "$ROE_SOCKET" --idle-seconds 1 &
    local supervisor=$!
    eventually test -S "$ROE_SOCKET"
    "$ROE" run "$WARM" folder await=/never >other & # keeps the supervisor busy
    eventually test -s other
    succeeds install --preload "$WARM"
    eventually is_gone "$("$ROE" run warm zygote)"
    local zygote=$("$ROE" run warm zygote) child
    local children=$(pgrep -s "$zygote")
    kill -KILL $supervisor
    for child in $children; do eventually is_dead "$child"; done
    wait
}

run_tests "$@"
