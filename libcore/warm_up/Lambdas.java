import java.io.Serializable;
import java.util.ArrayList;
import java.util.function.*;

/** A lambda's call site needs forms that depend on the types of what it captures, and on how it names its body. */
final class Lambdas {
    private int field;

    static void run() {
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
