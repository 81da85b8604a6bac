import static support.Show.line;

/** Float operations round once, and keep signed zeros, subnormals and NaN. */
public class FloatArithmetic {
    static final float[] VALUES = {0f, -0f, 1f, -2.5f, 0.1f, 16777216f, Float.MIN_VALUE, Float.MAX_VALUE,
        Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.NaN};

    public static void main(String[] args) {
        for (float a : VALUES) {
            for (float b : VALUES) {
                line(bits(a + b), bits(a - b), bits(a * b), bits(a / b), bits(a % b), bits(a * b + a));
            }
            line(a, -a, 0 - a);
        }
    }

    static String bits(float value) {
        return Integer.toHexString(Float.floatToIntBits(value));
    }
}
