#!/bin/bash
# The options that ask for an app's own zygote, and what they refuse.
source "$(dirname "$0")/common.bash"

# unfit METHOD MESSAGE [OPTION...]
unfit() {
    refused "$2" install --warm-up "Unfit.$1" "${@:3}" "$UNFIT"
}

test_preload_alone_initialises_the_main_class() {
    succeeds install --preload "$WARM"
    prints "preloaded 01" warm state
    succeeds list
    assert_stdout_contains "--preload warm.jar"
}

test_a_list_comes_from_a_file_or_the_jar() {
    printf '\xef\xbb\xbf# a comment\r\n\r\nUnfit$Listed\r\n  java/util/Timer  # another\r\n' >"my list"
    succeeds install --name listed --preload-classes "my list" "$WARM"
    rm "my list"
    prints "own 01,initialised" listed state property=listed
    cp "$WARM" own.jar && mkdir META-INF && echo 'Unfit$Listed' >META-INF/preloaded-classes && zip -qr own.jar META-INF
    succeeds install --preload own.jar
    prints "own 01,initialised" own state property=listed
}

test_a_vm_booted_from_nothing_is_preloaded() {
    succeeds install --name booted --preload -Dline.separator=";" "$WARM"
    prints "preloaded 01;true;" booted state temporary
}

test_an_interrupt_that_the_warm_up_leaves_reaches_no_launch() {
    succeeds install --name calm --warm-up Unfit.interrupts "$WARM"
    prints false calm interrupted
}

test_random_generators_are_refused_by_name() {
    unfit random "Unfit.kept holds a random generator (java.util.Random)"
    unfit secure "Unfit.kept holds a random generator (java.security.SecureRandom)"
    unfit nested 'Unfit$Dice.source, reached from Unfit.kept, holds a random generator'
    unfit local "a ThreadLocal holds a random generator (java.util.SplittableRandom)"
    assert_not test -e "$ROE_HOME/apps/unfit/record.json"
}

test_threads_and_open_files_are_refused_by_name() {
    unfit thread 'Unfit.kept holds the running thread "ticker"'
    unfit file "Unfit.kept holds the open file /etc/passwd"
    unfit socket "Unfit.kept holds an open socket" --allow-net
    unfit maps "mapped is still mapped for writing"
    unfit closes "it has closed a standard stream"
}

test_what_native_code_leaves_is_refused() {
    unfit startThread "a thread that native code started is still running" "${NATIVE[@]}"
    unfit openSockets "its process holds an open socket" "${NATIVE[@]}"
    unfit forkEarly "its zygote has more than one thread" "${NATIVE[@]}"
    unfit leavesProgram "a program that it started is still running" --allow-exec
}

test_preloading_is_confined_and_bounded() {
    echo private >private
    unfit reads "AccessDeniedException" "-Dpath=$PWD/private"
    unfit sleeps "preloading took more than 300ms" --preload-limit 300ms
    unfit hoards "OutOfMemoryError" --memory-limit 64m
    succeeds install --name reader --warm-up Unfit.reads "-Dpath=$PWD/private" --allow-read private "$UNFIT"
}

test_a_failure_names_its_cause_and_leaves_the_installed_version() {
    succeeds install --name kept "$WARM"
    unfit fails "the warm-up Unfit.fails threw java.lang.IllegalStateException: not \x1b[1mtoday, at Unfit.fails" --name kept
    unfit exits "it ended with status 3" --name kept
    unfit absent "Unfit.absent is not a static method" --name kept
    refused 'initialising Unfit$Broken threw java.lang.NumberFormat' install --preload-classes <(echo 'Unfit$Broken') "$UNFIT"
    refused "there is no class Absent" install --preload-classes <(echo Absent) "$UNFIT"
    prints "own 01" kept state
}

test_malformed_options_are_refused() {
    refused "--warm-up takes CLASS.METHOD" install --warm-up warmUp "$WARM"
    refused "--preload-limit takes a time" install --preload-limit 5 "$WARM"
    refused "No such file" install --preload-classes absent "$WARM"
    refused "--preload needs it compiled" install --preload "$HERE/fixtures/Warm.java"
    refused "needs grants in place of --allow-all" install --preload --allow-all "$WARM"
}

run_tests "$@"
