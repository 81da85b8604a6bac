import static support.Show.attempt;
import static support.Show.line;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a program can see of a lambda's class, and when the classes around it are initialised. */
public class LambdaClasses implements Serializable {
    interface Marker {}
    interface Maker { Object make(); }
    interface TextMaker { String make(); }
    interface Both extends Maker, TextMaker {}
    interface Stored<T, R> extends Function<T, R>, Serializable {}
    interface Wide {
        Object take(long a, Integer b, double c, Object d, char e, Long f, float g, int h, Character i, long j);
    }

    interface WithHelpers {
        static String shared(Object value) { return "shared"; }
        private String secret(Object value) { return "secret"; }
        default String inherited(Object value) { return "inherited"; }
        default Stored<Object, String> viaPrivate() { return this::secret; }
    }

    static class Helped implements WithHelpers, Serializable {}

    interface WithDefault {
        Object ANNOUNCED = announce("WithDefault");
        void run();
        default void other() {}
    }

    interface WithoutDefault {
        Object ANNOUNCED = announce("WithoutDefault");
        void run();
    }

    interface Failing {
        int BROKEN = Integer.parseInt("broken");
        void run();
        default void other() {}
    }

    static class Called {
        static { announce("Called"); }
        private static void run() {}
    }

    static class Built {
        static { announce("Built"); }
        private Built(long number) {}
    }

    static Object announce(String name) {
        line("initialising", name);
        return name;
    }

    static String plain(Object value) {
        return value.toString().replaceAll("\\$\\d+/0x\\p{XDigit}{16}", "");
    }

    static void describe(Object lambda) {
        Class<?> type = lambda.getClass();
        line(plain(type), type.getModifiers(), type.isHidden(), type.isAnonymousClass(), type.getCanonicalName(),
            type.getNestHost(), type.getInterfaces(), type.getProtectionDomain() == Maker.class.getProtectionDomain());
        line(plain(Arrays.toString(type.getDeclaredFields())), plain(Arrays.toString(type.getDeclaredConstructors())));
        line(Arrays.stream(type.getDeclaredMethods()).map(LambdaClasses::plain).sorted().toList());
    }

    @SuppressWarnings("unchecked")
    static <T> void store(Stored<T, ?> lambda, T argument) throws Exception {
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(lambda);
        line(replace.invoke(lambda));
        attempt("restored", () -> ((Stored<T, ?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))
            .readObject()).apply(argument));
    }

    private String own(Object value) { return "own"; }

    static Object all(double a, long b, Double c, Object d, int e, float f, double g, Object h, long i, Long j) {
        return List.of(a, b, c, d, e, f, g, h, i, j);
    }

    static Wide capture(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, int[] array) {
        return (Wide & Serializable) (k, l, m, n, o, p, q, r, u, v) ->
            List.of(z, b, c, s, i, j, f, d, t, array.length, k, l, m, n, o, p, q, r, u, v);
    }

    static Runnable fresh(int captured) {
        return () -> line(captured);
    }

    public static void main(String[] args) throws Exception {
        Wide wide = capture(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 5f, 6d, "t", new int[7]);
        describe((Runnable) () -> {});
        describe((Both & Marker) () -> "both");
        describe((Runnable & Serializable) () -> {});
        describe(wide);
        for (Wide each : List.of(wide, LambdaClasses::all)) line(each.take(1, 2, 3, "d", 'e', 6L, 7, 8, 'i', 10));

        long number = 1L << 50;
        boolean flag = args.length == 0;
        Helped helped = new Helped();
        store(text -> text + wide.take(1, 2, 3, "d", 'e', 6L, 7, 8, 'i', 10) + flag + number, "captured");
        store(String::length, "four");
        store(CharSequence::length, "four");
        store(List<String>::toString, List.of());
        store((Stored<String, Object>) StringBuilder::new, "built");
        store(new LambdaClasses()::own, "");
        store(WithHelpers::shared, "");
        store(helped::inherited, "");
        store(helped.viaPrivate(), "");

        WithDefault withDefault = Called::run;
        WithoutDefault withoutDefault = () -> {};
        Function<Integer, Object> builder = Built::new;
        line("linked");
        withDefault.run();
        withoutDefault.run();
        builder.apply(1);
        for (int i = 0; i < 2; i++) attempt("a failing interface", () -> (Failing) () -> {});

        Function<String, Integer> length = String::length;
        attempt("a null receiver", () -> length.apply(null));
        Supplier<Object> lookup = java.lang.invoke.MethodHandles::lookup, list = ArrayList::new;
        line(plain(lookup.get()), list.get() != list.get(), fresh(1) != fresh(1),
            fresh(1).getClass() == fresh(2).getClass());
    }
}
