#!/bin/bash
# Small files that unpack hugely, have very many entries or nest deeply cost little, whichever way they come in.
source "$(dirname "$0")/../lib.sh"

ASM=(--add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED)
compile_java generator "${ASM[@]}" "$HERE/fixtures/Excess.java"
"$JAVA" "${ASM[@]}" -cp generator Excess || exit
compile_java load "$HERE/fixtures/Load.java"
"$ROE" dex --output load.dex load || exit
LOAD=$WORK/load.dex
CAP_MIB=256

# capped COMMAND...: it and its jobs keep within 5 seconds of CPU each and the cap on memory. The VM reserves far more
# address space than it uses, so its peak is read afterwards.
capped() {
    run prlimit --cpu=5 /usr/bin/time --output "$SCRATCH/peak" --format %M "$@"
    ((status <= 125)) || fail "it was killed"
    (($(tail -n 1 "$SCRATCH/peak") <= CAP_MIB * 1024)) || fail "it took $(tail -n 1 "$SCRATCH/peak") KiB"
}

# tool ARGUMENT...
tool() { capped prlimit --as=$((CAP_MIB << 20)) "$ROE" "$@"; }

assert_refused() {
    ((status != 0)) || fail "it should have failed"
    assert_stderr_contains "$1"
}

# launch CHECK ARGUMENT...: evaluates the check after `roevm` and after `roe run`.
launch() {
    capped "$ROEVM" -Xmx48m "${@:2}"
    eval "$1"
    capped "$ROE" run --allow-read "$WORK" --memory-limit ${CAP_MIB}m --cpu-limit 5s -Xmx48m "${@:2}"
    eval "$1"
}

# assert_loading FILE TEXT CLASS...: the cache takes the file, and loading the classes prints the text.
assert_loading() {
    launch "assert_stdout_contains '$2'" -cp "$LOAD:$WORK/$1" Load "${@:3}"
    capped "$ROE" compile -cp "$LOAD:$WORK/$1"
    assert_status 0
}

# assert_tools_refuse FILE CAUSE
assert_tools_refuse() {
    tool dex --output out.jar "$WORK/$1"
    assert_refused "$2"
    tool dump --verify "$WORK/$1"
    assert_refused "$2"
    capped "$ROE" install --name app -cp "$LOAD:$WORK/$1" Load
    assert_refused "$2"
}

test_classes_that_overlap() {
    assert_tools_refuse classes.jar "its code unpacks to more than 8 MiB plus 20 times"
    assert_loading classes.jar "Load loads" Load
    launch 'assert grep -qE "OutOfMemoryError|out of memory" "$STDOUT" "$STDERR"' -cp "$LOAD:$WORK/classes.jar" Load C10000
    assert_tools_refuse hollow.jar "its code unpacks to more than"
    assert_loading hollow.jar ClassFormatError C100000
}

test_resources_that_overlap() {
    assert_tools_refuse resources.jar "it unpacks to more than 1024 MiB plus 20 times"
    assert_loading resources.jar "Load loads" Load
}

test_archives_of_dex() {
    local case file cause
    for case in "large.apk:unpacks to more than" "entries.apk:more than 1000000 entries"; do
        file=${case%%:*} cause=${case#*:}
        assert_tools_refuse "$file" "$cause"
        launch "assert_refused '$cause'" "$WORK/$file"
    done
    launch 'assert_stdout_contains "unpacks to more than"' -cp "$LOAD" Load "$WORK/large.apk"
}

test_chains_of_superclasses() {
    assert_loading superclasses.jar "nest more than 1024 deep" C1023 C1024 C9999
    assert_loading superclasses.jar "C1023 loads" C1023
    assert_loading subclasses.jar "nest more than 1024 deep" C0
    assert_loading cycle.jar ClassCircularityError C0
    tool dex --output out.dex "$WORK/subclasses.jar"
    tool dump --verify out.dex
    assert_refused "nest more than 1024 deep"
    capped "$ROE" install --name chain -cp "$LOAD:$WORK/subclasses.jar" Load
    assert_status 0
}

test_many_interfaces() {
    assert_loading interfaces.jar "nest more than 1024 deep" C9999
    assert_loading interfaces.jar "2048 interfaces" C1000 C2000 C2049
    assert_loading wide.jar "2048 interfaces" C0
}

test_nesting_within_a_class() {
    assert_loading annotations.jar "C0 loads" C0
    assert_loading constants.jar StackOverflowError C0
    assert_loading dimensions.jar ClassFormatError C0
    local file
    for file in annotations.jar constants.jar; do
        tool dex --output out.dex "$WORK/$file"
        assert_status 0
        tool dump --verify out.dex
        assert_status 0
    done
    assert_tools_refuse dimensions.jar "C0.class"
}

test_chain_and_cycle_of_class_paths() {
    local link
    mkdir META-INF && cp "$WORK/load/Load.class" .
    for link in {1..70}; do
        echo "Class-Path: $((link + 1)).jar 1.jar" >META-INF/MANIFEST.MF
        zip --quiet $link.jar META-INF/MANIFEST.MF
    done
    zip --quiet 71.jar Load.class
    launch 'assert_stdout "Load loads"' -cp 1.jar Load Load
}

test_argument_files() {
    truncate --size 1g huge
    launch 'assert_refused "larger than 16 MiB"' @huge
    tool dex --output out.dex --input-list=huge
    assert_refused "larger than 16 MiB"
    head -c 9000000 /dev/zero | tr '\0' x | sed 's/^/-Da=/' >half
    launch 'assert_refused "hold more than 16 MiB"' @half @half -cp "$LOAD" Load
    echo @itself >itself
    launch 'assert_refused @itself' @itself
    : >empty
    launch 'assert_stdout "Load loads"' $(yes @empty | head -n 20000) -cp "$LOAD" Load Load
}

run_tests "$@"
