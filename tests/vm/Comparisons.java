import static support.Show.line;

/** Each comparison and its negation, where NaN makes the two differ. */
public class Comparisons {
    public static void main(String[] args) {
        double[] reals = {Double.NEGATIVE_INFINITY, -0.0, 0, 1, Double.NaN};
        for (double a : reals) {
            for (double b : reals) {
                float x = (float) a, y = (float) b;
                line(a < b, a <= b, a == b, a != b, a >= b, a > b, !(a < b), !(a <= b), !(a >= b), !(a > b));
                line(x < y, x <= y, x == y, x != y, x >= y, x > y, !(x < y), !(x <= y), !(x >= y), !(x > y));
            }
        }
        int[] integers = {Integer.MIN_VALUE, -1, 0, 1, Integer.MAX_VALUE};
        for (int a : integers) {
            line(a < 0, a <= 0, a == 0, a != 0, a >= 0, a > 0, 0 < a, 0 >= a);
            for (int b : integers) line(a < b, a <= b, a == b, a != b, a >= b, a > b);
        }
        Object[] objects = {null, args, "text"};
        for (Object a : objects) {
            for (Object b : objects) line(a == b, a != b, a == null, null != b);
        }
    }
}
