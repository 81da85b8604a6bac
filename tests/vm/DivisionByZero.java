import static support.Show.line;

/** Integer division by zero throws and leaves its destination alone. */
public class DivisionByZero {
    public static void main(String[] args) {
        int zero = args.length;
        for (int form = 0; form < 8; form++) {
            int small = 7;
            long wide = 7;
            try {
                switch (form) {
                    case 0 -> small /= zero;
                    case 1 -> small %= zero;
                    case 2 -> small /= 0;
                    case 3 -> small %= 0;
                    case 4 -> wide /= zero;
                    case 5 -> wide %= zero;
                    case 6 -> wide /= 0L;
                    default -> line(1.0 / zero, 1f % zero);
                }
            } catch (ArithmeticException thrown) {
                line(form, thrown, small, wide);
            }
        }
    }
}
