#!/bin/bash
# A class from the cache is the one that `java` would find, with the same package and code source.
source "$(dirname "$0")/common.sh"

make_editions
java_classes other 'package library; public class Other { public String toString() { return "other"; } }'
mkdir nothing
GRANTS=(--allow-read .)

# assert_finds TEXT CLASS_PATH
assert_finds() {
    assert_prints "$1" -cp "$PROBE:$2" Probe library.Library about:library.Library
}

test_linked_jars_come_before_the_next_entry() {
    pack app.jar "$WORK/nothing" 'Class-Path: lib/middle.jar two.jar\n'
    pack lib/middle.jar "$WORK/nothing" 'Class-Path: ../one.jar\n'
    pack one.jar "$WORK/edition1"
    pack two.jar "$WORK/edition2"
    assert_finds "edition 1" "app.jar:$WORK/edition3:two.jar"
    assert_finds "edition 2" two.jar:app.jar
    assert_finds "edition 3" "lib:$WORK/edition3:app.jar"
}

test_linked_folder_needs_its_slash() {
    cp -r "$WORK/edition1" folder
    pack two.jar "$WORK/edition2"
    pack with.jar "$WORK/nothing" 'Class-Path: folder/ two.jar\n'
    pack without.jar "$WORK/nothing" 'Class-Path: folder two.jar\n'
    pack folder/dot.jar "$WORK/nothing" 'Class-Path: . ../two.jar\n'
    assert_finds "edition 1" with.jar
    assert_finds "edition 2" without.jar
    assert_finds "edition 1" folder/dot.jar
}

test_cycles_and_repeats() {
    pack a.jar "$WORK/nothing" 'Class-Path: a.jar b.jar ./b.jar loop/a.jar\n'
    pack b.jar "$WORK/other" 'Class-Path: a.jar\n'
    pack one.jar "$WORK/edition1"
    ln -s . loop && ln -s b.jar again.jar
    assert_finds "edition 1" "a.jar:a.jar:again.jar:$PWD/b.jar:one.jar:$WORK/edition2:one.jar"
}

test_links_are_resolved_only_in_given_paths() {
    pack real/app.jar "$WORK/nothing" 'Class-Path: library.jar\n'
    pack real/library.jar "$WORK/edition1"
    pack two.jar "$WORK/edition2"
    ln -s real/app.jar link.jar && ln -s two.jar library.jar
    pack outer.jar "$WORK/nothing" 'Class-Path: link.jar\n'
    assert_finds "edition 1" link.jar
    assert_finds "$PWD/library.jar" outer.jar
    assert_finds "$PWD/two.jar" library.jar
}

test_urls_in_a_manifest() {
    pack "é 1%.jar" "$WORK/edition1"
    pack two.jar "$WORK/edition2"
    local entry
    for entry in '%%c3%%a9%%201%%25.jar' "file:$PWD/%%c3%%a9%%201%%25.jar" "file://$PWD/%%c3%%a9%%201%%25.jar" \
        'absent/../%%c3%%a9%%201%%25.jar' 'two.jar#fragment'; do
        pack app.jar "$WORK/nothing" "Class-Path: absent.jar\n  ${entry:0:60}\n ${entry:60}\n"
        assert_finds edition "app.jar:$WORK/edition3"
    done
}

test_entry_outside_the_grants_never_comes_from_the_cache() {
    pack mine/app.jar "$WORK/nothing" 'Class-Path: ../theirs/one.jar link.jar\n'
    pack theirs/one.jar "$WORK/edition1"
    ln -s ../theirs/one.jar mine/link.jar
    assert_finds "edition 1" mine/app.jar
    run "$ROE" run --allow-read mine -cp "$PROBE:mine/app.jar" Probe library.Library
    assert_stdout "library.Library: ClassNotFoundException"
    assert_stderr_contains "--allow-read $PWD/theirs/one.jar"
    assert_equal 1 "$(wc -l <"$STDERR")"
}

test_files_that_hold_nothing_are_passed_over() {
    : >zero.jar
    echo "text" >text.jar
    { printf 'PK\5\6' && head -c 18 /dev/zero; } >empty.jar
    pack one.jar "$WORK/edition1"
    pack cut.jar "$WORK/edition2" && truncate -s -30 cut.jar
    local path=zero.jar:text.jar:empty.jar:cut.jar:one.jar
    assert_finds "edition 1" $path
    run "$ROEVM" -verbose:class -cp "$PROBE:$path" Probe library.Library
    assert_stdout_contains "library.Library source: one.jar"
}

test_damaged_class_hides_a_later_one() {
    cp -r "$WORK/edition1" damaged && truncate -s 100 damaged/library/Library.class
    pack damaged.jar damaged
    pack two.jar "$WORK/edition2"
    assert_finds ClassFormatError damaged.jar:two.jar
}

test_later_of_two_entries_with_one_name_wins() {
    cp -r "$WORK/edition1" content
    pack twice.jar content '' -0
    mv content/library content/librarx && cp "$WORK/edition2/library/Library.class" content/librarx
    (cd content && zip --quiet -0 ../twice.jar librarx/Library.class)
    LC_ALL=C sed -i 's/librarx/library/g' twice.jar
    assert_finds "edition 2" twice.jar
}

test_malformed_manifest() {
    pack bad.jar "$WORK/edition1" 'no colon\n'
    pack linking.jar "$WORK/edition1" 'Class-Path: absent.jar\nno colon\n'
    pack two.jar "$WORK/edition2"
    assert_finds ClassNotFoundException bad.jar:two.jar
    assert_finds "edition 2" linking.jar:two.jar
}

test_index_takes_the_place_of_class_path() {
    pack one.jar "$WORK/edition1"
    pack two.jar "$WORK/edition2"
    mkdir -p content/META-INF
    printf 'JarIndex-Version: 1.0\n\napp.jar\nMETA-INF\n\n' >content/META-INF/INDEX.LIST
    pack app.jar content 'Class-Path: one.jar\n'
    assert_finds "edition 2" app.jar:two.jar
    printf 'one.jar\nlibrary\n\n' >>content/META-INF/INDEX.LIST
    pack app.jar content
    assert_finds "edition 1" app.jar:two.jar
}

test_zip64_comment_and_script() {
    pack wide.jar "$WORK/edition1" '' --force-zip64
    pack plain.jar "$WORK/edition2"
    zip --quiet --archive-comment plain.jar <<<"a comment"
    cat <(printf '#!/bin/sh\nexit\n') plain.jar >script.jar
    assert_finds "edition 1" wide.jar
    assert_finds "edition 2" script.jar
    run "$ROEVM" -verbose:class -cp "$PROBE:script.jar" Probe library.Library
    assert_stdout_contains "library.Library source: script.jar"
    run "$ROEVM" -verbose:class -cp "$PROBE:wide.jar" Probe library.Library
    assert_stdout_contains "library.Library source: wide.jar"
    pack app.jar "$PROBE" 'Main-Class: Probe\nClass-Path: wide.jar\n' --force-zip64
    assert_prints "edition 1" -jar app.jar library.Library
}

test_multi_release_obeys_its_properties() {
    mkdir -p content/META-INF/versions
    cp -r "$WORK/edition1/." content
    cp -r "$WORK/edition2" content/META-INF/versions/9
    cp -r "$WORK/edition3" content/META-INF/versions/17
    cp -r "$WORK/other/." content/META-INF/versions/9
    pack multi.jar content 'multi-release: TRUE\n'
    local launch=(-cp "$PROBE:multi.jar" Probe library.Library library.Other about:library.Library)
    assert_prints "edition 3" "${launch[@]}"
    assert_prints "edition 2" -Djdk.util.jar.version=11 "${launch[@]}"
    assert_prints "edition 1" -Djdk.util.jar.enableMultiRelease=false "${launch[@]}"
}

test_a_relative_class_path_starts_at_user_dir() {
    mkdir elsewhere
    cp -r "$WORK/edition1" classes
    cp -r "$WORK/edition2" elsewhere/classes
    GRANTS=(--allow-read elsewhere)
    assert_like_hotspot "-Duser.dir=$PWD/elsewhere" -cp "$PROBE:classes" Probe library.Library
    assert_stdout_contains "edition 2"
}

test_package_versions() {
    pack one.jar "$WORK/edition1" 'Implementation-Title: Bibliothèque\nImplementation-Version: 1\nSpecification-Version: 3\n
Name: library/\nImplementation-Version: 1.5\n\nName: other/\nImplementation-Vendor: wrong\n'
    pack other.jar "$WORK/other"
    local path=$PROBE:one.jar:other.jar
    assert_prints "[Bibliothèque, 1.5, null, 3]" -cp "$path" Probe about:library.Library about:library.Other
    assert_prints "[null, null, null, null]" -cp "$path" Probe about:library.Other about:library.Library
}

test_sealed_package() {
    pack one.jar "$WORK/edition1" 'Sealed: true\n'
    pack section.jar "$WORK/edition1" '\nName: library/\nSealed: true\n'
    pack other.jar "$WORK/other"
    for path in one.jar:other.jar "section.jar:$WORK/other"; do
        assert_prints "library.Other: SecurityException" -cp "$PROBE:$path" Probe about:library.Library library.Other
        assert_prints "library.Library: SecurityException" -cp "$PROBE:$path" Probe library.Other library.Library
    done
}

test_signed_jar() {
    pack signed.jar "$WORK/edition1"
    pack other.jar "$WORK/other"
    local keys=(-keystore keys -storepass password)
    assert "$JDK/bin/keytool" "${keys[@]}" -genkeypair -alias key -keyalg EC -dname CN=test
    assert "$JDK/bin/jarsigner" "${keys[@]}" signed.jar key
    local path=$PROBE:signed.jar:other.jar
    assert_prints "signed=true" -cp "$path" Probe about:library.Library library.Other
    assert_stdout_contains "library.Other: SecurityException"
    assert_prints "library.Library: SecurityException" -cp "$path" Probe library.Other library.Library
    (cd "$WORK/edition2" && zip --quiet "$OLDPWD/signed.jar" library/Library.class)
    assert_finds SecurityException signed.jar
}

test_names_beyond_ascii() {
    java_class classes Names <<'END'
package été;
public class Names {
    static class Über { int größe = 1; }
    static class 日本 extends Über {}
    static class 𝒜 extends 日本 {}
    public String toString() { return "size " + new 𝒜().größe; }
}
END
    assert "$JAR" --create --file names.jar -C classes .
    assert_prints "size 1" -cp "$PROBE:names.jar" Probe été.Names 'about:été.Names$𝒜'
    assert_prints "size 1" -cp "$PROBE:classes:names.jar" Probe été.Names 'about:été.Names$日本'
}

run_tests "$@"
