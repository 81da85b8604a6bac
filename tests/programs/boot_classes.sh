#!/bin/bash
# --patch-module and -Xbootclasspath/a.
source "$(dirname "$0")/../lib.sh"

java_class classes Where <<'END'
public class Where {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            Class<?> found = Class.forName(name);
            ClassLoader loader = found.getClassLoader();
            System.out.println(found + " " + found.getModule().getName() + " " + (loader == null ? null : loader.getName())
                + " " + found.getPackage() + " " + found.getField("EDITION").get(null) + " "
                + found.getResource(found.getSimpleName() + ".class").getProtocol());
        }
    }
}
END

# edition FOLDER CLASS NUMBER [MODULE]: compiles a class that has that number.
edition() {
    local source=source-$1/${2//.//}.java
    mkdir -p "${source%/*}"
    echo "package ${2%.*}; public class ${2##*.} { public static int EDITION = $3; }" >"$source"
    compile_java "$1" ${4:+--patch-module "$4=source-$1"} "$source"
}

test_appended_classes_come_before_the_class_path() {
    edition first library.One 1
    edition second library.One 2
    edition second other.Two 2
    (cd second && zip --quiet --recurse-paths ../second.jar .)
    assert_like_hotspot -Xbootclasspath/a:missing:first -Xbootclasspath/a:second.jar -cp "$WORK/classes:second.jar" \
        Where library.One other.Two
    assert_stdout_contains "library.One null null package library 1 file"
}

test_patches_add_and_replace_classes() {
    edition base java.util.Added 1 java.base
    edition base java.util.Stack 2 java.base
    edition base fresh.Inside 3 java.base
    edition sql java.sql.Time 4 java.sql
    (cd base && zip --quiet --recurse-paths ../base.jar .)
    assert_like_hotspot --patch-module java.base=base.jar --patch-module=java.sql=sql \
        --add-exports java.base/fresh=ALL-UNNAMED -cp "$WORK/classes" \
        Where java.util.Added java.util.Stack fresh.Inside java.sql.Time
    assert_stdout_contains "java.sql.Time java.sql platform package java.sql 4"
}

test_a_class_that_the_boot_needs_can_be_patched() {
    mkdir -p source/java/lang
    echo 'package java.lang; public final class Void {
        public static final Class<Void> TYPE = (Class<Void>) Class.getPrimitiveClass("void");
        public static int EDITION = 5; }' >source/java/lang/Void.java
    echo 'package java.lang; public interface Cloneable { int EDITION = 6; }' >source/java/lang/Cloneable.java
    compile_java base --patch-module java.base=source source/java/lang/*.java
    assert_like_hotspot --patch-module java.base=base -cp "$WORK/classes" Where java.lang.Void java.lang.Cloneable
    assert_stdout_contains "package java.lang 6"
}

run_tests "$@"
