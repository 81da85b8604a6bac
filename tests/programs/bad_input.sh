#!/bin/bash
# Damaged or missing code gets HotSpot's error or one line naming the file, and harms nothing else.
source "$(dirname "$0")/../lib.sh"

compile_java hello "$ROOT/tests/bench/workloads/Hello.java"
"$JAR" --create --file hello.jar --main-class Hello -C hello .

# assemble_dex FILE INSTRUCTIONS: a class Hello whose main is those instructions.
assemble_dex() {
    cat >"$SCRATCH/Hello.smali" <<END
.class public LHello;
.super Ljava/lang/Object;
.method public static main([Ljava/lang/String;)V
    .registers 3
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    $2
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->println(Ljava/lang/String;)V
    return-void
.end method
END
    assert smali assemble --output "$1" "$SCRATCH/Hello.smali"
}
assemble_dex hello.dex 'const-string v1, "Hello, world"'

# set_byte FILE OFFSET VALUE
set_byte() {
    printf "\\$(printf %o "$3")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# refused JAVA_ERROR FILE: the last run failed with that error, or with one line of roe's that names the file.
refused() {
    assert_stdout ""
    ((status == 1)) && grep -qE -- "$1" "$STDERR" && return
    ((status == 1 || status == 125)) || fail "the status should be 1 or 125"
    assert_equal 1 "$(wc -l <"$STDERR")" "lines on standard error"
    assert_stderr_contains "$2"
}

test_missing_main_class() {
    under_both 'assert_status 1; assert_stderr_contains "Could not find or load main class Absent"' -cp "$WORK/hello" Absent
}

test_missing_main_method() {
    java_class classes Idle <<<'public class Idle { public void main(String[] args) {} }'
    under_both 'assert_status 1; assert_stderr_contains "Main method is not static in class Idle"' -cp classes Idle
    under_both 'assert_status 1; assert_stderr_contains "Main method not found"' -cp classes java.lang.Object
}

test_class_in_a_file_of_another_name() {
    cp "$WORK/hello/Hello.class" Other.class
    under_both 'refused "wrong name" Other.class' -cp . Other
}

test_missing_class_matters_only_when_used() {
    java_class classes Needy <<'END'
public class Needy {
    static class Gone {}
    public static void main(String[] args) {
        System.out.println("started");
        new Gone();
    }
}
END
    rm 'classes/Needy$Gone.class'
    under_both 'assert_status 1; assert_stdout started; assert_stderr_contains "NoClassDefFoundError: Needy\$Gone"' -cp classes Needy
}

test_damaged_class_matters_only_when_used() {
    cp -r "$WORK/hello" classes
    head -c 100 classes/Hello.class >classes/Damaged.class
    "$JAR" --create --file app.jar -C classes .
    for path in classes app.jar; do
        under_both 'assert_stdout "Hello, world"' -cp $path Hello
        under_both 'refused ClassFormatError Damaged' -cp $path Damaged
    done
}

test_class_from_a_later_java() {
    cp "$WORK/hello/Hello.class" . && set_byte Hello.class 7 65
    under_both 'refused UnsupportedClassVersionError Hello.class' -cp . Hello
}

test_class_that_fails_verification() {
    cp "$WORK/hello/Hello.class" .
    # The last `return`, which is main's, becomes `ireturn`.
    set_byte Hello.class "$(LC_ALL=C grep -obUaP '\xb1' Hello.class | tail -n 1 | cut -d: -f1)" $((0xac))
    under_both 'refused VerifyError Hello.class' -cp . Hello
}

test_unusable_jars() {
    : >empty.jar
    echo "not a jar" >text.jar
    head -c -30 "$WORK/hello.jar" >cut.jar
    "$JAR" --create --file headless.jar -C "$WORK/hello" .
    for jar in missing.jar empty.jar text.jar cut.jar headless.jar; do
        under_both "refused $jar $jar" -jar $jar
    done
}

test_intact_dex_file_runs() {
    under_both 'assert_stdout "Hello, world"' -cp "$WORK/hello.dex" Hello
}

test_unusable_dex_files() {
    : >empty.dex
    head -c 200 "$WORK/hello.dex" >cut.dex
    cp "$WORK/hello.dex" magic.dex && set_byte magic.dex 0 0
    cp "$WORK/hello.dex" version.dex && set_byte version.dex 5 $((0x39))
    for dex in empty.dex cut.dex magic.dex version.dex; do
        under_both "refused $dex $dex" -cp $dex Hello
    done
}

test_dex_file_that_fails_verification() {
    assemble_dex forged.dex 'const v1, 0x12345678'
    under_both 'refused VerifyError forged.dex' -cp forged.dex Hello
}

test_unknown_option() {
    under_both 'refused no-such-option --no-such-option' --no-such-option -cp "$WORK/hello" Hello
}

test_unsupported_java_home_is_passed_over() {
    mkdir -p old/lib && echo 'JAVA_VERSION="11.0.2"' >old/release
    JAVA_HOME=$PWD/old under_both 'assert_stdout "Hello, world"' -cp "$WORK/hello" Hello
}

# One byte changes at a time, at places spread over each file, while another app waits for its input.
test_damage_anywhere_spares_the_vm_and_other_apps() {
    java_class classes Patient <<'END'
public class Patient {
    public static void main(String[] args) throws Exception {
        System.out.println("waiting");
        System.out.println("got " + new String(System.in.readAllBytes()).trim());
    }
}
END
    exec {feed}> >(exec timeout 300 "$ROE" run -cp classes Patient >patient.out)
    eventually grep -qs waiting patient.out
    local original step
    for original in "$WORK"/{hello/Hello.class,hello.jar,hello.dex}; do
        local file=${original##*/} size=$(stat -c %s "$original")
        for step in {1..20}; do
            cp "$original" "$file" && set_byte "$file" $((step * 7919 % size)) $((step * 101 % 256))
            under_both '((status <= 1 || status == 125)) || fail "step $step crashed"' -cp "${file/Hello.class/.}" Hello
        done
    done
    echo "its input" >&$feed
    exec {feed}>&-
    eventually grep -q "got its input" patient.out
    run "$ROE" run "$WORK/hello.jar"
    assert_stdout "Hello, world"
}

run_tests "$@"
