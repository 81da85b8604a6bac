import static support.Show.line;

/** Every int operation on edge values. */
public class IntArithmetic {
    static final int[] VALUES = {0, 1, -1, 7, -7, 31, 32, 33, 0x8000, 123456789, Integer.MAX_VALUE, Integer.MIN_VALUE};

    public static void main(String[] args) {
        for (int a : VALUES) {
            line(-a, ~a, (byte) a, (short) a, (int) (char) a);
            for (int b : VALUES) {
                line(a, b, a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b);
                if (b != 0) line(a / b, a % b);
            }
        }
    }
}
