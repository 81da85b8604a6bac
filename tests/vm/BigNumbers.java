import static support.Show.attempt;
import static support.Show.line;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;

/** BigInteger on each of its multiplication methods, BigDecimal, and decimal conversion. */
public class BigNumbers {
    public static void main(String[] args) {
        Random random = new Random(7);
        for (int bits : new int[] {31, 64, 1000, 3000, 9000}) {
            BigInteger a = new BigInteger(bits, random), b = new BigInteger(bits, random).setBit(0),
                product = a.multiply(b);
            line(product.hashCode(), product.divide(b).equals(a), a.pow(2).shiftRight(37).hashCode(),
                a.negate().shiftLeft(5).bitCount(),
                a.modPow(BigInteger.valueOf(65537), b).hashCode(), a.toString().hashCode());
        }
        line(BigInteger.TWO.pow(127).subtract(BigInteger.ONE).isProbablePrime(10),
            new BigDecimal(2).sqrt(new MathContext(40)),
            new BigDecimal(0.1), new BigDecimal("2.665").setScale(2, RoundingMode.HALF_EVEN),
            Double.parseDouble("2.2250738585072012e-308"));
        attempt("not terminating", () -> BigDecimal.ONE.divide(new BigDecimal(3)));
    }
}
