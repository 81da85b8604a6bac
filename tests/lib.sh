# For script tests. A script sources this, defines functions named test_*, and ends with `run_tests "$@"`:
#
#     source "$(dirname "$0")/../lib.sh"
#     compile_java classes "$HERE/fixtures/Hello.java"
#
#     test_hello_greets() {
#         run "$ROE" run -cp "$WORK/classes" Hello
#         assert_status 0
#         assert_stdout "Hello, world"
#     }
#     run_tests "$@"
#
# The script starts in $WORK, an empty folder. Each test runs in a subshell, in an empty folder of its own below
# that, and ends at its first failed assertion. environment.sh has $ROE, $ROEVM, $ROE_BIN, $ROE_HOME and $JAVA.

HERE=$(cd "$(dirname "$0")" && pwd)
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
WORK=$SCRATCH/work
mkdir "$WORK" && cd "$WORK" || exit

# Files with the output of the last `run`.
STDOUT=$SCRATCH/stdout
STDERR=$SCRATCH/stderr

# run COMMAND...: runs it for at most TIMEOUT seconds (60), filling $status, $STDOUT and $STDERR.
run() {
    last_command=${*@Q}
    status=0
    timeout --kill-after=2 "${TIMEOUT:-60}" "$@" >"$STDOUT" 2>"$STDERR" || status=$?
}

# under_both CHECK ARGUMENT...: runs `roevm` and `roe run`, and evaluates the check after each.
under_both() {
    run "$ROEVM" "${@:2}"
    eval "$1"
    run "$ROE" run "${@:2}"
    eval "$1"
}

# fail MESSAGE: ends the test, showing the last `run`.
fail() {
    echo "$*"
    if [[ -v last_command ]]; then
        echo "after (status $status): $last_command"
        head -n 20 "$STDOUT" | sed 's/^/  stdout| /'
        head -n 20 "$STDERR" | sed 's/^/  stderr| /'
    fi
    exit 1
} >&2

assert() { "$@" || fail "not true: $*"; }
assert_not() { ! "$@" || fail "should be false: $*"; }
assert_equal() { [[ $1 == "$2" ]] || fail "expected '$1', got '$2'${3:+ ($3)}"; }
assert_status() { assert_equal "$1" "$status" "exit status"; }
assert_stdout() { assert_equal "$1" "$(<"$STDOUT")" "standard output"; }
assert_stderr() { assert_equal "$1" "$(<"$STDERR")" "standard error"; }
assert_stdout_contains() { grep -qF -- "$1" "$STDOUT" || fail "standard output lacks '$1'"; }
assert_stderr_contains() { grep -qF -- "$1" "$STDERR" || fail "standard error lacks '$1'"; }
assert_same_files() { diff -r "$1" "$2" >"$SCRATCH/difference" || fail "$(head -n 20 "$SCRATCH/difference")"; }

# eventually COMMAND...: waits up to 10 seconds for the command to succeed.
eventually() {
    local attempt
    for attempt in {1..200}; do
        "$@" && return
        sleep 0.05
    done
    fail "never became true: $*"
}

# compile_java FOLDER JAVAC_ARGUMENT...: compiles into the folder. The same input is compiled only once.
compile_java() {
    local folder=$1 argument inputs=()
    shift
    for argument in "$@"; do [[ -f $argument ]] && inputs+=("$argument"); done
    local cached=$TEST_CACHE/fixtures/$(content_hash "${inputs[@]}" <(echo "${@##*/}"))
    if [[ ! -d $cached ]]; then
        mkdir -p "$cached.$BASHPID"
        javac -d "$cached.$BASHPID" "$@" || fail "javac failed on $*"
        mv -T "$cached.$BASHPID" "$cached" 2>/dev/null || rm -r "$cached.$BASHPID"
    fi
    mkdir -p "$folder" && cp -r "$cached/." "$folder"
}

# java_class FOLDER NAME [JAVAC_ARGUMENT...] <SOURCE: compiles the class on standard input into the folder.
java_class() {
    local source=$SCRATCH/$2.java
    cat >"$source"
    compile_java "$1" "${@:3}" "$source"
}

# assert_like_hotspot ARGUMENT...: `roevm` and `roe run` give the standard output and status that `java` does.
# INPUT names a file for standard input, and the array GRANTS holds options for `roe run` alone.
GRANTS=()
assert_like_hotspot() {
    run "${HOTSPOT[@]}" "$@" <"${INPUT:-/dev/null}"
    local expected_status=$status
    cp "$STDOUT" "$SCRATCH/hotspot-stdout"
    run "$ROEVM" "$@" <"${INPUT:-/dev/null}"
    assert_status "$expected_status"
    assert_same_files "$SCRATCH/hotspot-stdout" "$STDOUT"
    run "$ROE" run "${GRANTS[@]}" "$@" <"${INPUT:-/dev/null}"
    assert_status "$expected_status"
    assert_same_files "$SCRATCH/hotspot-stdout" "$STDOUT"
}

# run_tests [WORD...]: runs the test_* functions, or those whose names hold one of the words.
run_tests() {
    local name passed=0 failed=0 words=$(IFS='|' && echo "$*")
    for name in $(compgen -A function test_); do
        [[ -z $words || $name =~ $words ]] || continue
        if (mkdir "$WORK/$name" && cd "$WORK/$name" && "$name") </dev/null >"$SCRATCH/log" 2>&1; then
            ((++passed))
        else
            ((++failed))
            echo "FAIL ${0##*/} ${name#test_}"
            sed 's/^/    /' "$SCRATCH/log"
        fi
    done
    finish $passed $failed
}
