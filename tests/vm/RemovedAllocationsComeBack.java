import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;

/** Each method runs hot with objects that never escape, and then takes a way on which they must exist after all. */
public class RemovedAllocationsComeBack {
    static final int WARM_ROUNDS = 20_000;
    static final int[] ONE = {1};
    static Object kept;

    record Point(long x, double y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    static final class Cell {
        Cell next;
        Object payload;
        boolean flag;
        byte small;
        char letter;
        short half;
        int count;
        float part;

        synchronized int bump(int divisor) {
            return ++count / divisor;
        }

        @Override
        public String toString() {
            return flag + " " + small + " " + (int) letter + " " + half + " " + count + " " + part + " " + payload;
        }
    }

    /** 1 while warming up, and 0 afterwards. */
    static int divisor(long n) {
        return (int) (~n >>> 63);
    }

    static Object everyKindOfField(long n) {
        Cell cell = new Cell();
        cell.flag = true;
        cell.small = (byte) (n - 100);
        cell.letter = (char) n;
        cell.half = (short) (n * 999);
        cell.part = n / 4f;
        cell.payload = new Point(n << 33, n / 8.0);
        try {
            cell.count = 7 / divisor(n);
        } catch (ArithmeticException e) {
            return cell;
        }
        return cell.small + cell.letter + cell.half + cell.count > 0 ? "" : null;
    }

    static Object narrowFields(long n) {
        Cell cell = new Cell();
        int wide = (int) n * 100_001;
        cell.small = (byte) wide;
        cell.letter = (char) wide;
        cell.half = (short) wide;
        return cell.small + cell.letter + cell.half;
    }

    static int weigh(int... numbers) {
        int total = 0;
        for (int number : numbers) total = 3 * total + 100 / number;
        return total;
    }

    static Object loopOverArguments(long n) {
        try {
            return weigh() + weigh(5) + weigh(1, (int) n + 2, 3);
        } catch (ArithmeticException e) {
            return "zero";
        }
    }

    static Object nestedInLoop(long n) {
        Cell cell = new Cell();
        cell.payload = new Point(1, n);
        for (int i = 0; i < 5; i++) {
            Point old = (Point) cell.payload;
            cell = new Cell();
            cell.payload = old.plus(old);
            if (i == -n) return cell + " " + old;
        }
        return ((Point) cell.payload).x > 0 ? "" : null;
    }

    static Object cycle(long n) {
        Cell one = new Cell(), other = new Cell();
        one.next = other;
        other.next = one;
        other.count = (int) n;
        if (n % 64 == 63) kept = one;
        if (n < 0) return (one.next.next == one) + " " + one.next + " " + (((Cell) kept).next.next == kept);
        return one.next.next == one ? "" : null;
    }

    static Object heldLocks(long n) {
        Cell cell = new Cell();
        try {
            synchronized (cell) {
                synchronized (cell) {
                    if (n == -1) return Thread.holdsLock(cell) + " " + cell.bump(1);
                    cell.bump(divisor(n));
                }
            }
        } catch (ArithmeticException e) {
            return Thread.holdsLock(cell) + " " + cell;
        }
        return "";
    }

    static Object sumInLoop(long n) {
        Point sum = new Point(0, 0);
        try {
            for (int i = 0; i < 6; i++) sum = sum.plus(new Point(n, i / (divisor(n) | 3 - i)));
        } catch (ArithmeticException e) {
            return sum;
        }
        return sum.x + sum.y > 0 ? "" : null;
    }

    static Object swappedInLoop(long n) {
        Cell a = new Cell(), b = new Cell();
        for (int i = 0; i < 5; i++) {
            Cell first = a;
            a = b;
            b = first;
            a.count += i;
            if (n < 0 && i == 3) return a + ", " + b;
        }
        return a.count > b.count ? "" : null;
    }

    static Object mergedKeepsIdentity(long n) {
        Cell a = new Cell(), b = new Cell();
        Cell chosen = n % 2 == 0 ? a : b;
        chosen.count = 5;
        Point either = n % 3 == 0 ? new Point(n, 1) : new Point(2, n);
        return n < 0 ? a.count + " " + b.count + " " + (chosen == a) + " " + either : either.x > a.count ? "" : null;
    }

    static Object escapesAfterEffect(long n) {
        Cell cell = new Cell();
        cell.count = (int) n;
        ONE[0]++;
        if (n % 16 == 15 || n < 0) kept = cell;
        cell.count++;
        return n < 0 ? kept + " " + ONE[0] : "";
    }

    static Object escapesInLoop(long n) {
        Cell cell = new Cell();
        for (int i = 0; i < 4; i++) {
            if (i == n % 50 || i == -n) kept = cell;
            cell.count += i;
        }
        return n < 0 ? (kept == cell) + " " + kept : "";
    }

    static int element(int index, Object... items) {
        return (Integer) items[index];
    }

    static Object arrays(long n) {
        long[] longs = {n, 2 * n, 0};
        byte[] bytes = {(byte) n, -1};
        try {
            longs[2] = element(n == -1 ? 2 : 0, n == -2 ? "text" : (Object) (int) n, longs);
        } catch (RuntimeException e) {
            return e.getClass() + " " + longs[1] + " " + java.util.Arrays.toString(bytes);
        }
        return n < 0 ? longs[2] : "";
    }

    static Object boxes(long n) {
        Integer small = (int) (n % 100), zero = (int) (n & 0), large = (int) n - 1000, sameLarge = large;
        Long wide = n % 100, huge = (n % 100) + (1L << 32);
        Character letter = (char) (n & 127);
        Short half = (short) (n % 100);
        if (n >= 0) return small + large + wide + huge + letter + half + zero > 0 ? "" : null;
        return List.of(small == Integer.valueOf((int) n), zero == Integer.valueOf(0), large == sameLarge,
                large == Integer.valueOf(large), wide == Long.valueOf(n), huge, half == Short.valueOf((short) n),
                letter == Character.valueOf(letter), small, large, (int) letter);
    }

    static Object boxesCompared(long n) {
        Integer a = (int) (n % 200), b = (int) (n % 200), sum = 0;
        for (int i = 0; i < 3; i++) sum += a;
        if ((a == b) != (a < 128)) throw new AssertionError(n);
        return n < 0 ? sum : "";
    }

    static final List<Object> ITEMS = new ArrayList<>(List.of(1, 2, 3));

    static Object iteratorAndLambda(long n) {
        ITEMS.set(2, n < 0 ? "three" : 3);
        int[] total = {0};
        IntUnaryOperator add = value -> total[0] += value + (int) n;
        for (Object item : ITEMS) add.applyAsInt(item instanceof Integer number ? number : item.toString().length());
        return n < 0 ? total[0] : "";
    }

    static void run(String name, LongFunction<Object> method) {
        for (int i = 0; i < WARM_ROUNDS; i++) method.apply(i);
        System.out.println(name + ": " + method.apply(-1) + "; " + method.apply(-2) + "; " + method.apply(-3));
    }

    public static void main(String[] arguments) {
        run("fields", RemovedAllocationsComeBack::everyKindOfField);
        run("narrow", RemovedAllocationsComeBack::narrowFields);
        run("arguments", RemovedAllocationsComeBack::loopOverArguments);
        run("nested", RemovedAllocationsComeBack::nestedInLoop);
        run("cycle", RemovedAllocationsComeBack::cycle);
        run("locks", RemovedAllocationsComeBack::heldLocks);
        run("sum", RemovedAllocationsComeBack::sumInLoop);
        run("swapped", RemovedAllocationsComeBack::swappedInLoop);
        run("merged", RemovedAllocationsComeBack::mergedKeepsIdentity);
        run("after an effect", RemovedAllocationsComeBack::escapesAfterEffect);
        run("in a loop", RemovedAllocationsComeBack::escapesInLoop);
        run("arrays", RemovedAllocationsComeBack::arrays);
        run("boxes", RemovedAllocationsComeBack::boxes);
        run("boxes compared", RemovedAllocationsComeBack::boxesCompared);
        run("iterator", RemovedAllocationsComeBack::iteratorAndLambda);
    }
}
