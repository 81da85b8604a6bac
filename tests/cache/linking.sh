#!/bin/bash
# What was verified and linked ahead of time must not show: each class meets the errors and layouts that `java` gives it.
source "$(dirname "$0")/common.sh"

# user NAME EXPRESSION: the source of a class that prints the expression's value.
user() {
    echo "${1%.*}" | sed '/^[A-Z]/d; s/.*/package &;/'
    echo "public class ${1#*.} { public String toString() { return \"${1#*.} got \" + ($2); } }"
}

# The outsiders are compiled while everything is public. Each has a twin inside the package, which is run first.
USES=('new p.Target().field' 'p.Target.shared' 'new p.Target().method()' 'p.Target.function()' 'new p.Target(1).open'
    'p.Hidden.class.getName()' '((java.util.function.IntSupplier) p.Target::function).getAsInt()')
TARGET='package p; public class Target { public int open; public Target() {} ACCESS Target(int value) { open = value; }
    ACCESS int field = 1; ACCESS static int shared = 2; ACCESS int method() { return 3; } ACCESS static int function() { return 4; } }'
sources=() USERS=()
for index in "${!USES[@]}"; do
    sources+=("$(user p.Inside$index "${USES[index]}")" "$(user q.Outside$index "${USES[index]}")")
    USERS+=(p.Inside$index q.Outside$index q.Outside$index p.Inside$index)
done
java_classes users "${sources[@]}" "${TARGET//ACCESS/public}" 'package p; public class Hidden {}'
java_classes closed "${TARGET//ACCESS/} class Hidden {}"
mkdir -p open/p && mv users/p/{Target,Hidden}.class open/p

# assert_outsiders_refused CLASS_PATH
assert_outsiders_refused() {
    assert_prints "Inside0 got 1" -cp "$PROBE:$1" Probe "${USERS[@]}"
    assert_equal $((2 * ${#USES[@]})) "$(grep -c '^q.Outside.: IllegalAccessError' "$STDOUT")"
}

test_access_within_one_jar() {
    cp -r "$WORK/users" both && cp -r "$WORK/closed/." both
    pack app.jar both
    assert_outsiders_refused app.jar
}

test_access_to_another_jar() {
    pack users.jar "$WORK/users" && pack closed.jar "$WORK/closed"
    assert_outsiders_refused users.jar:closed.jar
}

test_access_to_a_class_in_a_folder() {
    pack users.jar "$WORK/users"
    assert_outsiders_refused "users.jar:$WORK/closed"
}

test_access_to_a_class_that_a_folder_replaces() {
    pack users.jar "$WORK/users" && pack open.jar "$WORK/open"
    assert_prints "Outside6 got 4" -cp "$PROBE:users.jar:open.jar:$WORK/closed" Probe "${USERS[@]}"
    assert_outsiders_refused "users.jar:$WORK/closed:open.jar"
}

test_access_by_a_class_whose_superclass_is_in_a_folder() {
    local owner='public class Owner { ACCESS static int secret = 7; public String toString() { return "own " + secret; } }'
    java_classes classes "${owner/ACCESS/public}" 'public class Base {}' \
        'public class Thief extends Base { public String toString() { return "stole " + Owner.secret; } }'
    java_classes classes "${owner/ACCESS/private}"
    mkdir folder && mv classes/Base.class folder
    pack app.jar classes
    assert_prints "Thief: IllegalAccessError" -cp "$PROBE:app.jar:folder" Probe Owner Thief
}

test_access_to_the_jdk_follows_add_exports() {
    java_class classes Prying --add-exports java.base/jdk.internal.misc=ALL-UNNAMED <<<"$(user Prying 'jdk.internal.misc.VM.isBooted()')"
    pack app.jar classes
    assert_prints "got true" --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -cp "$PROBE:app.jar" Probe Prying
    assert_prints IllegalAccessError -cp "$PROBE:app.jar" Probe Prying
}

# Derived's fields and virtual methods lie elsewhere when Base is the wide one.
java_classes "$WORK/narrow" 'public class Base { int a = 1; int first() { return 10; } }' \
    'public class Derived extends Base { int b = 2; String c = "three"; int second() { return 20; } }' \
    "$(user Early '"nothing"')" \
    'public class Client { public String toString() { Derived d = new Derived(); d.b += 5;
        return "layout " + d.a + " " + d.b + " " + d.c + " " + d.first() + " " + d.second(); } }'
java_classes "$WORK/wide" 'public class Base { long x = -1, y = -1; Object z = this; int a = 100;
    int extra() { return -1; } int more() { return -2; } int first() { return 1000; } }'
WIDE="layout 100 7 three 1000 20"

test_superclass_in_a_folder() {
    cp -r "$WORK/narrow" classes && mkdir folder && mv classes/Base.class folder
    pack app.jar classes
    assert_prints "layout 1 7 three 10 20" -cp "$PROBE:app.jar:folder" Probe Client
    assert_prints "$WIDE" -cp "$PROBE:app.jar:$WORK/wide" Probe Client
    assert_prints NoClassDefFoundError -cp "$PROBE:app.jar" Probe Client Client
}

test_layout_replaced_by_a_folder() {
    pack app.jar "$WORK/narrow"
    assert_prints "layout 1 7 three 10 20" -cp "$PROBE:app.jar:$WORK/wide" Probe Early Client
    assert_prints "$WIDE" -cp "$PROBE:$WORK/wide:app.jar" Probe Early Client
}

test_layout_replaced_by_define_class() {
    pack app.jar "$WORK/narrow"
    GRANTS=(--allow-read "$WORK/wide")
    assert_prints "$WIDE" -cp "$PROBE:app.jar" Probe Early "define:$WORK/wide/Base.class" Client
    assert_prints "define: LinkageError" -cp "$PROBE:app.jar" Probe Client "define:$WORK/wide/Base.class" Client
}

test_layout_replaced_by_a_file_that_appears() {
    pack app.jar "$WORK/narrow"
    mkdir folder
    local launch=(-cp "$PROBE:folder:app.jar" Probe Early "copy:$WORK/wide/Base.class:folder/Base.class" Client)
    run "$ROEVM" "${launch[@]}"
    assert_stdout_contains "$WIDE"
}

test_layout_replaced_by_a_module() {
    java_classes classes 'package m; public class Base { public int a = 1; }' \
        'public class Derived extends m.Base { int b = 2; public String toString() { return "layout " + a + " " + b; } }'
    java_classes module 'package m; public class Base { long x = -1; int y = -1; public int a = 100; }'
    pack app.jar classes && pack wide.jar module
    assert_prints "layout 100 2" -p wide.jar --add-modules wide -cp "$PROBE:app.jar" Probe Derived
}

# Keeper was verified on the understanding that a Dog is an Animal.
java_classes "$WORK/related" 'public class Animal { String name = "animal"; }' 'public class Dog extends Animal {}' \
    'public class Keeper { static Animal pet() { return new Dog(); } public String toString() { return pet().name; } }' \
    'public class Idle { static Animal pet() { return new Dog(); } public String toString() { return "idle"; } }'
java_classes "$WORK/unrelated" 'public class Dog { int number = 0x12345678; }'

test_verify_error_from_a_cached_jar() {
    cp -r "$WORK/related" classes && cp "$WORK/unrelated/Dog.class" classes
    pack app.jar classes
    assert_prints $'Keeper: VerifyError' -cp "$PROBE:app.jar" Probe Keeper Keeper Idle
}

test_verification_is_redone_when_a_folder_changes_the_hierarchy() {
    pack app.jar "$WORK/related"
    assert_prints animal -cp "$PROBE:app.jar" Probe Keeper
    assert_prints "Idle: VerifyError" -cp "$PROBE:$WORK/unrelated:app.jar" Probe Idle Keeper
}

test_define_class_cannot_undo_verification() {
    pack app.jar "$WORK/related"
    GRANTS=(--allow-read "$WORK/unrelated")
    assert_prints "define: LinkageError" -cp "$PROBE:app.jar" Probe Idle "define:$WORK/unrelated/Dog.class" Keeper
    assert_prints "Keeper: VerifyError" -cp "$PROBE:app.jar" Probe "define:$WORK/unrelated/Dog.class" Keeper
}

test_file_that_appears_and_undoes_verification_ends_the_app() {
    pack app.jar "$WORK/related"
    mkdir folder
    run "$ROEVM" -cp "$PROBE:folder:app.jar" Probe Idle "copy:$WORK/unrelated/Dog.class:folder/Dog.class" Dog
    assert_status 1
    assert_stderr_contains "roe: the class path changed"
}

test_many_threads_load_the_same_classes() {
    java_class classes Race <<END
package race;
import java.util.*;
import java.util.concurrent.*;
public class Race {
    static class C0 { static final Object MARK = new Object(); }
    $(for index in {1..60}; do echo "static class C$index extends C$((index / 2)) { int f$index; }"; done)
    public static void main(String[] args) throws Exception {
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        CyclicBarrier together = new CyclicBarrier(8);
        ExecutorService pool = Executors.newFixedThreadPool(8);
        Callable<Object> task = () -> {
            for (int i = 60; i >= 0; i--) {
                together.await();
                Class<?> type = Class.forName("race.Race\$C" + i);
                Collections.addAll(seen, type, type.getSuperclass(), type.getPackage(), type.getProtectionDomain(), C0.MARK);
            }
            return null;
        };
        for (Future<Object> result : pool.invokeAll(Collections.nCopies(8, task))) result.get();
        pool.shutdown();
        System.out.println(seen.size() + " distinct");
    }
}
END
    pack app.jar classes 'Implementation-Version: 1\nSealed: true\n'
    for path in app.jar classes; do
        assert_prints "65 distinct" -cp $path race.Race
        for _ in {1..5}; do under_both 'assert_stdout "65 distinct"' -cp $path race.Race; done
    done
}

run_tests "$@"
