import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;

/** Parsing, printing, and arithmetic beyond the primitives. */
final class Numbers {
    static void run() {
        BigInteger large = new BigInteger("123456789012345678901234567890");
        BigDecimal amount = new BigDecimal("1234.56");
        Random seeded = new Random(1);
        WarmUp.use(Double.parseDouble("1.2345678901234567e89"), Float.parseFloat("1.5"), Double.toString(0.1 + 0.2),
                Float.toString(1.1f), Long.parseLong("12"), Long.toString(12, 2), Integer.toHexString(12),
                (byte) 1, (short) 1, 'c', 1L, Math.pow(2, 0.5), Math.exp(1), Math.hypot(1, 2), Math.floor(1.5),
                large.pow(3).add(large).multiply(large).divide(large).mod(large).gcd(large).toString(),
                large.modPow(large, large),
                amount.add(amount).multiply(amount).subtract(BigDecimal.valueOf(0.5)).toString(),
                amount.divide(BigDecimal.valueOf(7), 2, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString(),
                amount.divide(BigDecimal.valueOf(7), MathContext.DECIMAL128),
                amount.setScale(1, RoundingMode.DOWN).doubleValue(),
                seeded.nextInt(10), seeded.nextDouble(), seeded.nextGaussian());
    }
}
