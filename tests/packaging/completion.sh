#!/bin/bash
# Completion: the words that roe offers, and that bash, zsh and fish take them.
source "$(dirname "$0")/../lib.sh"

SCRIPTS=$ROOT/packaging/completion
export PATH=$ROE_BIN:$PATH HOME=$SCRATCH
unset "${!XDG_@}"

# offers EXPECTED WORD...: the kind of path, and then the words.
offers() {
    run "$ROE" --complete "${@:2}"
    assert_stderr ""
    assert_equal "$1" "$(cut -f1 "$STDOUT" | xargs)"
}

test_commands_options_and_values() {
    offers "nothing dex doctor dump" roe d
    offers "nothing heapdump help" roe help he
    offers "nothing start stop status" roe zygote st
    offers "nothing --allow-env --allow-exec" roe run --allow-e
    offers "nothing --allow-read" roe install --allow-r
    offers "nothing" roevm --allow-r
    offers "nothing --gc-stress" roe run --gc
    offers "nothing -Xms -Xmx" roevm -Xm
    offers "nothing speed-profile speed" roe compile --filter sp
    offers "nothing --filter=verify" roe compile --filter=v
    offers "nothing no-pool no-sandbox" roe bench --ways no
    offers "nothing all" roe bench --ways a
    offers "nothing --ways=zygote,java" roe bench --ways=zygote,j
    offers "nothing java,no-pool+interpreted" roe bench --ways java,no-pool+i
    offers "files" roe run --allow-read ""
    offers "nothing" roe run --cpu-limit ""
    offers "folders" ./roe-zygote --cache ""
    offers "files restart" roe-init re
    offers "files" roe heapdump 1 ""
    offers "nothing --pool --preloaded-classes" roe zygote start --p
    offers "files" roe preloaded-classes first.json ""
    offers "nothing --timing" roe run --timi
    offers "nothing" roe nope ""
}

test_words_after_the_app_are_not_roes() {
    offers "files" roe run --cpu-limit 1s app.jar --allow
    offers "nothing --allow-net" roe run -cp classes --allow-n
    offers "nothing --no-locals" roe dex classes --no-l
}

test_installed_and_running_apps() {
    export ROE_HOME=$PWD/home
    trap '"$ROE" zygote stop' EXIT
    offers "nothing" roe kill ""
    assert_not "$ROE" zygote status # completing starts none
    java_class classes Wait <<<'class Wait { public static void main(String[] a) throws Exception { Thread.sleep(60000); } }'
    assert "$ROE" install --name waiter -cp classes Wait
    offers "files waiter" roe run w
    offers "nothing waiter" roe uninstall ""
    "$ROE" run waiter &
    eventually eval '"$ROE" ps | grep -q waiter'
    local pid=$("$ROE" ps --json | jq '.[0].pid')
    offers "nothing $pid waiter" roe kill ""
    offers "nothing $pid" roe meminfo ""
}

# completes_in SHELL_COMMAND SETUP: types each line and a tab at a real prompt. Ctrl-A then turns the line into an echo.
completes_in() {
    touch "my app.jar"
    run zsh -f -c '
        zmodload zsh/zpty
        zpty shell "TERM=dumb $1"
        zpty -w shell "$2; echo rea\"\"dy"
        zpty -r shell seen "*ready*"
        for line in "${@:3}"; do
            zpty -w shell "$line"$'\''\t'\''"!"$'\''\001'\''"echo >>lines "
        done
        zpty -w shell "echo do\"\"ne"
        zpty -r shell seen "*done*"' zsh "$1" "$2" \
        "roe unin" "roe run -Xmx" "roe run -verbose:g" "roe compile --filter=v" "roe run my" "roe run --report=my"
    assert_equal "roe uninstall !
roe run -Xmx!
roe run -verbose:gc !
roe compile --filter=verify !
roe run my app.jar !
roe run --report=my app.jar !" "$(<lines)"
}

test_bash() {
    completes_in "bash --norc +H" "source ${SCRIPTS@Q}/roe.bash"
}

test_zsh() {
    mkdir functions && cp "$SCRIPTS/roe.zsh" functions/_roe
    completes_in "zsh -f +K" 'bindkey -e; fpath+=(functions); autoload compinit; compinit -uD'
}

test_fish() {
    touch "my app.jar"
    HOME=$PWD run fish --no-config -c 'source $argv[1]; for line in $argv[2..]; complete -C $line | cut -f1; end' \
        "$SCRIPTS/roe.fish" "roe unin" "roevm -verbose:g" "roe compile --filter=v" "roe run ~/my" "roe run --report=my"
    assert_stdout $'uninstall\n-verbose:gc\n--filter=verify\n~/my app.jar\n--report=my app.jar'
}

run_tests "$@"
