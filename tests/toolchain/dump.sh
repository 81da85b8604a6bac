#!/bin/bash
# `roe dump`.
source "$(dirname "$0")/../lib.sh"

compile_java classes -g "$HERE/fixtures/Sample.java"
"$ROE" dex --output sample.dex classes && "$ROE" dex --output sample.apk classes

# giver NAME SUPERCLASS FROM TO: a class with a method that returns its argument as another type.
giver() {
    printf '.class public L%s;\n.super L%s;\n.method static give(L%s;)L%s;\n.registers 1\nreturn-object p0\n.end method\n' "$@" >"$1.smali"
}

mkdir good bad library
(cd good && giver Screen android/app/Activity Screen android/content/Context && giver User java/lang/Object Part java/lang/Thread)
(cd bad && giver Wrong java/lang/Object java/lang/String java/lang/Thread && giver Hen Egg Hen Egg && giver Egg Hen Egg Egg &&
    giver Text java/lang/String Text Text)
(cd library && giver Part java/lang/Object Part Part)
for name in good bad library; do smali assemble --output $name.dex $name; done

test_it_shows_members_annotations_and_code() {
    run "$ROE" dump "$WORK/sample.dex"
    assert_status 0
    assert_stdout_contains "sample.dex: DEX 038"
    assert_stdout_contains '.implements Lapp/Sample$Shape;'
    assert_stdout_contains '.field private final width:I'
    assert_stdout_contains '.method public static main([Ljava/lang/String;)V'
    assert_stdout_contains 'alpha = {1, -2}, nested = Ljava/lang/Deprecated;(since = "9"), zeta = "last\u0000\ud83d\ude00"'
    assert_stdout_contains '.param 0 .annotation runtime Lapp/Sample$Tag;(ratio = -1)'
    assert_stdout_contains '.param 1, maybe'
    assert_stdout_contains ', answer:I'
    assert_stdout_contains 'Ljava/util/Arrays;->deepToString([Ljava/lang/Object;)Ljava/lang/String;'
    assert_stdout_contains '.catch Ljava/lang/ArrayStoreException; {'
    assert iconv -f UTF-8 -t UTF-8 "$STDOUT" -o /dev/null
}

test_archives_and_class_files_read_the_same() {
    local input
    "$ROE" dump "$WORK/sample.dex" | tail -n +2 >expected
    for input in sample.apk classes; do
        "$ROE" dump "$WORK/$input" | tail -n +2 >got
        assert_same_files expected got
    done
}

test_the_listing_can_be_narrowed() {
    run "$ROE" dump --list --class 'app.Sample$Shape' "$WORK/sample.apk"
    assert_equal '.class interface abstract Lapp/Sample$Shape;
.super Ljava/lang/Object;
.source "Sample.java"
.method public describe()Ljava/lang/String;' "$(tail -n +3 "$STDOUT")"
    run "$ROE" dump --class Nothing "$WORK/sample.apk"
    assert_status 1
    assert_stderr "roe: there is no class LNothing;"
}

test_sound_code_verifies() {
    run "$ROE" dump --verify "$WORK/sample.apk"
    assert_status 0
    assert_stdout "4 classes verified"
}

test_a_missing_class_is_no_fault_until_a_library_has_it() {
    run "$ROE" dump --verify "$WORK/good.dex"
    assert_status 0
    assert_stdout_contains "3 not found"
    run "$ROE" dump --verify -cp "$WORK/library.dex" "$WORK/good.dex"
    assert_status 1
    assert_stderr_contains "User.give"
}

test_every_faulty_class_is_named() {
    run "$ROE" dump --verify "$WORK/bad.dex"
    assert_status 1
    assert_stderr_contains "bad.dex: Wrong.give(Ljava/lang/String;)Ljava/lang/Thread;"
    assert_stderr_contains "it is its own superclass"
    assert_stderr_contains "Text: its superclass is final"
    run "$ROE" dump "$WORK/bad.dex"
    assert_status 0
}

test_a_fault_among_many_merged_classes_is_found() {
    local odd number
    mkdir source
    for odd in 20 39 none; do
        {
            printf '.class LMerge;\n.super Ljava/lang/Object;\n.method static pick(I)Ljava/lang/Thread;\n.registers 2\n'
            for number in {0..39}; do
                printf 'sget-object v0, LMerge;->f:L%s;\nif-eqz p0, :end\n' "$([[ $number == "$odd" ]] && echo java/lang/String || echo T$number)"
            done
            printf ':end\nreturn-object v0\n.end method\n'
        } >source/Merge.smali
        assert smali assemble --output merge.dex source
        run "$ROE" dump --verify merge.dex
        assert_status "$([[ $odd == none ]] && echo 0 || echo 1)"
    done
}

test_a_damaged_file_gives_1() {
    local input
    head -c 500 "$WORK/sample.dex" >cut.dex
    head -c 500 "$WORK/sample.apk" >cut.apk
    echo text >text.txt
    zip --quiet other.zip text.txt
    for input in cut.dex cut.apk text.txt other.zip nothing.dex; do
        run "$ROE" dump --verify $input
        assert_status 1
        assert_stderr_contains "roe: $input"
    done
}

test_the_command_line_is_checked() {
    run "$ROE" dump
    assert_status 125
    run "$ROE" dump --frobnicate "$WORK/sample.dex"
    assert_status 125
    assert_stderr_contains "unknown option --frobnicate"
    run "$ROE" dump --help
    assert_stdout_contains --verify
}

run_tests "$@"
