import java.math.BigInteger;

/** BigInteger: a factorial, a modular power, a square root and decimal conversion. */
public class BigIntegers {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 6000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        System.out.println(factorial.toString().hashCode());
        BigInteger modulus = BigInteger.TWO.pow(2203).subtract(BigInteger.ONE);
        System.out.println(BigInteger.valueOf(3).modPow(modulus.shiftRight(2), modulus).hashCode());
        System.out.println(BigInteger.TEN.pow(1000).shiftLeft(1).sqrt().hashCode());
    }
}
