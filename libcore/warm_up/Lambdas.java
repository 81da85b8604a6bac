import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.*;

/** A lambda's call site needs forms that depend on the types of what it captures, and on how it names its body. */
final class Lambdas {
    private int field;

    /** A class that is still being initialised names its methods in another way. */
    private static final Object[] CONSTANTS = {
        (Supplier<Object>) () -> "", (Function<Object, Object>) a -> a, (BinaryOperator<Object>) (a, b) -> a,
        (Predicate<Object>) a -> true, (Comparator<Object>) (a, b) -> 0, (Runnable) () -> {},
        (Consumer<Object>) a -> {}, (IntBinaryOperator) (a, b) -> a,
    };

    static void run() throws IllegalAccessException {
        new Lambdas().bodies("a", "b", "c", "d");
        for (Class<?> common : List.of(Math.class, Integer.class, Long.class, Double.class, String.class, Objects.class,
                List.class, Map.class, ArrayList.class)) {
            for (Method method : common.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) MethodHandles.lookup().unreflect(method);
            }
        }
        new Lambdas().capture("a", "b", "c", "d", "e", "f", 1, 2, 3L, 4.0);
        WarmUp.use(
                (Supplier<Object>) ArrayList::new,
                (IntFunction<String[]>) String[]::new,
                (Function<String, Integer>) String::length,
                (ToIntFunction<Integer>) Integer::intValue,
                (BinaryOperator<Integer>) Integer::sum,
                (LongBinaryOperator) Math::max,
                (DoubleUnaryOperator) Math::sqrt,
                (Predicate<CharSequence>) CharSequence::isEmpty,
                (Consumer<Object>) System.out::println,
                (Runnable & Serializable) () -> {});
    }

    /** Static and instance bodies, with each number of references and each common kind of result. */
    private void bodies(Object a, Object b, Object c, Object d) {
        WarmUp.use(CONSTANTS, new Runnable[] {
            () -> WarmUp.use(this, a), () -> WarmUp.use(this, a, b), () -> WarmUp.use(this, a, b, c),
            () -> WarmUp.use(this, a, b, c, d),
        }, new BooleanSupplier[] {
            () -> true, () -> a == null, () -> a == b, () -> a == b || a == c, () -> a == b || c == d,
            () -> this == null, () -> this == a, () -> this == a || this == b, () -> this == a || b == c,
        }, new Object[] {
            (IntConsumer) i -> WarmUp.use(a), (IntConsumer) i -> WarmUp.use(a, b), (IntConsumer) i -> WarmUp.use(this),
            (IntConsumer) i -> WarmUp.use(this, a), (IntFunction<Object>) i -> a, (IntFunction<Object>) i -> this,
            (IntUnaryOperator) i -> a.hashCode(), (IntUnaryOperator) i -> field, (ToLongFunction<Object>) x -> 0,
            (ToDoubleFunction<Object>) x -> 0,
        });
    }

    private void capture(Object a, Object b, Object c, Object d, Object e, Object f, int i, int j, long n, double x) {
        Runnable[] lambdas = {
            () -> WarmUp.use(),
            () -> field++,
            () -> WarmUp.use(a),
            () -> WarmUp.use(a, b),
            () -> WarmUp.use(a, b, c),
            () -> WarmUp.use(a, b, c, d),
            () -> WarmUp.use(a, b, c, d, e),
            () -> WarmUp.use(a, b, c, d, e, f),
            () -> WarmUp.use(i),
            () -> WarmUp.use(n),
            () -> WarmUp.use(x),
            () -> WarmUp.use(i, j),
            () -> WarmUp.use(a, i),
            () -> WarmUp.use(i, a),
            () -> WarmUp.use(a, n),
            () -> WarmUp.use(n, a),
            () -> WarmUp.use(a, x),
            () -> WarmUp.use(a, b, i),
            () -> WarmUp.use(a, i, b),
            () -> WarmUp.use(i, a, b),
            () -> WarmUp.use(a, i, j),
            () -> WarmUp.use(a, b, n),
            () -> WarmUp.use(a, b, c, i),
        };
        for (Runnable lambda : lambdas) lambda.run();
    }
}
