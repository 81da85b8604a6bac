#!/bin/bash
# An app reads, writes and sets up its terminal as it would under `java`.
source "$(dirname "$0")/common.bash"
build_dialogue

test_console_exists_only_on_a_terminal() {
    like_java dash <<'END'
    enter talk console; talk console </dev/null; talk console >/dev/null
    see console true
    see console false
    see console false
END
}

test_lines_are_edited_and_echoed_once_and_control_d_ends_the_input() {
    like_java dash <<'END'
    enter talk say=go line line line say=more line
    see <go>^M^J
    enter café
    see café^M^Jline [café]^M^J
    type ax^?b^M^D
    see line [ab]^M^Jline [null]^M^J<more>
    enter again
    see line [again]
    never ^M^M
END
}

test_a_password_is_not_echoed() {
    like_java dash <<'END'
    enter talk password line
    see secret:
    enter hunter2
    see length 7
    enter plain
    see plain^M^Jline [plain]
    never hunter
END
}

test_much_output_arrives_whole_before_the_prompt() {
    like_java dash <<'END'
    enter talk count=20000
    see number 1^M^Jnumber 2^M^J
    see number 19999^M^Jnumber 20000^M^Jready>
    never ^M^M
END
}

test_an_app_that_only_asks_what_is_available_gets_input() {
    like_java dash <<'END'
    enter talk say=go available line
    see <go>
    enter polled
    see line [polled]
END
}

test_a_program_that_polls_gets_input() {
    like_java dash <<'END'
    enter talk say=go 'sh=bash -c "read -t 50 word; echo got-\$word"'
    see <go>
    enter polled
    see got-polled
END
}

test_what_is_typed_ahead_is_left_for_the_shell() {
    like_java dash <<'END'
    enter talk say=go line 'sh=sleep 0.2' say=over
    see <go>
    enter mine
    see line [mine]
    enter echo $((6 * 7))
    see <over>
    see 42^M
END
}

test_dev_tty_is_the_terminal_when_input_is_not() {
    GRANTS=()
    like_java dash <<'END'
    enter echo piped | talk tty line
    see answer:
    enter yes
    see tty [yes]
    see line [piped]
END
}

test_raw_mode_passes_single_keys() {
    like_java dash <<'END'
    enter talk 'sh=stty raw -echo </dev/tty' say=go key key 'sh=stty sane' say=sane line password
    see <go>^J
    modes -
    type q
    see key 113^J
    type ^C
    see key 3
    see <sane>
    modes ce
    enter cooked
    see line [cooked]
    see secret:
    modes c
    enter abc
    see length 3
    never stty:
END
}

test_resizing_gives_a_signal_and_the_new_size() {
    like_java dash <<'END'
    enter talk 'sh=stty size' signal=WINCH 'sh=stty size'
    see 24 200
    see awaiting WINCH
    resize 31 97
    see 31 97
END
}

test_a_pager_after_the_app_has_the_keys() {
    like_java bash <<'END'
    enter talk count=100 file=go | less; echo status $?
    see number 23
    type f
    see number 46
    enter !touch go
    see done
    type ^Mq
    see status 0
END
}

test_a_program_before_the_app_has_the_keys() {
    like_java dash <<'END'
    enter cat | talk say=go line line
    see <go>
    enter through
    see line [through]
    type ^D
    see line [null]
END
}

test_the_launch_that_starts_the_zygote_has_a_terminal_too() {
    "$ROE" zygote stop
    roe_alone dash <<'END'
    enter talk tty
    see answer:
    enter yes
    see tty [yes]
    enter exit
    end
END
}
run_tests "$@"
