import static support.Show.line;

/** The exactly specified parts of Math, StrictMath and the bit operations. */
public class MathFunctions {
    public static void main(String[] args) {
        for (double x : new double[] {0, -0.0, 0.5, -1.5, 2.5, 100, 1e300, Double.NaN, Double.NEGATIVE_INFINITY}) {
            line(Math.sqrt(x), Math.abs(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.round(x), Math.signum(x),
                Math.min(x, -0.0), Math.max(x, 0.0), Math.min((float) x, 0f), Math.round((float) x), Math.fma(x, 3, 1));
            line(StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.log(x), StrictMath.log10(x),
                StrictMath.exp(x), StrictMath.pow(x, 1.5), StrictMath.atan2(x, 2), StrictMath.IEEEremainder(x, 2));
            line((float) Math.sin(x), (float) Math.log(x), (float) Math.exp(x), Math.pow(x, 2), Math.pow(1, x));
        }
        for (long x : new long[] {0, 1, -1, 0x00f0000000000100L, Integer.MIN_VALUE, Long.MIN_VALUE}) {
            int i = (int) x;
            line(Long.bitCount(x), Long.numberOfLeadingZeros(x), Long.numberOfTrailingZeros(x), Long.reverseBytes(x),
                Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i),
                Integer.reverseBytes(i), Math.abs(i), Math.abs(x), Math.multiplyHigh(x, -3), Math.floorMod(x, 7));
        }
        for (double x : new double[] {2921, 3541, 5579, -0.0, -4, Double.NEGATIVE_INFINITY}) line(Math.pow(x, 0.5));
        try {
            Math.addExact(Integer.MAX_VALUE, 1);
        } catch (ArithmeticException thrown) {
            line(thrown);
        }
    }
}
