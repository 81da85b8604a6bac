import static support.Show.line;

/** Operations with a constant operand, around the sizes of DEX's literal forms. */
public class IntArithmeticWithLiterals {
    public static void main(String[] args) {
        for (int a : new int[] {0, 1, -1, 100, -129, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
            line(a + 127, a + 128, a + -128, a + -129, a + 32767, a + 32768, a + -32768, a + -32769);
            line(a - 127, a - 128, a - -128, a - 32768, a - -32768, a - Integer.MIN_VALUE);
            line(5 - a, -128 - a, 300 - a, -32768 - a, 70000 - a, 0 - a);
            line(a * 0, a * -1, a * 127, a * 1000, a * 100000, 3 * a);
            line(a / 1, a / -1, a / 2, a / -8, a / 1000, a / Integer.MIN_VALUE, a % -1, a % 2, a % -8, a % 1000);
            line(a & 0x7f, a & 0xff, a & -1, a & 0xffff, a | -128, a | 0x7fff, a ^ -1, a ^ 0x100);
            line(a << 0, a << 31, a << 32, a << 200, a << -1, a >> 31, a >> 33, a >>> 1, a >>> 32, a >>> -1, 1 << a);
            int b = a;
            b += 127;
            b -= 129;
            b += 32767;
            b -= 32768;
            line(b, a == 0 ? 0 : 100 / a, a == 0 ? 0 : 100 % a);
        }
    }
}
