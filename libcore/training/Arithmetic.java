import java.math.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;

/** Big numbers, mathematics, random numbers and digests. */
final class Arithmetic {
    private Arithmetic() {}

    static void run() throws Exception {
        for (int bits : new int[] {20, 50, 60, 100, 200, 700, 9000}) {
            integers(new BigInteger(bits, Data.RANDOM).setBit(bits), new BigInteger(bits / 2, Data.RANDOM).setBit(0));
        }
        BigDecimal total = BigDecimal.ZERO;
        for (Data.Item item : Data.ITEMS.subList(0, 60)) {
            total = total.add(decimals(new BigDecimal(Double.toString(item.weight())), item.id() + 1));
            primitives(item.id() - 300, item.stock(), item.weight());
        }
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (String word : Data.WORDS) digest.update(word.getBytes());
            LibraryTraining.use(digest.digest(), digest.digest(new byte[300]));
        }
        LibraryTraining.fail(() -> Math.addExact(Integer.MAX_VALUE, 1), () -> BigDecimal.ONE.divide(BigDecimal.ZERO));
    }

    private static void integers(BigInteger large, BigInteger small) {
        LibraryTraining.use(large.add(small), small.subtract(large).abs(), large.multiply(large.negate()), large.pow(3),
                large.multiply(BigInteger.valueOf(77)), large.divide(small), large.mod(BigInteger.TEN),
                large.divideAndRemainder(small), large.shiftLeft(35).shiftRight(3),
                large.and(small).or(large).xor(small), large.compareTo(small), large.equals(small), large.hashCode(),
                large.longValue(), large.doubleValue(), new BigInteger(large.toString()), large.toString(16),
                new BigInteger(large.toByteArray()));
        if (large.bitLength() < 300) {
            LibraryTraining.use(large.gcd(small), large.modPow(large, small), small.isProbablePrime(5), large.sqrt());
        }
    }

    private static BigDecimal decimals(BigDecimal amount, int count) {
        BigDecimal factor = BigDecimal.valueOf(count), precise = amount.divide(factor, MathContext.DECIMAL128);
        LibraryTraining.use(amount.subtract(factor).abs().toString(), amount.compareTo(factor), amount.equals(factor),
                amount.divide(factor, 4, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString(),
                amount.hashCode(), precise.multiply(precise).add(amount).round(MathContext.DECIMAL64).toString(),
                amount.doubleValue(), precise.setScale(2, RoundingMode.DOWN).movePointRight(2).longValue(),
                amount.max(factor).negate().signum(), amount.pow(2).precision(), new BigDecimal(count / 8.0),
                new BigDecimal(precise.toString()));
        return amount.multiply(factor).setScale(1, RoundingMode.HALF_UP);
    }

    private static void primitives(int small, long large, double real) {
        Random random = Data.RANDOM;
        LibraryTraining.use(Math.abs(small), Math.max(small, 1), Math.min(small, 1), Math.max(large, 1),
                Math.min(large, 1), Math.abs(real), Math.max(real, 1), Math.min(real, 1), Math.floorMod(small, 7),
                Math.floorDiv(large, 7), Math.round(real), Math.floor(real), Math.ceil(real), Math.rint(real),
                Math.pow(real, 1.5), Math.exp(real), Math.log10(real), Math.sin(real), Math.cos(real),
                Math.atan2(real, 2), Math.hypot(real, 2), Math.cbrt(real), Math.multiplyExact(small, 3),
                Math.toIntExact(small), Integer.bitCount(small), Long.compare(large, 1), Double.compare(real, 1),
                Double.valueOf(real).equals(real), Long.valueOf(large).equals(large),
                Double.valueOf(real).compareTo(1.0), random.nextDouble(), random.nextBoolean(), random.nextGaussian(),
                random.nextFloat(), Math.random(), ThreadLocalRandom.current().nextInt(10),
                new SplittableRandom(large).nextInt(10));
    }
}
