#!/bin/bash
# Apps that are packed or started in the less usual ways.
source "$(dirname "$0")/../lib.sh"

test_jars_nested_in_a_jar() {
    java_class outer Launcher <<'END'
import java.net.*;
import java.nio.file.*;

/** Loads from the inner jar through a URL scheme of its own, as Spring Boot's launcher does. */
public class Launcher {
    public static void main(String[] args) throws Exception {
        Path self = Path.of(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        FileSystem inner = FileSystems.newFileSystem(FileSystems.newFileSystem(self).getPath("lib/inner.jar"));
        URL root = new URL("nested", null, -1, "/", new URLStreamHandler() {
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    public void connect() {}
                    public java.io.InputStream getInputStream() throws java.io.IOException {
                        return Files.newInputStream(inner.getPath(url.getPath()));
                    }
                };
            }
        });
        new URLClassLoader(new URL[] {root}).loadClass("Inner").getMethod("run").invoke(null);
    }
}
END
    java_class inner Inner <<'END'
public class Inner {
    public static void run() {
        Runnable lambda = () -> System.out.println("from " + Inner.class.getProtectionDomain().getCodeSource());
        lambda.run();
    }
}
END
    mkdir -p outer/lib outer/META-INF
    echo "Main-Class: Launcher" >outer/META-INF/MANIFEST.MF
    (cd inner && zip --quiet -X ../outer/lib/inner.jar Inner.class)
    (cd outer && zip --quiet -0 -X --recurse-paths ../plain.jar .)
    cat <(printf '#!/bin/sh\nexec java -jar "$0"\n') plain.jar >app.jar
    assert_like_hotspot -jar app.jar
    assert_stdout_contains "from (nested:/"
}

test_modular_and_automatic_jars_with_a_service() {
    mkdir -p source/app modules
    java_class plain Greeter <<<'package plain; public class Greeter implements Runnable {
        public void run() { System.out.println(getClass().getModule().getDescriptor()); } }'
    mkdir -p plain/META-INF/services
    echo plain.Greeter >plain/META-INF/services/java.lang.Runnable
    (cd plain && zip --quiet --recurse-paths ../modules/plain-1.2.jar .)
    echo 'module app { uses Runnable; }' >source/module-info.java
    echo 'package app; public class Main { public static void main(String[] args) throws Exception {
        java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run);
        System.out.println(new Throwable().getStackTrace()[0] + " " + ModuleLayer.boot().findModule("java.se")); } }' \
        >source/app/Main.java
    compile_java app source/module-info.java source/app/Main.java
    assert "$JAR" --create --file modules/app.jar --main-class app.Main --module-version 3 -C app .
    assert_like_hotspot -p modules -m app
    assert_stdout_contains "plain@1.2"
    assert_like_hotspot -p modules -m absent
    assert_like_hotspot --list-modules -p modules -m app
    assert_like_hotspot -p modules -d app
    assert_like_hotspot -p modules --describe-module=absent
    assert_like_hotspot -p modules --validate-modules
    run "$ROEVM" --show-module-resolution -p modules -m app
    assert grep -q '^root app file:' "$STDOUT"
}

test_security_manager_with_a_policy_file() {
    java_class classes Confined <<'END'
public class Confined {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                System.out.println(name + " " + (System.getProperty(name) != null));
            } catch (SecurityException refusal) {
                System.out.println(refusal);
            }
        }
    }
}
END
    (cd classes && zip --quiet ../app.jar Confined.class)
    echo "grant codeBase \"file:$(pwd -P)/app.jar\" { permission java.util.PropertyPermission \"user.dir\", \"read\"; };" >policy
    GRANTS=(--allow-read policy)
    local place
    for place in classes app.jar; do
        assert_like_hotspot -Djava.security.manager -Djava.security.policy=policy -cp $place Confined user.dir user.home
    done
    assert_stdout_contains "user.dir true"
    assert_stdout_contains 'access denied ("java.util.PropertyPermission" "user.home" "read")'
}

run_tests "$@"
