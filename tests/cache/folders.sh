#!/bin/bash
# Class folders in the cache: they get there, every change to one is seen, and nothing else gets there with them.
source "$(dirname "$0")/common.sh"

make_editions
# It makes the app large enough for its folder to be worth listing.
java_classes ballast "public class Ballast { String one = \"$(printf %040000d 1)\", two = \"$(printf %040000d 2)\"; }"
compile_java app -cp edition1 "$HERE/fixtures/InFolder.java"
java_classes secret 'package hidden; public class Secret { public String toString() { return "the secret"; } }'
LIBRARY=classes/library/Library.class
CLASS_PATH=classes

# new_folder: classes, with contents and so a cache entry of its own. A class file under a wrong name sees to that.
new_folder() {
    mkdir classes && cp -r "$WORK"/{app,ballast,edition1}/. classes
    cp $LIBRARY "classes/${PWD##*/}.class"
}

edition() { echo "$WORK/edition$1/library/Library.class"; }
launch() { run "$ROE" run "${GRANTS[@]}" -cp "$CLASS_PATH" InFolder "$@"; }
check() { assert_like_hotspot -cp "$CLASS_PATH" InFolder "$@"; }

has_copy() {
    launch odex
    [[ $(<"$STDOUT") != none ]] && grep -q LBallast "$(<"$STDOUT")"
}

# settle STEP...: launches the app as often as it takes to cache a folder, and to make an image of it.
settle() {
    local round
    for round in 1 2 3 4; do
        launch "$@"
        assert_status 0
        "$ROE" compile || fail "roe compile failed"
    done
}

# train STEP...
train() {
    settle "$@"
    assert has_copy
    run "$ROE" run "${GRANTS[@]}" -verbose:compiler -cp "$CLASS_PATH" InFolder
    assert_stderr_contains generation
}

test_a_cached_folder_looks_the_same() {
    new_folder
    head -c 100 $LIBRARY >classes/Damaged.class
    train new describe
    check new describe name Damaged name "${PWD##*/}" name Missing
    assert_stdout_contains "file:$PWD/classes/"
}

test_each_change_between_launches_is_seen() {
    new_folder
    train new
    cp -p $LIBRARY before
    cat "$(edition 2)" >$LIBRARY && touch -r before $LIBRARY
    launch new
    assert_stdout "edition 2"
    train new
    cp "$(edition 3)" next && mv next $LIBRARY
    launch new
    assert_stdout "edition 3"
    train new
    mv classes/library away
    check new
    assert_stdout "class java.lang.NoClassDefFoundError"
    mv away classes/library && cp -r "$WORK/secret/." classes
    check new name hidden.Secret
    assert_stdout $'edition 3\nthe secret'
}

test_changes_in_quick_succession_are_seen() {
    new_folder
    train new
    local round
    for round in {1..30}; do
        cat "$(edition $((round / 3 % 3 + 1)))" >$LIBRARY
        launch new
        assert_stdout "edition $((round / 3 % 3 + 1))"
    done
}

test_changes_through_links_are_seen() {
    new_folder
    mkdir real && mv $LIBRARY real/one && cp "$(edition 2)" real/two && ln -s ../../real/link $LIBRARY && ln -s one real/link
    GRANTS=(--allow-read real)
    train new
    ln -sfn two real/link
    launch new
    assert_stdout "edition 2"
    cp -r classes other && rm other/library/* && cp "$(edition 3)" other/library && ln -s classes current
    CLASS_PATH=current
    train new
    ln -sfn other current
    launch new
    assert_stdout "edition 3"
}

test_what_lies_behind_a_link_stays_out() {
    new_folder
    ln -s "$WORK/secret/hidden" classes/hidden
    rm $LIBRARY && ln -s "$(edition 2)" $LIBRARY
    GRANTS=(--allow-read "$WORK/secret" --allow-read "$WORK/edition2")
    train new name hidden.Secret
    GRANTS=()
    assert has_copy
    assert_not grep -q 'the secret\|edition 2' "$(<"$STDOUT")"
    launch new name hidden.Secret
    assert_stdout $'class java.lang.NoClassDefFoundError\nclass java.lang.ClassNotFoundException'
}

test_a_file_that_the_app_cannot_read_stays_out() {
    new_folder
    cp -r "$WORK/secret/." classes && chmod 0 classes/hidden/Secret.class
    train new
    assert has_copy
    assert_not grep -q 'the secret' "$(<"$STDOUT")"
}

test_the_next_occupant_of_a_folder_gets_nothing_of_the_last() {
    new_folder
    cp -r "$WORK/secret/." classes
    train name hidden.Secret
    rm classes/hidden/Secret.class
    launch odex name hidden.Secret
    assert_stdout $'none\nclass java.lang.ClassNotFoundException'
}

test_an_app_that_may_write_the_folder_meets_what_it_writes() {
    new_folder
    train new
    local grant
    for grant in --allow-all "--allow-write ." "--allow-write classes/library" "--allow-write $LIBRARY"; do
        cat "$(edition 1)" >$LIBRARY
        GRANTS=()
        train new
        GRANTS=($grant --allow-read "$WORK/edition2")
        launch write $LIBRARY "$(edition 2)" new
        assert_stdout "$LIBRARY"$'\nedition 2'
    done
}

test_a_file_with_another_name_is_not_copied() {
    new_folder
    mkdir out && ln $LIBRARY out/same
    GRANTS=(--allow-write out --allow-read "$WORK/edition2")
    train new
    launch write out/same "$(edition 2)" new
    assert_stdout $'out/same\nedition 2'
}

# change_while_running COMMAND STEP...: the app takes the steps once the command has run.
change_while_running() {
    : >"$STDOUT"
    { eventually grep -q ready "$STDOUT" && eval "$1"; } | launch say ready wait "${@:2}"
}

test_a_class_that_is_asked_for_by_name_is_read_then() {
    new_folder
    train new
    change_while_running "cat $(edition 2) >$LIBRARY; cp -r $WORK/secret/. classes" name library.Library new name hidden.Secret
    assert_stdout $'ready\n-1\nedition 2\nedition 2\nthe secret'
    train new
    change_while_running "rm -r classes/hidden" name hidden.Secret
    assert_stdout $'ready\n-1\nclass java.lang.ClassNotFoundException'
}

test_a_half_written_file_matters_only_for_a_class_that_is_not_in_use() {
    new_folder
    train new
    : >"$STDOUT"
    { eventually grep -q ready "$STDOUT" && : >$LIBRARY; } | launch new say ready wait name library.Library
    assert_stdout $'edition 1\nready\n-1\nedition 1'
    cat "$(edition 2)" >$LIBRARY
    train new
    change_while_running ": >$LIBRARY" name library.Library new
    assert_stdout $'ready\n-1\nclass java.lang.ClassFormatError\nclass java.lang.ClassFormatError'
}

test_a_running_app_keeps_to_where_a_link_led() {
    new_folder
    cp -r classes next && cp "$(edition 2)" next/library && cp -r "$WORK/secret/." next
    pack classes.jar classes && pack next.jar next
    CLASS_PATH=current GRANTS=(--allow-read .)
    local suffix prepare
    for suffix in "" .jar; do
        for prepare in : train; do
            ln -sfn classes$suffix current
            $prepare new
            change_while_running "ln -sfn next$suffix current" name library.Library name hidden.Secret describe
            assert_stdout_contains ClassNotFoundException
            assert_not grep -q 'edition 2\|/next\|/current' "$STDOUT"
        done
    done
}

test_a_folder_that_was_missing_at_the_launch_is_not_searched() {
    new_folder
    CLASS_PATH=late:classes GRANTS=(--allow-read .)
    change_while_running "cp -r $WORK/edition2 late" new
    assert_stdout $'ready\n-1\nedition 1'
}

test_folders_and_jars_keep_their_order() {
    new_folder
    mkdir -p tests resources/library && mv classes/InFolder*.class tests
    pack library.jar "$WORK/edition2" 'Manifest-Version: 1.0\nImplementation-Version: 2\n'
    CLASS_PATH=resources:tests:missing:library.jar:classes
    train new describe
    check new describe
    assert_stdout_contains "edition 2"
    ln -s "$(edition 3)" resources/library
    GRANTS=(--allow-read "$WORK/edition3")
    assert has_copy
    check new describe
    assert_stdout_contains "edition 3"
    CLASS_PATH=tests:classes:library.jar
    train new describe
    check new describe
    assert_stdout_contains "edition 1"
}

test_a_folder_with_little_to_gain_is_left_alone() {
    new_folder
    mkdir classes/many && (cd classes/many && touch {1..2000})
    settle new
    assert_not has_copy
    rm -r classes/many && java_classes classes 'public class Ballast {}' && touch classes/InFolder.class
    settle new
    assert_not has_copy
}

test_a_small_folder_must_earn_the_translation_of_large_jars() {
    new_folder
    mkdir filler && head -c 520K /dev/urandom >filler/noise && pack large.jar filler
    CLASS_PATH=classes:large.jar
    settle new
    assert_not has_copy
    settle new
    train new
}

test_the_image_of_the_jars_serves_until_the_folder_has_one() {
    new_folder
    java_classes many "public class Many { enum Kind { $(printf 'K%d {}, ' {1..150}) } Object all = Kind.values(); }"
    pack library.jar many
    CLASS_PATH=classes:library.jar
    local round
    for round in 1 2; do launch name Many && "$ROE" compile; done
    launch name Many
    run "$ROE" run -verbose:compiler -cp $CLASS_PATH InFolder name Many
    assert_stderr_contains generation
    "$ROE" compile
    assert has_copy
}

run_tests "$@"
