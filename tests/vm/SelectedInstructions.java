import static support.Show.line;

import java.io.Serializable;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;

/** The expressions that the compiler has special instructions for, each on the values at which those might differ. */
public class SelectedInstructions {
    static final long[] INTEGERS = new long[64 * 6 + 200];
    static final double[] DOUBLES = {Double.NaN, Double.NEGATIVE_INFINITY, -1e19, -0x1p63, -3e9, -0x1p31, -2.5, -0.5,
        -0.0, 0.0, Double.MIN_VALUE, 0.5, 1, 3.5, 0x1p31, 0x1p63, Double.MAX_VALUE, Double.POSITIVE_INFINITY};

    static {
        for (int i = 0; i < 64 * 6; i++) INTEGERS[i] = ((1L << i / 6) + i % 3 - 1) * (i % 6 < 3 ? 1 : -1);
        for (int i = 64 * 6; i < INTEGERS.length; i++) INTEGERS[i] = i * 0x9e3779b97f4a7c15L >> i % 50;
    }

    static void longs(LongUnaryOperator... operators) {
        for (LongUnaryOperator operator : operators) {
            long sum = 0;
            for (long x : INTEGERS) sum = sum * 1000003 + operator.applyAsLong(x);
            line(sum);
        }
    }

    static void ints(IntUnaryOperator... operators) {
        for (IntUnaryOperator operator : operators) longs(x -> operator.applyAsInt((int) x));
    }

    static void longPairs(LongBinaryOperator... operators) {
        for (LongBinaryOperator operator : operators) {
            longs(x -> operator.applyAsLong(x, -1) + 3 * operator.applyAsLong(x, x | 1) + operator.applyAsLong(x, 37));
        }
    }

    static void intPairs(IntBinaryOperator... operators) {
        for (IntBinaryOperator operator : operators) longPairs((x, y) -> operator.applyAsInt((int) x, (int) y));
    }

    static void doublePairs(DoubleBinaryOperator... operators) {
        for (DoubleBinaryOperator operator : operators) {
            long sum = 0;
            for (double x : DOUBLES) {
                for (double y : DOUBLES) sum = sum * 1000003 + Double.hashCode(operator.applyAsDouble(x, y));
            }
            line(sum);
        }
    }

    static void divisions() {
        ints(x -> x / 1, x -> x / -1, x -> x / 2, x -> x / 3, x -> x / -7, x -> x / 10, x -> x / 641, x -> x / -1024,
            x -> x / 1000000007, x -> x / Integer.MAX_VALUE, x -> x / Integer.MIN_VALUE, x -> (x >>> 1) / 7,
            x -> x % -1, x -> x % 2, x -> x % 7, x -> x % -10, x -> x % 4096, x -> x % Integer.MIN_VALUE,
            x -> (x >>> 1) % 8, x -> (x >>> 1) % 1000, x -> x % 4 == 0 ? 3 : x);
        longs(x -> x / -1, x -> x / 2, x -> x / 3, x -> x / -7, x -> x / 15, x -> x / 1000000007, x -> x / (1L << 40),
            x -> x / Long.MAX_VALUE, x -> x / Long.MIN_VALUE, x -> (x >>> 1) / 10, x -> x % 7, x -> x % (1L << 33),
            x -> x % -1000000000000L, x -> x % Long.MIN_VALUE, x -> x % 2 != 0 ? 3 : x);
        intPairs((x, y) -> x / y, (x, y) -> x % y, (x, y) -> x / y * 31 + x % y);
        longPairs((x, y) -> x / y, (x, y) -> x % y, (x, y) -> x % y * 31 + x / y);
    }

    static void bits() {
        ints(x -> x * 3, x -> x * 9, x -> x * 17, x -> x * 31, x -> x * Integer.MAX_VALUE, x -> 2 * x + 1, x -> 5 - x,
            x -> x & -x, x -> x & x - 1, x -> x & 0xff, x -> x & 0xffff, x -> (x & 128) == 0 ? 1 : 0,
            x -> Integer.rotateLeft(x, 5), Integer::numberOfLeadingZeros, Integer::numberOfTrailingZeros,
            Integer::bitCount, Integer::reverseBytes, Math::abs, x -> x - 1 < 0 ? 7 : x);
        longs(x -> x * 5, x -> x * 127, x -> x & 0xffffffffL, x -> (int) x & 0xffffffffL, x -> x + (1L << 40),
            x -> (x & 1L << 40) != 0 ? x : 9, x -> (x & 1L << 31) == 0 ? 0 : 1, Long::numberOfLeadingZeros,
            Long::numberOfTrailingZeros, Long::bitCount, Long::reverseBytes, Math::abs);
        intPairs((x, y) -> x + 4 * y + 7, (x, y) -> ~x & y, (x, y) -> y << x, (x, y) -> x >> y, (x, y) -> x >>> x,
            Integer::rotateRight, Math::min, Math::max, Integer::compare, Integer::compareUnsigned);
        longPairs((x, y) -> 8 * x + y, (x, y) -> x & ~y, (x, y) -> y << x, (x, y) -> x >>> y, Math::multiplyHigh,
            Math::min, Long::compare, Long::compareUnsigned);
    }

    static void floats() {
        doublePairs(Math::min, Math::max, (x, y) -> Math.min((float) x, (float) y), (x, y) -> y - x, (x, y) -> y / x,
            (x, y) -> x % y, (x, y) -> x / 8, (x, y) -> (float) x / 0.25f, (x, y) -> -x, (x, y) -> Math.abs((float) y),
            (x, y) -> (int) x, (x, y) -> (long) x, (x, y) -> (int) (float) x, (x, y) -> (long) (float) x,
            (x, y) -> Math.sqrt(y), (x, y) -> Math.floor(x) + Math.ceil(y), (x, y) -> Math.rint(x),
            (x, y) -> Math.fma(x, y, 0.1), (x, y) -> Math.fma(0.1, y, x), (x, y) -> x < y ? x : y,
            (x, y) -> x >= y ? 1 : 2, (x, y) -> !(x > y) ? y : 2, (x, y) -> (x == y ? 1 : 0) + (x != x ? 4 : 0));
    }

    static void switches() {
        ints(x -> switch (x) { case -2 -> 1; case -1 -> 2; case 0 -> 3; case 1, 2 -> 4; case 4 -> 5; case 7 -> 6;
                default -> 0; },
            x -> switch (x) { case 0x80000000 -> 1; case 0x80000001 -> 2; case 0x80000002 -> 3; case 0x80000003 -> 4;
                case 0x80000004 -> 5; case 0x80000005 -> 6; case 0x80000006 -> 7; default -> 0; },
            x -> switch (x) { case 0x7fffffff -> 1; case 0x7ffffffe -> 2; case 0x7ffffffd -> 3; case 0x7ffffffc -> 4;
                case 0x7ffffffb -> 5; case 0x7ffffffa -> 6; case 0x7ffffff9 -> 7; default -> 0; },
            x -> switch (x) { case -4096 -> 1; case 1 -> 2; case 2 -> 3; case 3 -> 4; case 4 -> 5; case 5 -> 6;
                case 7 -> 7; case 255, 256, 257 -> 8; case 65535 -> 9; case 1 << 30 -> 10; default -> 0; });
    }

    static class Depth1 {}
    static class Depth2 extends Depth1 {}
    static class Depth3 extends Depth2 implements RandomAccess {}
    static class Depth4 extends Depth3 {}
    static class Depth5 extends Depth4 {}
    static class Depth6 extends Depth5 {}
    static class Depth7 extends Depth6 {}
    static class Depth8 extends Depth7 {}
    static class Depth9 extends Depth8 {}

    static final Object[] OBJECTS = {null, new Object(), "", new Depth1(), new Depth6(), new Depth7(), new Depth8(),
        new Depth9(), List.of(), new int[1], new int[1][], new Object[1], new String[1], new Depth1[1], new Depth7[1],
        new Depth9[1], new RandomAccess[1], new Serializable[1], new Object[1][], new Depth6[1][]};

    @SafeVarargs
    static void objects(Predicate<Object>... tests) {
        for (Predicate<Object> test : tests) {
            StringBuilder marks = new StringBuilder();
            for (Object object : OBJECTS) {
                try {
                    marks.append(test.test(object) ? '+' : '-');
                } catch (RuntimeException e) {
                    marks.append(e.getClass().getSimpleName().charAt(0));
                }
            }
            line(marks);
        }
    }

    static void types() {
        objects(x -> x instanceof Depth1, x -> x instanceof Depth6, x -> x instanceof Depth7, x -> x instanceof Depth8,
            x -> x instanceof String, x -> x instanceof RandomAccess, x -> !(x instanceof Serializable),
            x -> x instanceof int[], x -> x instanceof Object[], x -> x instanceof Object[][],
            x -> x instanceof Depth6[], x -> x instanceof RandomAccess[], x -> (Depth1) x == null,
            x -> (Object[]) x == null, x -> (RandomAccess) x == null, x -> ((int[]) x)[0] == 0,
            x -> ((String) x).isEmpty(), x -> ((List<?>) x).isEmpty());
        for (Object other : OBJECTS) {
            if (other != null) objects(other.getClass()::isInstance);
            if (other instanceof Object[] array) objects(x -> (array[0] = x) == null);
        }
    }

    public static void main(String[] args) {
        divisions();
        bits();
        floats();
        switches();
        types();
    }
}
