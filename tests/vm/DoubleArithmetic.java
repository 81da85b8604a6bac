import static support.Show.line;

/** Double operations round once, and keep signed zeros, subnormals and NaN. */
public class DoubleArithmetic {
    static final double[] VALUES = {0.0, -0.0, 1, -2.5, 0.1, 0x1p53, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    public static void main(String[] args) {
        for (double a : VALUES) {
            for (double b : VALUES) {
                line(bits(a + b), bits(a - b), bits(a * b), bits(a / b), bits(a % b), bits(a * b + a));
            }
            line(a, -a, 0 - a);
        }
        line(Long.toHexString(Double.doubleToRawLongBits(Double.longBitsToDouble(0x7ff8000000001234L))));
    }

    static String bits(double value) {
        return Long.toHexString(Double.doubleToLongBits(value));
    }
}
