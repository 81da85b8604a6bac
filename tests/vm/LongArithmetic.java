import static support.Show.line;

/** Every long operation on edge values. */
public class LongArithmetic {
    static final long[] VALUES = {0, 1, -1, 63, 64, -7, 1L << 31, 1L << 32, 0x123456789abcdefL, Long.MAX_VALUE,
        Long.MIN_VALUE};

    public static void main(String[] args) {
        for (long a : VALUES) {
            line(-a, ~a, (int) a, a << 1, a >> 63, a >>> 32, a << 64, a + 1, a * 10);
            for (long b : VALUES) {
                line(a, b, a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, a < b, a == b, a > b);
                if (b != 0) line(a / b, a % b);
            }
        }
    }
}
