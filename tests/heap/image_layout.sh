#!/bin/bash
# The boot image keeps what a launch touches on its first few pages.
source "$(dirname "$0")/../lib.sh"
compile_java classes "$HERE/fixtures/Places.java"

# What one page fault maps, with the kernel's default fault-around.
FRONT_KIB=64

# places CLASS...: leaves the offsets in KiB in $lowest and $highest.
places() {
    run "$ROEVM" -cp "$WORK/classes" Places "$@"
    assert_status 0
    assert_equal $# "$(wc -l <"$STDOUT")"
    lowest=$(sort -n "$STDOUT" | head -n 1) highest=$(sort -n "$STDOUT" | tail -n 1)
}

# No list names these. Only the trace of a launch finds them.
test_what_a_launch_reads_lies_at_the_front() {
    places sun.nio.cs.StreamEncoder java.nio.charset.CoderResult java.io.FileOutputStream sun.net.www.protocol.file.Handler
    assert test "$highest" -lt $FRONT_KIB
}

test_what_it_writes_lies_before_that() {
    places java.lang.System java.util.Locale
    local written=$highest
    places sun.nio.cs.StreamEncoder java.nio.charset.CoderResult
    assert test "$written" -le "$lowest"
}

test_what_it_leaves_alone_lies_behind() {
    places java.time.format.DateTimeFormatter java.util.regex.Pattern java.math.BigInteger
    assert test "$lowest" -ge $FRONT_KIB
}

run_tests "$@"
