# What the tests of installed apps share: $WORK/one.jar and two.jar, which differ in their resource `version`.
source "$(dirname "$0")/../lib.sh"
APPS=$ROE_HOME/apps

compile_java classes "$HERE/fixtures/Tool.java"

# make_jar JAR FOLDER [MANIFEST_LINE...]
make_jar() {
    mkdir -p "$2/META-INF"
    printf '%s\n' "Manifest-Version: 1.0" "${@:3}" >"$2/META-INF/MANIFEST.MF"
    (cd "$2" && zip -qr - .) >"$1"
    rm -r "$2/META-INF"
}

for version in one two; do
    echo $version >classes/version
    make_jar $version.jar classes "Main-Class: Tool"
done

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

pid_of() {
    "$ROE" ps --json | jq -e --arg name "$1" '.[] | select(.name == $name) | .pid'
}

is_running() {
    pid_of "$1" >/dev/null
}

code_count() {
    local folders=("$APPS/$1"/code-*)
    echo ${#folders[@]}
}
