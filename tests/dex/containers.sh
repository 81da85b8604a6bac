#!/bin/bash
# DEX files, and the jars and APKs that hold them, as input.
source "$(dirname "$0")/../lib.sh"

# assemble FILE SOURCE...: each source is the text of one class.
assemble() {
    local sources=$(mktemp -d -p "$SCRATCH") index
    for ((index = 2; index <= $#; index++)); do echo "${!index}" >"$sources/$index.smali"; done
    assert smali assemble --output "$1" "$sources"
    assert test -s "$1"
}

# class NAME METHOD INSTRUCTIONS
class() {
    printf '.class public L%s;\n.super Ljava/lang/Object;\n.method public static %s\n.registers 4\n%s\n.end method\n' "$@"
}

# printer NAME INSTRUCTIONS: a class whose main prints what they leave in v1.
printer() {
    class "$1" 'main([Ljava/lang/String;)V' "$2
        sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
        invoke-virtual {v0, v1}, Ljava/io/PrintStream;->println(Ljava/lang/Object;)V
        return-void"
}

# library TEXT
library() {
    class lib/Library 'text()Ljava/lang/String;' "const-string v0, \"$1\"
        return-object v0"
}

assemble hello.dex "$(printer Hello 'const-string v1, "hello"')"
assemble main.dex "$(printer app/Main $'invoke-static {}, Llib/Library;->text()Ljava/lang/String;\nmove-result-object v1')"
assemble first.dex "$(library first)"
assemble second.dex "$(library second)"
java_class folder Library <<<'package lib; public class Library { public static String text() { return "class file"; } }'

# under_all CHECK ARGUMENT...: evaluates the check after `roevm`, `roe run`, and `roevm` with no cache.
under_all() {
    under_both "$@"
    ROE_HOME=/dev/null/home run "$ROEVM" "${@:2}"
    eval "$1"
}

assert_prints() {
    under_all "assert_stdout '$1'; assert_stderr ''; assert_status 0" "${@:2}"
}

# assert_refused FILE CAUSE: one line names both.
assert_refused() {
    under_all "assert_status 1; assert_stderr_contains 'roe: $1'; assert_stderr_contains '$2'
        assert_equal 1 \$(wc -l <\"\$STDERR\")" -cp "$1" Hello
}

# archive FILE DEX...: as classes.dex, classes2.dex and so on, beside whatever else is in `content`.
archive() {
    local number= dex
    mkdir -p content
    for dex in "${@:2}"; do
        cp "$dex" "content/classes$number.dex"
        number=$((${number:-1} + 1))
    done
    (cd content && zip --quiet --recurse-paths "../$1" .) && rm -r content
}

# patch FILE OFFSET TEXT
patch() {
    printf "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_file_with_one_main_class_runs_by_itself() {
    cp "$WORK/hello.dex" "mon été.dex"
    assert_prints hello "mon été.dex"
    archive two.apk "$WORK"/{hello,main}.dex
    under_all 'assert_status 1; assert_stderr_contains "-cp two.apk MAIN"' two.apk
}

test_versions() {
    cp "$WORK/hello.dex" app.dex
    for version in 035 036 037 038 039 040; do
        patch app.dex 4 $version
        assert_prints hello -cp app.dex Hello
    done
    for version in 034 042; do
        patch app.dex 4 $version
        assert_refused app.dex version
    done
}

test_bytes_after_the_end_are_ignored() {
    cat "$WORK/hello.dex" - >app.dex <<<"padding"
    assert_prints hello app.dex
}

test_container_of_version_041() {
    compile_java packer "$HERE/fixtures/Container.java"
    assert "$ROEVM" -cp packer Container app.dex "$WORK"/{main,first,second}.dex
    assert_prints first app.dex
    assert "$ROE" compile --filter speed app.dex
    assert_prints first app.dex
    run "$ROE" dump --verify app.dex
    assert_stdout "3 classes verified"
    archive app.apk "$WORK/hello.dex" app.dex
    assert_prints first -cp app.apk app.Main

    cat app.dex "$WORK/hello.dex" >longer.dex
    run "$ROE" dump --verify longer.dex
    assert_stdout "3 classes verified"
    assert_prints first longer.dex
    assert "$ROEVM" -Dstrings.first=true -cp packer Container backward.dex "$WORK"/{main,first}.dex
    assert_refused backward.dex "out of place"

    head -c -4 app.dex >cut.dex
    assert_refused cut.dex "the file has"
    cp app.dex flipped.dex && patch flipped.dex $(($(stat -c %s app.dex) - 9)) '\377'
    assert_refused flipped.dex DEX
    cp "$WORK/hello.dex" renamed.dex && patch renamed.dex 4 041
    assert_refused renamed.dex "header size"
}

test_multidex_in_order() {
    archive app.apk "$WORK"/{main,first,second}.dex
    assert_prints first app.apk
    mkdir -p content/META-INF && echo 'Main-Class: app.Main' >content/META-INF/MANIFEST.MF
    archive app.jar "$WORK"/{hello,second,first,main}.dex
    assert_prints second -jar app.jar
}

test_dex_and_class_files_on_one_class_path() {
    (cd "$WORK/folder" && zip --quiet --recurse-paths "$OLDPWD/library.jar" .)
    assert_prints first -cp "$WORK/main.dex:$WORK/first.dex:library.jar:$WORK/second.dex" app.Main
    assert_prints "class file" -cp "library.jar:$WORK/first.dex:$WORK/main.dex" app.Main
    assert_prints "class file" -cp "$WORK/folder:$WORK/first.dex:$WORK/main.dex" app.Main
}

test_dex_after_a_jar_that_only_the_class_library_reads() {
    mkdir -p content/META-INF && echo 'Class-Path: absent.jar#part' >content/META-INF/MANIFEST.MF
    archive odd.jar
    assert_prints hello -cp "odd.jar:$WORK/hello.dex" Hello
}

test_resources_of_an_apk() {
    assemble reader.dex "$(printer Reader 'const-string v1, "assets/note.txt"
        invoke-static {v1}, Ljava/lang/ClassLoader;->getSystemResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
        move-result-object v1
        invoke-virtual {v1}, Ljava/io/InputStream;->readAllBytes()[B
        move-result-object v2
        new-instance v1, Ljava/lang/String;
        invoke-direct {v1, v2}, Ljava/lang/String;-><init>([B)V')"
    mkdir -p content/assets && printf "a note" >content/assets/note.txt
    cp "$WORK/folder/lib/Library.class" content/assets
    archive app.apk reader.dex
    assert_prints "a note" app.apk
}

test_damage_is_named() {
    cp "$WORK/hello.dex" flipped.dex && patch flipped.dex 300 '\377'
    assert_refused flipped.dex checksum
    archive app.apk "$WORK/hello.dex" flipped.dex
    assert_refused app.apk classes2.dex
    head -c -30 app.apk >cut.apk
    assert_refused cut.apk ZIP
    mkdir content && truncate -s 32M content/classes.dex
    archive bomb.apk
    assert_refused bomb.apk "unpacks to more than"
}

test_code_that_fails_verification() {
    local faults=('move-object v1, v2' 'const-wide/16 v1, 1' 'new-instance v1, Ljava/lang/Object;' 'move-result-object v1'
        $'const/4 v1, 1\nthrow v1' 'aget-wide v1, p0, v0' 'return-object p0') sources=() index
    for index in "${!faults[@]}"; do sources+=("$(printer "Bad$index" "${faults[index]}")"); done
    assemble app.dex "${sources[@]}" "$(printer Hello 'const-string v1, "hello"')"
    for index in "${!faults[@]}"; do
        under_all "assert_status 1; assert_stderr_contains VerifyError; assert_stderr_contains Bad$index" -cp app.dex "Bad$index"
    done
    assert_prints hello -cp app.dex Hello
}

test_private_field_of_a_class_in_the_same_file() {
    local read=$'sget-object v1, LOwner;->secret:Ljava/lang/String;'
    assemble app.dex "$(printer Owner "$read")"$'\n.field private static secret:Ljava/lang/String; = "mine"' \
        "$(printer Thief $'invoke-static {p0}, LOwner;->main([Ljava/lang/String;)V\n'"$read")"
    under_all 'assert_stdout mine; assert_stderr_contains IllegalAccessError' -cp app.dex Thief
}

test_class_in_a_package_of_the_platform() {
    assemble app.dex "$(printer java/mine/Hello 'const-string v1, "hello"')"
    under_all 'assert_status 1; assert_stderr_contains "Prohibited package name: java.mine"' -cp app.dex java.mine.Hello
}

run_tests "$@"
