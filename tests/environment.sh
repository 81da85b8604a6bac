# What every test script and runner starts from: the programs' paths, a fixed locale and time zone, and a scratch
# folder with a ROE_HOME of its own. At exit the zygote of that home is stopped and the folder removed.

set -uo pipefail
shopt -s nullglob

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
ROE_BIN=$(realpath --canonicalize-missing "${ROE_BIN:-$ROOT/build/bin}")
ROE=$ROE_BIN/roe
ROEVM=$ROE_BIN/roevm
JDK=${JDK:-/usr/lib/jvm/java-17-openjdk-amd64}
JAR=$JDK/bin/jar
JAVA=$JDK/bin/java
# The oracle. Like roe, it must give hot code's exceptions their messages and traces.
HOTSPOT=("$JAVA" -XX:-OmitStackTraceInFastThrow)
JOBS=${JOBS:-$(nproc)}
# Compiled fixtures and HotSpot's results, each named by the hash of what it came from.
TEST_CACHE=$ROOT/build/test-cache

unset CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS ROE_SOCKET LANGUAGE "${!LC_@}" MAKEFLAGS
export LANG=C.UTF-8 TZ=UTC JAVA_HOME=$JDK

SCRATCH=$(mktemp --directory --tmpdir roe-test.XXXXXX)
export ROE_HOME=$SCRATCH/home

clean_up() {
    [[ -d $ROE_HOME && -x $ROE ]] && timeout 10 "$ROE" zygote stop &>/dev/null
    chmod -R u+rwX "$SCRATCH"
    rm -rf "$SCRATCH"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

# javac ARGUMENT...: the JDK's compiler, set for a short run.
javac() {
    "$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -proc:none -nowarn "$@"
}

# content_hash FILE...: a short name for the JDK and these files' contents.
content_hash() {
    cat "$JDK/release" "$@" | sha256sum | cut -c1-24
}

# in_parallel FUNCTION ITEM...: calls the function on each item, JOBS at a time.
in_parallel() {
    local function=$1 item running=0
    shift
    for item in "$@"; do
        if ((++running > JOBS)); then wait -n; fi
        "$function" "$item" &
    done
    wait
}

# finish PASSED FAILED: prints the line that every runner ends with, and succeeds if tests ran and none failed.
finish() {
    echo "$1 passed, $2 failed"
    (($1 > 0 && $2 == 0))
}
