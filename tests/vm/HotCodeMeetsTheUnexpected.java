import static support.Show.attempt;
import static support.Show.line;

import java.util.function.IntUnaryOperator;

/** Code that has run one way for long still does the right thing when it first goes another. */
public class HotCodeMeetsTheUnexpected {
    static final int WARM = 20_000;

    interface Shape {
        default int corners() { return 0; }
    }

    static class Square implements Shape {
        public int corners() { return 4; }
    }

    static class Triangle implements Shape {
        public int corners() { return 3; }
    }

    static class Circle implements Shape {}

    static class Clipped extends Square {
        public int corners() { return 5; }
    }

    static class Late {
        static int value = 7;

        static { line("Late is initialised"); }
    }

    static int compare(long a, double b, int c, int d) {
        if (a < 0) return 1;
        if (b > 1) return 2;
        if (!(b <= 1)) return 3;
        if (c >= d) return 4;
        return 5;
    }

    static int choose(int key) {
        switch (key) {
        case 1: return 10;
        case 2:
        case 3: return 20;
        case 1000: return Late.value;
        default: return -1;
        }
    }

    static int corners(Shape shape) { return shape.corners(); }

    static int squareCorners(Square square) { return square.corners(); }

    static int classify(Object object) { return object instanceof Shape shape ? shape.corners() : -1; }

    static int cast(Object object) { return ((Shape) object) == null ? 0 : 1; }

    static int store(Object[] array, Object value) {
        array[0] = value;
        return array.length;
    }

    static void warm(IntUnaryOperator step) {
        int sum = 0;
        for (int i = 0; i < WARM; i++) sum += step.applyAsInt(i);
        line(sum);
    }

    public static void main(String[] args) throws Exception {
        long[] longs = {-1, 0, 0, 0};
        double[] doubles = {0, 2, Double.NaN, 0};
        for (int surprise = 0; surprise < 4; surprise++) {
            warm(i -> compare(i, 0.5, i, i + 1));
            line(compare(longs[surprise], doubles[surprise], 1, 1));
        }
        for (int key : new int[] {3, 2, 0, 1000}) {
            warm(i -> choose(1));
            line(choose(key));
        }
        Square square = new Square();
        Square[] squares = new Square[1];
        for (String name : new String[] {"Triangle", "Circle", "Clipped"}) {
            warm(i -> corners(square) + squareCorners(square) + classify(square) + cast(square) + store(squares, square));
            Shape shape = (Shape) Class.forName("HotCodeMeetsTheUnexpected$" + name).getDeclaredConstructor().newInstance();
            line(corners(shape), classify(shape), cast(shape), shape instanceof Square other ? squareCorners(other) : 0);
            attempt("a square's place", () -> store(squares, shape));
            attempt("a shape's place", () -> store(new Shape[2], shape));
        }
        line(classify(null), classify(""), cast(null));
        attempt("no shape", () -> cast(""));
        attempt("no receiver", () -> corners(null));
    }
}
