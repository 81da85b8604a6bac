#!/bin/bash
# `roe dex`.
source "$(dirname "$0")/../lib.sh"

ASM=(--add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED)
compile_java generator "${ASM[@]}" "$HERE/fixtures/Generate.java"
compile_java classes -g "$HERE/fixtures/Sample.java"
echo "a resource" >"classes/app/a note.txt"
"$JAR" --create --file sample.jar --main-class app.Sample -C classes .
"$JAVA" -jar sample.jar >expected
java_class old Which <<<'public class Which { public static void main(String[] a) { System.out.println("old"); } }'
java_class new Which <<<'public class Which { public static void main(String[] a) { System.out.println("new"); } }'
"$JAVA" "${ASM[@]}" -cp generator Generate methods.jar methods 70 1000 strings.jar strings 70 1000 \
    locals.jar locals 1 4000 bad.jar ill-formed 1 1

dex() {
    run "$ROE" dex "$@"
    assert_status 0
}

# refused STATUS MESSAGE ARGUMENT...
refused() {
    run "$ROE" dex "${@:3}"
    assert_status "$1"
    assert_stderr_contains "$2"
}

# prints TEXT ARGUMENT...: `roe run` does.
prints() {
    run "$ROE" run "${@:2}"
    assert_status 0
    assert_stdout "$1"
}

entries() {
    "$JAR" --list --file "$1" | paste -sd ' '
}

test_each_output_runs_as_the_jar_did() {
    local output
    for output in "é out.jar" out.apk out.zip; do
        dex --output "$output" "$WORK/sample.jar"
        assert_stdout ""
        assert_stderr ""
        prints "$(<"$WORK/expected")" -jar "$output"
    done
    assert_equal "META-INF/ META-INF/MANIFEST.MF classes.dex app/ app/a note.txt" "$(entries out.apk)"
    dex --output folder.apk "$WORK/classes"
    prints "$(<"$WORK/expected")" folder.apk
    dex -o out.dex "$WORK"/classes/app/*.class
    prints "$(head -n -1 "$WORK/expected")" out.dex
    prints "$(head -n -1 "$WORK/expected")" --compile-all --check-ir out.dex
}

test_the_output_survives_androids_tools() {
    dex --output out.dex "$WORK/sample.jar"
    assert dexdump -c out.dex
    assert_equal "$(tail -c +33 out.dex | sha1sum | cut -c-40)" "$(od -An -tx1 -w20 -j12 -N20 out.dex | tr -d ' ')" SHA-1
    assert baksmali disassemble --output source out.dex
    assert smali assemble --api 28 --output again.dex source
    prints "$(head -n -1 "$WORK/expected")" again.dex
    assert grep -q 'annotation runtime Lapp/Sample$Tag;' source/app/Sample.smali
    assert grep -q 'param p0, "wide"' source/app/Sample.smali
    assert grep -q 'local v[0-9], "answer":I' source/app/Sample.smali

    # Without roe's own annotations, Android's still say it all, though in their own order.
    sed -i '/^\.annotation system Lroe/,/^\.end annotation/d' source/app/*.smali
    assert smali assemble --api 28 --output android.dex source
    run "$ROE" run android.dex
    assert_equal "$(head -n -1 "$WORK/expected" | sort)" "$(sort "$STDOUT")"
}

test_a_real_library_is_as_small_as_dx_makes_it() {
    dex --stats --output junit.dex /usr/share/java/junit4.jar
    assert awk '/^instructions/ && $4 + 0 <= 74 || /^bytes/ && $4 + 0 <= 42 { met++ } END { exit met != 2 }' "$STDOUT"
    assert_equal "$(dexdump -d junit.dex | grep -aE '\|[0-9a-f]{4}: ' | grep -avcE '\|[0-9a-f]{4}: (nop|[a-z-]*-switch-data|array-data)')" \
        "$(awk '/^instructions/ { print $3 }' "$STDOUT")" instructions
    assert "$ROE" dump --verify junit.dex
}

test_the_output_depends_on_nothing_but_the_contents() {
    cp -r "$WORK/classes" .
    (cd classes && find . -mindepth 1 | sort | zip --quiet ../up.jar -@ && find . -mindepth 1 | sort -r | zip --quiet ../down.jar -@)
    dex --output up.apk up.jar
    dex --output down.apk --num-threads=4 down.jar
    assert cmp up.apk down.apk
    touch -d 2001-01-01 classes/app/*
    TZ=Asia/Tokyo dex --output classes/inside.apk classes/
    dex --output classes/inside.apk classes
    assert cmp up.apk classes/inside.apk
}

test_dx_spellings() {
    dex --output plain.dex "$WORK/sample.jar"
    dex --dex --core-library --no-strict --min-sdk-version=26 --output=dx.dex "$WORK/sample.jar"
    assert cmp plain.dex dx.dex
    printf '%s\r\n\r\n' "$WORK/sample.jar" >list
    dex --dex --multi-dex --output=folder --input-list=list
    assert cmp plain.dex folder/classes.dex
    dex --dex --no-locals --output=dx.dex "$WORK/sample.jar"
    assert grep -q answer plain.dex
    assert_not grep -q answer dx.dex
    dex --positions=none --force-jumbo --no-optimize --output=dx.dex "$WORK/sample.jar"
    run "$ROE" dump dx.dex
    assert_stdout_contains const-string/jumbo
    assert_not grep -qE '\.line|filled-new-array' "$STDOUT"
    refused 1 "need --min-sdk-version=26" --min-sdk-version=21 --output=dx.dex "$WORK/sample.jar"
    dex --min-sdk-version=1 --output=dx.dex "$WORK/old"
    assert_equal 035 "$(head -c 7 dx.dex | tail -c 3)"
}

test_too_many_methods_make_multidex() {
    refused 1 "make the output a .jar, an .apk or a folder" --output out.dex "$WORK/methods.jar"
    dex --output out.apk "$WORK/methods.jar"
    assert_equal "classes.dex classes2.dex" "$(entries out.apk)"
    assert dexdump -c out.apk
    prints "$("$JAVA" -cp "$WORK/methods.jar" C0)" out.apk
    echo C9.class >main
    dex --main-dex-list=main --output folder/ "$WORK/methods.jar"
    assert "$ROE" dump --list --class C9 folder/classes.dex
    dex --output folder "$WORK/old"
    assert_equal classes.dex "$(ls folder)"
}

test_too_many_strings_still_fit_one_file() {
    dex --output out.dex "$WORK/strings.jar"
    assert dexdump -c out.dex
    prints "$("$JAVA" -cp "$WORK/strings.jar" C0)" out.dex
}

test_thousands_of_locals_and_blocks_are_not_too_complex() {
    dex --output out.dex "$WORK/locals.jar"
    prints "$("$JAVA" -cp "$WORK/locals.jar" C0)" out.dex
}

test_a_multi_release_jar_gives_what_java_17_would() {
    cp -r "$WORK/old" tree
    mkdir -p tree/META-INF/versions/{11,21}
    cp "$WORK/new/Which.class" tree/META-INF/versions/11
    echo "from the future" | tee tree/META-INF/versions/21/Which.class >tree/module-info.class
    (cd tree && zip --quiet --recurse-paths ../plain.jar . && echo "Multi-Release: true" >META-INF/MANIFEST.MF &&
        zip --quiet --recurse-paths ../multi.jar .)
    dex --output plain.apk plain.jar
    prints old plain.apk
    dex --output multi.apk multi.jar
    assert_stderr ""
    prints new multi.apk
}

test_the_first_of_two_wins_but_services_are_joined() {
    local name
    for name in old new; do
        cp -r "$WORK/$name" . && mkdir -p $name/META-INF/services
        printf $name | tee $name/same.txt $name/META-INF/services/a.B >$name/META-INF/KEY.SF
    done
    dex --output out.jar old new
    assert_stderr "roe: warning: duplicate class Which: keeping old/Which.class, not new/Which.class"
    prints old -cp out.jar Which
    "$JAR" --extract --file out.jar
    assert_equal $'old old\nnew' "$(<same.txt) $(<META-INF/services/a.B)"
    assert_not test -e META-INF/KEY.SF
    dex --output out.jar old old
    assert_stderr ""

    # No loader would find the one that is out of place.
    mkdir new/Backup && cp old/Which.class new/Backup
    dex --no-warning --output out.dex new
    assert_stderr ""
    prints new out.dex
}

test_a_launcher_still_loads_the_classes_in_its_folder() {
    java_class outer Launcher <<'END'
import java.net.*;

public class Launcher {
    public static void main(String[] args) throws Exception {
        URL folder = new URL("jar:" + Launcher.class.getProtectionDomain().getCodeSource().getLocation() + "!/inner/");
        ClassLoader loader = new URLClassLoader(new URL[] {folder});
        System.out.println(loader.loadClass("Which").getClassLoader() == loader);
    }
}
END
    mkdir outer/inner && cp "$WORK/old/Which.class" outer/inner
    "$JAR" --create --file app.jar --main-class Launcher -C outer .
    dex --output app.apk app.jar
    prints true app.apk
    dex --output all.dex app.jar
    prints old -cp all.dex Which
}

test_a_fault_is_named_and_leaves_the_output_alone() {
    mkdir empty work
    echo before >work/out.jar
    head -c 100 "$WORK/old/Which.class" >Cut.class
    head -c 1000 "$WORK/sample.jar" >cut.jar
    dex --output done.dex "$WORK/old"
    refused 1 "roe: nothing.jar: No such file or directory" -o work/out.jar nothing.jar
    refused 1 "roe: Cut.class: " -o work/out.jar "$WORK/sample.jar" Cut.class
    refused 1 "roe: cut.jar: not a ZIP archive, or cut short" -o work/out.jar cut.jar
    refused 1 "bad.jar: C0.class: " -o work/out.jar "$WORK/bad.jar"
    assert_stderr_contains "Operand stack underflow"
    mkdir odd && cp Cut.class odd/$'\e[2J.class'
    refused 1 '\x1b[2J.class: ' -o work/out.jar odd
    refused 1 "roe: done.dex is DEX already" -o work/out.jar done.dex
    refused 1 "no class files" -o work/out.jar empty
    refused 1 "would replace the input" -o work/out.jar work/out.jar
    assert_equal "out.jar before" "$(ls work) $(<work/out.jar)"
    refused 1 "cannot write missing/out.dex" -o missing/out.dex "$WORK/old"
}

test_the_command_line_is_checked() {
    refused 125 "usage: roe dex" "$WORK/old"
    refused 125 "usage: roe dex" --output out.dex
    refused 125 "--output needs a value" --output
    refused 125 "unknown option --frobnicate" --frobnicate
    refused 125 "must end with .dex" --output out.txt "$WORK/old"
    dex --help
    assert_stdout_contains --no-locals
}

run_tests "$@"
