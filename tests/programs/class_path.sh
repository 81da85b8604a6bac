#!/bin/bash
# Jars, their manifests, folders and resources, as people really save them.
source "$(dirname "$0")/../lib.sh"

compile_java app "$HERE/fixtures/App.java"
for edition in 1 2 3; do
    java_class "library$edition" Library <<END
package library;
public class Library implements Cloneable { public String toString() { return "edition $edition"; } }
END
done

# pack JAR MANIFEST FOLDER [JAR_OPTION...]: the manifest is a printf format, and goes in byte for byte.
pack() {
    local staging=$(mktemp -d -p "$SCRATCH")
    mkdir -p "$staging/META-INF" "$(dirname "$1")"
    cp -r "$3/." "$staging"
    printf "$2" >"$staging/META-INF/MANIFEST.MF"
    assert "$JAR" --create --no-manifest --file "$1" "${@:4}" -C "$staging" .
}

# assert_prints TEXT ARGUMENT...: all three VMs agree, succeed, and print the text.
assert_prints() {
    assert_like_hotspot "${@:2}"
    assert_status 0
    assert_stdout_contains "$1"
}

test_main_class_of_a_jar() {
    pack app.jar 'Main-Class: App\n' "$WORK/app"
    assert_prints "App ran" -jar app.jar property:java.class.path property:sun.java.command
    run "$ROE" run app.jar echo:--allow-all
    assert_stdout $'App ran\n[--allow-all]'
}

test_stored_jar_with_a_script_in_front() {
    pack plain.jar 'Main-Class: App\n' "$WORK/app" --no-compress
    cat <(echo '#!/bin/sh') plain.jar >app.jar
    assert_prints "App ran" -jar app.jar
}

test_manifest_with_crlf_continued_lines_and_odd_case() {
    pack app.jar 'Manifest-Version: 1.0\r\nmain-class: A\r\n pp\r\n\r\nName: other\r\nMain-Class: Wrong\r\n\r\n' "$WORK/app"
    assert_prints "App ran" -jar app.jar
}

test_paths_with_spaces_and_accents() {
    pack "mes outils/été 100%.jar" 'Main-Class: App\n' "$WORK/app"
    cp -r "$WORK/library1" "mes outils/bibliothèque #1"
    assert_prints "App ran" -jar "mes outils/été 100%.jar" class:App
    assert_prints "edition 1" -cp "mes outils/été 100%.jar:mes outils/bibliothèque #1" App class:library.Library
}

test_arguments_arrive_unchanged() {
    assert_prints "[né 日本]" -cp "$WORK/app" App "echo:né 日本" echo: $'echo:two\nlines' 'echo:*' echo:@file
}

test_class_path_in_a_manifest() {
    pack app.jar 'Main-Class: App\r\nClass-Path: missing.jar  lib/fir\r\n st%%20one.jar\r\n' "$WORK/app"
    pack "lib/first one.jar" 'Class-Path: second.jar ../app.jar\n' "$WORK/app"
    pack lib/second.jar 'Implementation-Version: 2.5\n' "$WORK/library2"
    GRANTS=(--allow-read lib)
    assert_prints "edition 2" -jar app.jar class:library.Library
}

test_class_path_in_a_manifest_needs_a_grant() {
    pack app.jar 'Main-Class: App\nClass-Path: other.jar\n' "$WORK/app"
    pack other.jar '' "$WORK/library1"
    run "$ROE" run app.jar class:library.Library
    assert_status 1
    assert_stderr_contains --allow-read
}

test_class_path_in_a_manifest_reaches_system_jars() {
    pack app.jar 'Main-Class: App\nClass-Path: /usr/share/java/junit4.jar\n' "$WORK/app"
    assert_prints junit4 -jar app.jar resource:junit/runner/Version.class
}

test_multi_release_jar() {
    mkdir -p content/META-INF/versions
    cp -r "$WORK/library1/." content
    cp -r "$WORK/library2" content/META-INF/versions/11
    cp -r "$WORK/library3" content/META-INF/versions/18
    pack multi.jar 'Multi-Release: true\n' content
    pack single.jar 'Manifest-Version: 1.0\n' content
    assert_prints "edition 2" -cp "$WORK/app:multi.jar" App class:library.Library
    assert_prints "edition 1" -cp "$WORK/app:single.jar" App class:library.Library
}

test_add_opens_in_a_manifest() {
    pack app.jar 'Main-Class: App\nAdd-Opens: java.base/java.util java.base/java.io\n' "$WORK/app"
    assert_prints true -jar app.jar open:java.util open:java.io open:java.lang
    assert_prints false -cp app.jar App open:java.util
}

test_first_entry_wins() {
    pack one.jar '' "$WORK/library1"
    assert_prints "edition 1" -cp "missing:$WORK/app:one.jar:$WORK/library2" App class:library.Library
    assert_prints "edition 2" -cp "$WORK/app:$WORK/library2:one.jar" App class:library.Library
}

test_wildcard_and_argument_file() {
    pack lib/one.jar '' "$WORK/library1"
    printf '# options\r\n\r\n-cp "%s:lib/*"\r\n-Dkey="two words"\r\n' "$WORK/app" >options
    assert_prints "two words" @options App class:library.Library property:key property:java.class.path
}

test_resources_and_services() {
    cp -r "$WORK/library1" content
    mkdir -p content/META-INF/services folder
    printf '# comment\r\nlibrary.Library\r\n' >content/META-INF/services/java.lang.Cloneable
    echo "in the jar" >"content/à lire.txt"
    echo "in the folder" >"folder/à lire.txt"
    pack library.jar '' content
    assert_prints "in the folder" -cp "$WORK/app:library.jar:folder" App "resource:à lire.txt" service:java.lang.Cloneable
}

test_class_path_urls() {
    java_class urls Urls <<'END'
import java.net.URL;
import java.util.Collections;
public class Urls {
    public static void main(String[] arguments) throws Exception {
        URL.setURLStreamHandlerFactory(protocol -> {
            if (protocol.equals("jar")) System.out.println("the app's factory was asked");
            return null;
        });
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        System.out.println(Collections.list(loader.getResources("library/Library.class")));
        var field = loader.getClass().getSuperclass().getDeclaredField("ucp");
        field.setAccessible(true);
        Object search = field.get(loader);
        for (URL url : (URL[]) search.getClass().getMethod("getURLs").invoke(search)) System.out.println(url);
    }
}
END
    local folder='a #1;%/b' path
    pack "$folder/one.jar" '' "$WORK/library1"
    cp -r "$WORK/library2" 'with:colon' && cp -r "$WORK/library3" é
    ln -s "$folder" near && ln -s with:colon far && ln -s é accent
    for path in "near/one.jar:far/:near/../b:$folder/one.jar::" near/one.jar:missing:far near/one.jar:accent:é; do
        assert_prints one.jar --add-opens java.base/jdk.internal.loader=ALL-UNNAMED -cp "urls:$path" Urls
    done
}

test_changed_code_is_not_taken_from_the_cache() {
    for edition in 1 2; do
        pack library.jar '' "$WORK/library$edition" --no-compress
        mkdir -p folder && cp -r "$WORK/library$edition/." folder
        touch -d 2020-01-01 library.jar folder/library/Library.class
        assert_prints "edition $edition" -cp "$WORK/app:library.jar" App class:library.Library
        assert_prints "edition $edition" -cp "$WORK/app:folder" App class:library.Library
    done
}

test_module_path() {
    mkdir -p source/greeter
    echo 'module greeter { requires java.logging; }' >source/module-info.java
    echo 'package greeter; public class Main {
        public static void main(String[] args) { System.out.println(Main.class.getModule()); } }' >source/greeter/Main.java
    compile_java modules/greeter source/module-info.java source/greeter/Main.java
    assert_prints "module greeter" -p modules -m greeter/greeter.Main
}

test_example_app() {
    compile_java classes "$ROOT/examples/Tour.java"
    run "$ROE" run -cp classes Tour
    assert_status 0
    assert_stdout_contains "The sandbox hides the current folder"
}

run_tests "$@"
