#!/bin/bash
# A source file is compiled once for each content, by a confined job, and runs as under `java`.
source "$(dirname "$0")/common.sh"

# write_main FILE STATEMENTS [TEXT_AFTER_THE_CLASS]
write_main() {
    echo "import java.util.*;
        public class Main { public static void main(String[] args) throws Exception { $2 } } ${3:-}" >"$1"
}

# assert_all_alike ARGUMENT...: standard error is HotSpot's too.
assert_all_alike() {
    run "${HOTSPOT[@]}" "$@"
    local expected_status=$status
    cp "$STDOUT" "$SCRATCH/expected.out" && cp "$STDERR" "$SCRATCH/expected.err"
    local check='assert_status $expected_status
        assert_same_files "$SCRATCH/expected.out" "$STDOUT"
        assert_same_files "$SCRATCH/expected.err" "$STDERR"'
    run "$ROE" run "$@"
    eval "$check"
    run "$ROEVM" "$@"
    eval "$check"
}

# javac makes a class for a lambda that the boot image cannot link, even though it is preloaded.
assert_compiles_nothing() {
    run "$ROE" run -verbose:class "$@"
    assert_not grep -F "load] com.sun.tools.javac." "$STDOUT"
}

test_runs_as_under_java_and_is_compiled_once() {
    write_main "Mon été.java" 'System.out.println(List.of(new Pair(1, "é"), List.of(args), Main.class.getClassLoader().getClass(),
        Main.class.getProtectionDomain().getCodeSource().getLocation(), System.getProperty("jdk.launcher.sourcefile"),
        Main.class.getResourceAsStream("Pair.class").read()));' 'record Pair(int number, String text) {}'
    assert_all_alike "Mon été.java" one "two words"
    assert_stdout_contains "text=é"
    local before=$(count_files .odex)
    touch "Mon été.java"
    assert_compiles_nothing "Mon été.java"
    assert_equal "$before" "$(count_files .odex)"
    sed -i 's/Pair(1/Pair(2/' "Mon été.java"
    under_both 'assert_stdout_contains number=2' "Mon été.java"
}

test_warnings_and_uncaught_exception() {
    write_main Main.java 'new ArrayList().add(1); throw new IllegalStateException("thrown");'
    assert_all_alike Main.java
    assert_stderr_contains unchecked
    assert_stderr_contains "IllegalStateException: thrown"
    assert_compiles_nothing Main.java
}

test_compile_error_is_kept_too() {
    write_main Main.java 'int number = "text";'
    assert_all_alike Main.java
    assert_stderr_contains "error: compilation failed"
    assert_compiles_nothing Main.java
}

test_no_main_method_or_no_file() {
    echo 'class Idle {}' >Idle.java
    assert_all_alike Idle.java
    under_both 'assert_status 1; assert_stderr_contains Absent.java' Absent.java
}

test_jars_on_the_class_path() {
    write_main Main.java 'System.out.println(library.Library.EDITION + " " + org.hamcrest.Matcher.class);'
    for edition in 1 2; do
        java_classes classes "package library; public class Library { public static final int EDITION = $edition; }"
        pack library.jar classes 'Class-Path: /usr/share/java/hamcrest.jar\n'
        under_both "assert_stdout '$edition interface org.hamcrest.Matcher'" -cp library.jar Main.java
    done
    assert_compiles_nothing -cp library.jar Main.java
}

test_javac_cannot_read_a_jar_outside_the_grants() {
    write_main Main.java 'System.out.println(Answers.SECRET);'
    java_classes classes 'public class Answers { public static final String SECRET = "forty-two"; }'
    pack answers.jar classes
    mkdir nothing && pack mine.jar nothing 'Class-Path: answers.jar\n'
    run "$ROEVM" -cp mine.jar Main.java
    assert_stdout forty-two
    run "$ROE" run -cp mine.jar Main.java
    assert_status 1
    assert_stdout ""
}

test_classes_in_folders_are_seen_where_the_app_may_read_them() {
    write_main Main.java 'System.out.println(new Random().getClass());'
    write_main Needy.java 'System.out.println(Helper.NAME);'
    under_both 'assert_stdout "class java.util.Random"' Main.java
    java_classes . 'public class Random {}' 'public class Helper { public static final String NAME = "helper"; }'
    GRANTS=(--allow-read .)
    assert_prints "class Random" Main.java
    assert_prints helper Needy.java
    run "$ROE" run -verbose:class -cp . Needy.java
    assert_stdout_contains helper
    assert_stdout_contains "load] com.sun.tools.javac."
    run "$ROE" run Needy.java
    assert_status 1
    assert_stderr_contains "cannot find symbol"
}

test_source_is_read_in_the_default_charset() {
    write_main Main.java 'System.out.println("é".length());'
    under_both 'assert_stdout 1' Main.java
    LANG=C assert_prints 2 Main.java
}

run_tests "$@"
