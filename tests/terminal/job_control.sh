#!/bin/bash
# A launcher and its app are one job of the shell, as a `java` is.
source "$(dirname "$0")/common.bash"
build_dialogue

test_control_c_runs_hooks_and_control_backslash_dumps_threads() {
    like_java bash <<'END'
    enter talk hook say=go line
    see <go>
    type ^\
    see "main"
    see at Talk.main(
    type ^C
    see hook ran
    see ready>
    enter echo status $?
    see status 130
END
}

test_control_c_reaches_the_apps_programs() {
    GRANTS=(--allow-all)
    like_java dash <<'END'
    enter talk 'sh=echo $$ >pid; echo started-$?; exec sleep 50' file=never
    see started-0
    type ^C
    see ready>
END
    eventually has_ended "$(<pid)"
}

test_control_z_stops_the_app_and_its_programs_until_fg() {
    like_java bash <<'END'
    enter talk pid=pid 'sh=echo $$ >>pid; echo started-$((1 + 1)); read word; echo got-$word' line
    see started-2
    type ^Z
    see Stopped
    stopped pid
    enter fg
    see fg
    see talk
    enter one
    see got-one
    enter two
    see line [two]
END
}

test_control_z_stops_an_app_whose_streams_are_files() {
    like_java bash <<'END'
    enter (until test -s pid; do sleep 0.01; done; echo started-$?) & talk pid=pid file=go </dev/null &>/dev/null
    see started-0
    type ^Z
    see Stopped
    enter until grep -q '(stopped)' /proc/$(<pid)/status; do :; done; touch go; fg %talk; echo status $?
    see status 0
END
}

test_in_the_background_an_app_runs_on_and_is_stopped_when_it_reads() {
    like_java bash <<'END'
    enter talk say=go file=go say=running line
    see <go>
    type ^Z
    see Stopped
    enter bg; touch go
    see <running>
    see Stopped
    enter jobs -l
    see (tty input)
    enter fg
    see fg
    see talk
    enter mine
    see line [mine]
END
}

test_in_the_background_an_app_is_stopped_when_it_sets_modes() {
    like_java dash <<'END'
    enter talk password & until jobs >state; grep 'Stopped' state; do sleep 0.01; done
    see (tty output)
    modes ce
    enter fg
    modes c
    enter abc
    see length 3
END
}

test_an_app_started_in_the_background_reads_lines_after_fg() {
    like_java bash <<'END'
    enter talk say=go file=go say=now line &
    see <go>
    enter (until [[ $(cut -d' ' -f8 /proc/$$/stat) == $! ]]; do sleep 0.01; done; touch go) & fg %talk
    see <now>
    enter mine
    see line [mine]
END
}

test_native_code_in_the_background_takes_no_keys() {
    gcc -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" "$HERE/fixtures/steal.c" -o steal.so
    roe_alone bash <<'END'
    enter talk steal=$PWD/steal.so say=over
    see listening
    type ^Z
    see Stopped
    enter bg; echo reading-$?; sleep 0.3; read word; echo got-$word
    see reading-0
    enter private
    see got-private
    never stole
    enter fg
    see fg
    see talk
    enter x
    see stole 120
    type ^C
    see ready>
END
}

test_only_a_grant_that_names_terminals_reaches_the_callers() {
    for case in /:2 /dev:2 /dev/pts:0; do
        GRANTS=(--allow-exec --allow-read "${case%:*}")
        roe_alone dash <<END
        enter talk "sh=true <\$(tty); echo opened-\\\$?"
        see opened-${case#*:}
END
    done
}

test_modes_are_put_back_at_the_end_and_while_stopped() {
    roe_alone dash <<'END'
    enter talk 'sh=stty -icanon -echo' say=go key
    see <go>
    modes -
    type ^Z
    see ready>
    modes ce
    enter fg
    modes -
    type q
    see key 113
    see ready>
    modes ce
END
}

test_killing_the_job_ends_the_app_and_its_programs_and_puts_modes_back() {
    for grants in "${GRANTS[*]}" --allow-all; do
        GRANTS=($grants)
        roe_alone dash <<'END'
        enter talk pid=pid 'sh=trap "" HUP; echo $$ >>pid; stty raw -echo; exec sleep 50' & job=$!; (until stty -a </dev/tty | grep -q -- -icanon; do sleep 0.01; done; kill -9 -$job) & fg %1; echo status $?
        see status 137
        modes ce
END
        for pid in $(<pid); do eventually has_ended "$pid"; done
    done
}

test_a_program_left_running_by_an_unconfined_app_survives() {
    GRANTS=(--allow-all)
    like_java dash <<'END'
    enter talk 'sh=(n=0; until test -e go || test $((n += 1)) = 900; do sleep 0.02; done; touch pid) >/dev/null 2>&1 &'
    see ready>
    enter sleep 0.1; touch go; until test -e pid; do sleep 0.01; done; echo status $?
    see status 0
END
}
run_tests "$@"
