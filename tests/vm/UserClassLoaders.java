// no-dex: it reads its own class files
import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;

/** Each loader has its own classes and statics, and the VM asks it for a name only once. */
public class UserClassLoaders {
    public static class Counter implements IntSupplier {
        static int count;

        @Override public int getAsInt() { return ++count + new StringBuilder().length(); }
    }

    static class Isolating extends ClassLoader {
        final List<String> requests = new ArrayList<>();

        Isolating(String name) { super(name, null); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requests.add(name);
            if (name.equals("Nothing")) return null;
            if (name.equals("Impostor")) return String.class;
            if (name.equals("Trouble")) throw new IllegalStateException();
            return name.endsWith("$Counter") ? define(name) : super.loadClass(name, resolve);
        }

        Class<?> define(String name) throws ClassNotFoundException {
            try (InputStream in = getSystemResourceAsStream(name + ".class")) {
                ByteBuffer bytes = ByteBuffer.allocateDirect(4096).put(in.readAllBytes()).flip();
                return defineClass(name, bytes, (ProtectionDomain) null);
            } catch (IOException thrown) {
                throw new ClassNotFoundException(name, thrown);
            }
        }

        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    public static void main(String[] args) throws Throwable {
        String name = Counter.class.getName();
        Isolating first = new Isolating("first"), second = new Isolating("second");
        line(first.loaded(name));
        for (Isolating loader : List.of(first, first, second)) {
            Class<?> type = Class.forName(name, true, loader);
            IntSupplier counter = (IntSupplier) type.getConstructor().newInstance();
            line(counter.getAsInt(), counter instanceof Counter, type.getClassLoader().getName(),
                loader.loaded(name) == type,
                type.arrayType().getClassLoader() == loader, type.getModule() == loader.getUnnamedModule());
        }
        line(Collections.frequency(first.requests, name),
            Collections.frequency(first.requests, "java.lang.StringBuilder"),
            first.loaded("java.lang.StringBuilder"), Counter.count);
        attempt("defined twice", () -> first.define(name));
        for (String odd : List.of("Nothing", "Impostor", "Trouble")) {
            attempt(odd, () -> Class.forName(odd, false, first));
        }
    }
}
