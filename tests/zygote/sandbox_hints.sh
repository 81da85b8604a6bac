#!/bin/bash
# What a person at a terminal is told when an app is denied something.
source "$(dirname "$0")/common.bash"
USES=(-cp "$CLASSES" Uses)

# hints EXPECTED ARGUMENT...: roe's own lines, when `roe run` has a terminal.
hints() {
    local command=("$ROE" run "${@:2}")
    SHELL=$BASH run script --quiet --return --command "${command[*]@Q}" /dev/null
    assert_status 0
    assert_equal "$1" "$(tr -d '\r' <"$STDOUT" | sed -n 's/^roe: the app was denied //p')"
}

test_each_denial_names_its_option() {
    mkdir data
    echo text >data/in.txt
    hints "reading data/in.txt; --allow-read data/in.txt would allow it" "${PROBE[@]}" read data/in.txt
    hints "reading data; --allow-read data would allow it" "${PROBE[@]}" list data
    hints "writing data/in.txt; --allow-write data/in.txt would allow it" "${PROBE[@]}" write data/in.txt
    hints "writing data/in.txt; --allow-write data/in.txt would allow it" "${PROBE[@]}" chmod data/in.txt
    hints "creating data/new; --allow-write data would allow it" "${PROBE[@]}" write data/new
    hints "creating new; --allow-write . would allow it" "${PROBE[@]}" write new
    hints "removing data/in.txt; --allow-write data would allow it" "${PROBE[@]}" delete data/in.txt
    hints "creating new; --allow-write . would allow it" --allow-write data "${PROBE[@]}" move data/in.txt new
    hints "the network; --allow-net would allow it" "${PROBE[@]}" tcp
    hints "the network; --allow-net would allow it" "${PROBE[@]}" native tcp
    hints "the network; --allow-net would allow it" --output-limit 1m "${PROBE[@]}" tcp
    hints "starting a program; --allow-exec would allow it" "${PROBE[@]}" exec true
    hints "creating $SCRATCH/new; no grant reaches roe's own folders, so only --allow-all would allow it" \
        "${PROBE[@]}" write "$SCRATCH/new"
}

test_paths_that_differ_in_each_process() {
    hints "reading /proc/self/io; --allow-read /proc would allow it" "${PROBE[@]}" read /proc/self/io
    hints "" --allow-read /proc --allow-write /dev/stdout "${PROBE[@]}" read /proc/self/io
    echo text >file
    local path
    for path in /proc/self/io /dev/fd/4; do
        run "$ROE" run --allow-read $path "${PROBE[@]}" read $path 4<file
        assert_status 125
        assert grep -q "^roe: $path cannot be granted" "$STDERR"
    done
}

test_a_variable_is_named_only_if_the_caller_has_it() {
    export FIRST=1 SECOND=2
    hints $'the variable FIRST; --allow-env FIRST would allow it\nthe variable SECOND; --allow-env SECOND would allow it' \
        "${USES[@]}" variables FIRST SECOND
    hints "" --allow-env FIRST "${USES[@]}" variables FIRST NOBODY_HAS_THIS
    assert_stdout_contains "1 null"
}

test_nothing_is_said_where_no_option_would_help() {
    echo text >closed
    chmod 0 closed
    hints "" "${USES[@]}" read-all missing closed
    hints "" --allow-net "${PROBE[@]}" native unix
}

test_the_jdk_probes_in_silence() {
    hints "" "${USES[@]}" platform
    hints "" -Dline.separator=$'\n\n' "${USES[@]}" platform # boots again, in the sandbox
    cp "$CLASSES"/Uses*.class "$HERE/fixtures/Uses.java" .
    hints "" Uses.class platform
    hints "" Uses.java platform
    hints "" --allow-net "${USES[@]}" network
    hints "" --allow-exec "${USES[@]}" programs
}

test_nothing_is_said_without_a_terminal() {
    echo text >file
    run "$ROE" run "${USES[@]}" read-all file
    assert_stderr ""
    run "$ROE" run --output-limit 1m "${USES[@]}" read-all file
    assert_stderr ""
}

test_hints_are_few() {
    touch file{10..40}
    hints "reading file10; --allow-read file10 would allow it" "${USES[@]}" read-all file10 file10
    hints "$(for i in {10..19}; do echo "reading file$i; --allow-read file$i would allow it"; done)
more, which is not shown" "${USES[@]}" read-all file*
}

test_an_option_can_be_pasted_whatever_the_name() {
    local name option
    for name in 'two words' "it's" '$(exit 3);*' $'a\e[2J\nb\\\'' $'\u202eright' '~' -x @x café; do
        echo text >"./$name"
        SHELL=$BASH NAME=$name run script -qec "${ROE@Q} run ${USES[*]@Q} read-all \"\$NAME\"" /dev/null
        option=$(tr -d '\r' <"$STDOUT" | sed 's/.*; \(--allow-read .*\) would allow it$/\1/')
        [[ $name == café ]] || assert_not env LC_ALL=C grep -q '[^ -~]' <(tr -d '\r' <"$STDOUT")
        eval "probe text $option -- read \"\$name\""
    done
    assert_equal "--allow-read café" "$option"
}
run_tests "$@"
