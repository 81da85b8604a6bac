/** The remainder of doubles, on both sides of each edge of the shortcut for whole numbers. */
public class RemaindersOfWholeDoubles {
    public static void main(String[] arguments) {
        double[] values = {0, 0.5, 1, 1.5, 3, 97, 65536, 0x1p53, 0x1p53 + 2, Math.nextDown(0x1p63), 0x1p63, 1e300,
                Double.POSITIVE_INFINITY, Double.NaN};
        for (double dividend : values) {
            for (double divisor : values) {
                System.out.println(dividend % divisor + " " + -dividend % divisor + " " + dividend % -divisor);
            }
        }
    }
}
