#!/bin/bash
# --help and the manual pages, and that they stay in step with what the programs accept.
source "$(dirname "$0")/../lib.sh"

HELP=$ROE_BIN/../lib/roe/help
# The options that only roe's own processes give each other.
INTERNAL_OPTIONS=(--complete --finish-report --start-zygote --remove --role --socket-folder --store --stored-list)

# for_each_page FUNCTION: calls it with the page's path, less its ending, and the words that run its command.
for_each_page() {
    local page name
    for page in "$ROOT"/help/roe-*.txt; do
        name=$(basename "$page" .txt)
        "$1" "$HELP/$name" "$ROE" "${name#roe-}"
    done
    for page in "$ROOT"/help/programs/*.txt; do
        name=$(basename "$page" .txt)
        "$1" "$HELP/programs/$name" "$ROE_BIN/$name"
    done
}

documented_options() {
    awk -F '\t' '$1 == "option" || $1 == "prefix" { sub(/=$/, "", $2); print $2 }' "$@" | sort -u
}

prints_its_page() {
    run "${@:2}" --help
    assert_status 0
    assert_same_files "$1.txt" "$STDOUT"
    assert grep -qx Usage: "$STDOUT"
    assert grep -qE "^  (.* \| )?$(basename "$2")${3:+ $3}( |$)" <(sed -n '/^Examples:$/,$p' "$STDOUT")
    assert_equal "" "$(grep -E '.{81}' "$STDOUT")" "lines that are too long"
    (($# == 3)) || return 0
    run "$ROE" help "$3"
    assert_same_files "$1.txt" "$STDOUT"
    assert grep -q "^  $3 " "$HELP/programs/roe.txt"
}

test_every_command_has_help_with_an_example() {
    export ROE_HOME=$PWD/home
    for_each_page prints_its_page
    assert test ! -e "$ROE_HOME" # asking starts nothing
}

test_every_command_that_is_dispatched_has_a_page() {
    local command commands=$(grep -hoP 'text_equals\(command, "\K[a-z][-a-z]*|\{"\K[a-z][-a-z]*(?=", (\w+_command|"roe-))' \
        "$ROOT"/launcher/command_main.c "$ROOT"/installer/apps_main.c)
    assert grep -qx heapdump <<<"$commands"
    for command in $commands; do assert test -f "$ROOT/help/roe-$command.txt"; done
}

test_help_is_found_late_unless_the_word_is_an_apps() {
    run "$ROE" zygote start --help
    assert_same_files "$HELP/roe-zygote.txt" "$STDOUT"
    run "$ROE" dex --stats -h
    assert_same_files "$HELP/roe-dex.txt" "$STDOUT"
    java_class classes Echo <<<'class Echo { public static void main(String[] words) { System.out.println(words[0]); } }'
    run "$ROEVM" -cp classes Echo --help
    assert_stdout --help
    run "$ROE" run --report report.json -cp classes Echo --help
    assert_stdout --help
    run "$ROE" run --nice-name --help -cp classes Echo -h
    assert_stdout -h
    echo -cp classes Echo >app
    run "$ROE" run @app --help
    assert_stdout --help
    run "$ROEVM" @app --help
    assert_stdout --help
    run env ROE_HOME="$PWD/home" "$ROE_BIN/roe-init" setprop a.b --help
    assert_stderr_contains "cannot reach"
}

# shows_help PAGE WORD...
shows_help() {
    run "${@:2}"
    assert_status 0
    assert_stderr ""
    assert_same_files "$HELP/$1.txt" "$STDOUT"
}

test_help_may_follow_other_options() {
    local command word
    assert "$ROE" zygote start # so that `roe` could launch by itself
    for word in --help -help -h; do
        for command in run install bench compile; do
            shows_help roe-$command "$ROE" $command $word
            shows_help roe-$command "$ROE" $command -Xmx1g --allow-read . -cp classes $word Main
        done
        shows_help programs/roevm "$ROEVM" -Xmx1g -cp classes $word
    done
    echo -ea --help >options
    shows_help roe-run "$ROE" run @options
    shows_help programs/roevm "$ROEVM" @options
    shows_help roe-bench "$ROE" bench --json --help
    shows_help roe-batch "$ROE" batch -j 2 --help
    shows_help programs/roe-init "$ROE_BIN/roe-init" --check --help
    shows_help programs/roe-init "$ROE_BIN/roe-init" start --help
    shows_help programs/roe-zygote "$ROE_BIN/roe-zygote" --pool 1 --help
    echo earlier >report.json
    shows_help roe-run "$ROE" run --report report.json --help
    assert_equal earlier "$(<report.json)"
}

test_wrong_use_points_to_the_help() {
    run "$ROE"
    assert_status 125
    assert_same_files "$HELP/programs/roe.txt" "$STDERR"
    run "$ROE" help nope
    assert_status 125
    assert_stderr_contains "unknown command nope"
    run "$ROE" kill
    assert_stderr 'roe: usage: roe kill PID|NAME... (`roe kill --help` says more)'
    run sh -c '"$0" --help >/dev/full' "$ROE"
    assert_status 125
}

# A command stops at the first word that it does not know. So it has taken an option, and as many values as the page
# says, if it gets as far as the wrong word after it. Some name no word, and show their usage for any: those get none.
takes_its_options() {
    local kind word value meaning sample command=("${@:2}")
    case ${1##*/}:$# in
    roe:2) return ;;
    roe-zygote:3) command+=(start) ;;
    esac
    while IFS=$'\t' read -r kind word value meaning; do
        [[ $kind == option || $kind == prefix ]] || continue
        case $word:$value in
        -m:* | --module:*) continue ;; # all that follows is the app's
        --compile-only=:*) sample=1-2 ;;
        *:TIME) sample=1s ;;
        *:SIZE | -Xm?:* | -Xss:*) sample=8m ;;
        *:*,*,*) sample=7,64,64 ;;
        *:*=*) sample=a=b ;;
        *:*.*) sample=a.b ;;
        *:[a-z]*) sample=${value%%|*} ;;
        *:FILE) sample=empty ;;
        *) sample=1 ;;
        esac
        local words=("$word" "$sample")
        [[ $value == - ]] && words=("$word")
        [[ $kind == prefix ]] && words=("$word$sample")
        run "${command[@]}" "${words[@]}" --nope
        [[ $word == *-version && $status == 0 ]] && continue
        grep -qF -e "$word" "$STDERR" && ! grep -q "usage: " "$STDERR" && fail "$word is in $1.txt, but is refused"
        grep -qF -e --nope "$STDERR" && continue
        [[ $1 == */roe-uninstall ]] && words+=(missing)
        run "${command[@]}" "${words[@]}"
        grep -q "usage: " "$STDERR" && fail "$word is in $1.txt, but is refused"
    done <"$1.words"
    return 0
}

test_each_documented_option_is_accepted() {
    touch empty
    for_each_page takes_its_options </dev/null
}

test_each_accepted_option_is_documented() {
    cd "$ROOT" || fail "no sources"
    local sources=(launcher/*.[ch] installer/*.c init/init_main.c zygote/options.c vm/base/{vm_option,java_options}.c
        vm/tools/{dex,lists}/*.c vm/tools/roe-preloaded-classes.c bench/options.c)
    local accepted=$({
        grep -hoP '"\K--[a-z][-a-z]*(?==?")' "${sources[@]}"
        grep -hoP '\{"\K[-a-z]+(?=", (no|required|optional)_argument)' "${sources[@]}" | grep -vx 'cp\|classpath' | sed 's/^/--/'
    } | sort -u)
    assert grep -qx -e --allow-net -e --no-locals <<<"$accepted"
    local known=$({ documented_options "$HELP"/{,programs/}*.words && printf '%s\n' "${INTERNAL_OPTIONS[@]}"; } | sort -u)
    assert_equal "" "$(comm -23 <(echo "$accepted") <(echo "$known"))" "options with no row in help/"
}

test_manual_pages_render_cleanly_with_every_option() {
    local page manual option
    for page in "$HELP"/roe-*.txt "$HELP"/programs/*.txt; do
        manual=$ROE_BIN/../share/man/man1/$(basename "$page" .txt).1
        [[ $page == */programs/roe-* ]] && manual=$ROE_BIN/../share/man/man8/$(basename "$page" .txt).8
        run groff -man -ww -Tutf8 -P-cbou -rLL=200n "$manual"
        assert_status 0
        assert_stderr ""
        assert_equal "" "$(comm -23 <(grep -oE -e '--[a-z][-a-z]*' "$page" | sort -u) \
            <(grep -oE -e '--[a-z][-a-z]*' "$STDOUT" | sort -u))" "missing from $manual"
    done
}

run_tests "$@"
