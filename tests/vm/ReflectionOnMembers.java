import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;

/** Declared and inherited members, with their modifiers and exceptions. */
public class ReflectionOnMembers {
    interface Defaults {
        int CONSTANT = 1;

        default void inherited() {}
        static void notInherited() {}
    }

    abstract static class Sample implements Comparable<Sample>, Defaults {
        public volatile long zebra;
        private static final String MANGO = "";
        protected transient int[] apple;
        static Object banana = new Object();

        Sample() {}
        public Sample(String... names) throws IOException, InterruptedException {}
        private synchronized native void locked(int a, double[][] b);
        static synchronized void shared() throws Error {}
        protected abstract Object hook();
        @Override public final int compareTo(Sample other) { return 0; }
    }

    static void list(Executable[] members) {
        Arrays.sort(members, Comparator.comparing(Executable::toString));
        for (Executable member : members) {
            line(member, member.getModifiers(), member.isVarArgs(), member.getParameters());
        }
    }

    public static void main(String[] args) {
        // Programs rely on fields coming in the order of their declaration.
        for (Field field : Sample.class.getDeclaredFields()) line(field);
        line((Object) Sample.class.getFields());
        list(Sample.class.getDeclaredConstructors());
        list(Sample.class.getDeclaredMethods());
        list(Sample.class.getMethods());
        line(int[].class.getDeclaredFields(), int[].class.getDeclaredMethods(), int.class.getMethods(),
            Class.class.getFields());
        attempt("a missing method", () -> Sample.class.getMethod("hook"));
        attempt("an initialiser", () -> Sample.class.getDeclaredMethod("<clinit>"));
        attempt("a filtered field", () -> Class.class.getDeclaredField("classLoader"));
    }
}
