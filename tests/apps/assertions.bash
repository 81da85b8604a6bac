# For any test that installs apps.

# make_jar JAR FOLDER [MANIFEST_LINE...]
make_jar() {
    mkdir -p "$2/META-INF"
    printf '%s\n' "Manifest-Version: 1.0" "${@:3}" >"$2/META-INF/MANIFEST.MF"
    (cd "$2" && zip -qr - .) >"$1"
    rm -r "$2/META-INF"
}

succeeds() {
    run "$ROE" "$@"
    assert_status 0
}

# refused MESSAGE ARGUMENT...
refused() {
    run "$ROE" "${@:2}"
    assert_status 125
    assert_stderr_contains "$1"
}

# prints LINES ARGUMENT...: `roe run` prints those, given here with commas between them.
prints() {
    succeeds run "${@:2}"
    assert_stdout "${1//,/$'\n'}"
}
