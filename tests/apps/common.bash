# What the tests of installed apps share: $WORK/one.jar and two.jar, which differ in their resource `version`.
source "$(dirname "$0")/../lib.sh"
source "$HERE/assertions.bash"
APPS=$ROE_HOME/apps

compile_java classes "$HERE/fixtures/Tool.java"

for version in one two; do
    echo $version >classes/version
    make_jar $version.jar classes "Main-Class: Tool"
done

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
