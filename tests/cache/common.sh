# What the cache's scripts share. It is not executable, since it is no test.
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

STORE=$ROE_HOME/cache/odex

# Probe NAME...: runs or describes each class. It lies in a folder, which the cache does not see.
PROBE=$WORK/probe
compile_java "$PROBE" "$HERE/fixtures/Probe.java"

# pack JAR FOLDER [MANIFEST [ZIP_OPTION...]]: the manifest is a printf format, and goes in byte for byte.
pack() {
    local staging=$(mktemp -d -p "$SCRATCH") jar=$(realpath --canonicalize-missing "$1")
    mkdir -p "$staging/META-INF" "${jar%/*}"
    cp -r "$2/." "$staging"
    printf "${3:-}" >"$staging/META-INF/MANIFEST.MF"
    rm -f "$jar"
    (cd "$staging" && zip --quiet --recurse-paths "${@:4}" "$jar" .) || fail "cannot pack $1"
}

# java_classes FOLDER SOURCE...: compiles the sources together. Each is the text of one public class.
java_classes() {
    local sources=$(mktemp -d -p "$SCRATCH") source
    for source in "${@:2}"; do
        [[ $source =~ public\ (class|interface)\ ([[:alnum:]]+) ]] && echo "$source" >"$sources/${BASH_REMATCH[2]}.java"
    done
    compile_java "$1" "$sources"/*.java
}

# make_editions: folders edition1 to edition3 of $WORK, whose library.Library says which it is.
make_editions() {
    local edition
    for edition in 1 2 3; do
        java_classes "$WORK/edition$edition" \
            "package library; public class Library { public String toString() { return \"edition $edition\"; } }"
    done
}

# assert_prints TEXT ARGUMENT...: roe agrees with HotSpot and prints the text. It does so with no odex, if the class path
# is new, and then as it fills the cache, and from the cache.
assert_prints() {
    rm -f "$STORE"/*.like
    run "$ROE" run "${GRANTS[@]}" "${@:2}"
    cp "$STDOUT" "$SCRATCH/first-stdout"
    assert_like_hotspot "${@:2}"
    assert_same_files "$SCRATCH/first-stdout" "$STDOUT"
    assert_status 0
    assert_stdout_contains "$1"
}

# count_files SUFFIX: how many of the store's files end with it.
count_files() {
    local files=("$STORE"/*"$1")
    echo ${#files[@]}
}
