# Ways to give a test a zygote or an installation of its own, and to find roe's processes. Source it after lib.sh.

# refused WORDS ARGUMENT...: roe fails with its own status and a message that holds the words.
refused() {
    run "$ROE" "${@:2}"
    assert_status 125
    assert_stderr_contains "roe: "
    assert_stderr_contains "$1"
}

zygote_pids() { "$ROE" zygote status | sed -n 's/^zygote: pid \([0-9]*\).*/\1/p'; }
template_pids() { "$ROE" zygote status | sed -n 's/^template: pid \([0-9]*\).*/\1/p'; }
zygote_socket() { "$ROE" zygote status | sed -n 's/^socket: //p'; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }

# Gives this test a home, and so zygotes, of its own.
own_home() {
    export ROE_HOME=${1:-$PWD/home}
    trap '"$ROE" zygote stop' EXIT
}

# Copies the installation to a folder, and makes $ROE the copy's.
copy_installation() {
    mkdir -p "$1/lib"
    cp -a "$ROE_BIN" "$1/bin" && cp -a "$ROE_BIN/../lib/roe" "$1/lib/roe" || fail "cannot copy the installation"
    ROE=$1/bin/roe
}

await_launcher() {
    status=0
    wait "$launcher" || status=$?
}

AS_NOBODY=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# The supervisor keeps these for each of at most 8 apps that it primes children for: its files, and its child's.
DESCRIPTORS_OF_A_REGULAR=6
primed_count() { "$ROE" zygote status | awk '/^primed children:/ { count = $3 } END { print count + 0 }'; }
