#!/bin/bash
# What a template does to make its forks cheap, and that none of it reaches an app.
source "$(dirname "$0")/common.bash"

# launch_many [OPTION...]: back to back, and enough for the template to settle its pages.
launch_many() {
    local line=$(jq -nc '{run: $ARGS.positional}' --args -- "$@" "${PROBE[@]}" exit 0)
    yes "$line" | head -n 40 >jobs
    run "$ROE" batch -j2 jobs
    assert_equal 40 "$(grep -c '"verdict": "ok"' "$STDOUT")"
}

# How much of the boot image's writable parts the template has mapped, in KiB.
image_kib() { awk '/^[0-9a-f]+-/ { counts = /rw-p.*\.image$/ } counts && /^Rss/ { sum += $2 } END { print sum }' "/proc/$1/smaps"; }

test_it_keeps_only_the_pages_that_launches_use() {
    local options before
    for options in "" --allow-all; do
        own_home "home$options"
        run "$ROE" run $options "${PROBE[@]}" exit 0
        before=$(image_kib "$(template_pids)")
        launch_many $options
        assert test $((2 * $(image_kib "$(template_pids)"))) -lt "$before"
        run "$ROE" zygote stop
    done
}

holds_only_its_streams_and_channel() { [[ $(ls "/proc/$1/fd" | xargs) == "0 1 2 3" ]]; }

test_neither_an_app_nor_an_idle_template_holds_more_descriptors() {
    own_home
    launch_many
    start_waiting_app
    assert_equal "" "$(readlink "/proc/$app/fd/"* | grep -E '^(/usr|/etc|/sys|/proc|pipe:)')"
    eventually holds_only_its_streams_and_channel "$(template_pids)"
    kill "$launcher"
}
run_tests "$@"
