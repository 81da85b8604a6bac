import java.math.BigDecimal;
import java.math.MathContext;

/** BigDecimal: 10,000 digits of pi by the Salamin-Brent iteration. */
public class Pi {
    static final int DIGITS = 10_000, GUARD_DIGITS = 10;
    static final BigDecimal HALF = new BigDecimal("0.5");

    /** Newton's method, which doubles the correct digits at each step. */
    static BigDecimal squareRoot(BigDecimal square, int digits) {
        if (digits <= 14) return BigDecimal.valueOf(Math.sqrt(square.round(MathContext.DECIMAL64).doubleValue()));
        MathContext context = new MathContext(digits);
        BigDecimal guess = squareRoot(square, digits / 2 + 2);
        return square.round(context).divide(guess, context).add(guess).multiply(HALF, context);
    }

    static BigDecimal pi(int digits) {
        MathContext context = new MathContext(digits + GUARD_DIGITS);
        BigDecimal arithmetic = BigDecimal.ONE, geometric = squareRoot(HALF, context.getPrecision());
        BigDecimal remainder = new BigDecimal("0.25");
        for (int power = 1; power < digits; power *= 2) {
            BigDecimal mean = arithmetic.add(geometric).multiply(HALF, context);
            geometric = squareRoot(arithmetic.multiply(geometric, context), context.getPrecision());
            remainder = remainder.subtract(arithmetic.subtract(mean).pow(2).multiply(new BigDecimal(power)), context);
            arithmetic = mean;
        }
        return arithmetic.add(geometric).multiply(HALF).pow(2).divide(remainder, context);
    }

    public static void main(String[] args) {
        for (int round = Scale.of(args, 3); round > 0; round--) {
            String digits = pi(DIGITS).toString();
            System.out.println(digits.substring(0, 12) + "..." + digits.substring(DIGITS - 8, DIGITS + 2));
        }
    }
}
