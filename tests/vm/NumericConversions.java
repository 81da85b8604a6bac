import static support.Show.line;

/** Conversions saturate, truncate and round as specified. */
public class NumericConversions {
    public static void main(String[] args) {
        double[] reals = {0, -0.0, 0.99, -0.99, 255.5, 65536.7, 2147483647, 2147483648.0, -2147483649.0, 0x1p63,
            -0x1p63,
            0x1.fffffffffffffp62, 1e300, -1e300, 1e-300, 1 + 0x1p-24, Double.NaN, Double.NEGATIVE_INFINITY};
        for (double d : reals) {
            float f = (float) d;
            line(d, (int) d, (long) d, (byte) d, (short) d, (int) (char) d, f, (int) f, (long) f, (double) f);
        }
        long[] integers = {0, -1, 128, 32768, 16777217, 16777219, Integer.MIN_VALUE, (1L << 53) + 1,
            (1L << 60) + (1L << 36) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
        for (long l : integers) {
            int i = (int) l;
            line(l, (float) l, (double) l, i, (long) i, (float) i, (double) i, (byte) i, (short) i, (int) (char) i);
        }
    }
}
