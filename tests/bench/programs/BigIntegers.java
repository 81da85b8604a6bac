import java.math.BigInteger;

/** BigInteger: factorials, modular powers, square roots and decimal conversion. */
public class BigIntegers {
    public static void main(String[] args) {
        BigInteger modulus = BigInteger.TWO.pow(2203).subtract(BigInteger.ONE);
        long digest = 0;
        for (int round = Scale.of(args, 50); round > 0; round--) {
            BigInteger factorial = BigInteger.ONE;
            for (int i = 2; i <= 3000; i++) factorial = factorial.multiply(BigInteger.valueOf(i + round));
            digest += factorial.toString().hashCode();
            digest += BigInteger.valueOf(round + 2).modPow(modulus.shiftRight(2), modulus).hashCode();
            digest += BigInteger.TEN.pow(500).multiply(BigInteger.valueOf(round)).sqrt().hashCode();
        }
        System.out.println(digest);
    }
}
