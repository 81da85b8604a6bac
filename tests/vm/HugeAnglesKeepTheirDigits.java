/** Math's sine, cosine and tangent are as good as StrictMath's where an angle is almost a multiple of pi / 2. */
public class HugeAnglesKeepTheirDigits {
    static boolean isClose(double fast, double strict) {
        return Math.abs(fast - strict) <= 2 * Math.ulp(strict);
    }

    public static void main(String[] arguments) {
        // Of all doubles, this is the closest to such a multiple.
        double worst = Math.scalb(6381956970095103.0, 797);
        int wrong = 0;
        for (int round = 0; round < 3000; round++) {
            double angle = Math.scalb(round % 2 == 0 ? worst : -worst, round % 3);
            if (!isClose(Math.sin(angle), StrictMath.sin(angle))) wrong++;
            if (!isClose(Math.cos(angle), StrictMath.cos(angle))) wrong++;
            if (!isClose(Math.tan(angle), StrictMath.tan(angle))) wrong++;
        }
        System.out.println(wrong);
    }
}
