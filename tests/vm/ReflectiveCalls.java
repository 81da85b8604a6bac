import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

/** Method.invoke and newInstance unbox, widen, dispatch and wrap, before and after inflation. */
public class ReflectiveCalls {
    public static class Callee {
        public Callee() {}
        private Callee(long value) { if (value < 0) throw new IllegalStateException(); }
        public String name() { return "callee"; }
        private String own() { return "private"; }
        public static double widen(short s, int i, long l, float f, double d) { return s + i + l + f + d; }
        public static char letter(boolean upper) { return upper ? 'A' : 'a'; }
        public static byte fail() throws IOException { throw new IOException(); }
        public static void nothing() {}
    }

    public static void main(String[] args) throws Throwable {
        Callee heir = new Callee() {
            @Override public String name() { return "heir"; }
            String own() { return "not an override"; }
        };
        Method widen = Callee.class.getMethod("widen", short.class, int.class, long.class, float.class, double.class);
        Method name = Callee.class.getMethod("name");
        Constructor<Callee> constructor = Callee.class.getDeclaredConstructor(long.class);
        for (int round = 0; round < 2; round++) {
            line(widen.invoke(null, (byte) -1, 'a', 1, 2L, 0.5f), name.invoke(heir),
                constructor.newInstance('c').name());
            attempt("narrowing", () -> widen.invoke(null, 1, 1, 1, 1, 1));
            attempt("too few", () -> widen.invoke(null));
            attempt("no receiver", () -> name.invoke(null));
            attempt("a failing constructor", () -> constructor.newInstance(-1));
            // The library switches to generated classes after 15 calls.
            for (int i = 0; i < 20; i++) {
                name.invoke(constructor.newInstance((int) (double) widen.invoke(null, (byte) 1, 1, 1, 1, 1)));
            }
        }
        line(Callee.class.getDeclaredMethod("own").invoke(heir),
            Callee.class.getMethod("letter", boolean.class).invoke(heir, true),
            Callee.class.getMethod("nothing").invoke(null), CharSequence.class.getMethod("length").invoke("four"));
        attempt("null for a primitive", () -> Callee.class.getMethod("letter", boolean.class).invoke(null,
            (Object) null));
        attempt("a checked exception", () -> Callee.class.getMethod("fail").invoke(null));
        attempt("an abstract class", () -> InputStream.class.getConstructor().newInstance());
        attempt("a private constructor", () -> Math.class.getDeclaredConstructor().newInstance());
        line(((Class<?>) Class.class.getMethod("forName", String.class).invoke(null, "ReflectiveCalls")).getName());
    }
}
