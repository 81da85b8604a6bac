import static support.Show.line;

/** A loop that grows hot inside others goes on with every value that was live, and then runs the outer loops too. */
public class HotLoopsAreEnteredInTheMiddle {
    static final int LONG = 40_000;

    static String nested() {
        long wide = 1;
        float single = 0;
        double precise = 0;
        Object unset = null, late = null;
        int rounds = 0;
        outer:
        for (int i = 0; i < 4; i++) {
            for (int k = 0; k < 3; k++) rounds += k;
            for (int j = 0; j < 3; j++) {
                float scale = j == 1 ? 0.5f : 2f;
                for (int k = 0; k < LONG; k++) {
                    wide = wide * 31 + k;
                    single += scale;
                    if (i == 2 && k == LONG / 2) continue outer;
                    if (i == 3 && j == 1 && k == 7) break outer;
                }
                precise += single;
                late = "set";
            }
            for (int k = 0; k < 5; k++) rounds ^= k + i;
        }
        return wide + " " + single + " " + precise + " " + unset + " " + late + " " + rounds;
    }

    static long retrying(int[] values) {
        long sum = 0;
        for (int attempt = 0; attempt < 6; attempt++) {
            try {
                for (int i = 0;; i++) sum += values[i];
            } catch (ArrayIndexOutOfBoundsException end) {
                sum = sum * 3 + attempt;
            } finally {
                values[attempt]++;
            }
        }
        return sum;
    }

    static int whileLocked(Object lock) {
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            synchronized (lock) {
                int i = 0;
                do sum += i % 7;
                while (++i < LONG);
                line(Thread.holdsLock(lock));
            }
            line(Thread.holdsLock(lock));
        }
        return sum;
    }

    /** The builder is allocated but not yet constructed while the loop runs. */
    static StringBuilder beforeConstruction(int count) {
        return new StringBuilder(switch (count) {
            case 0 -> "none";
            default -> {
                int sum = 0;
                for (int i = 0; i < count; i++) sum += i & 3;
                yield "sum " + sum;
            }
        });
    }

    public static void main(String[] args) {
        line(nested());
        int[] values = new int[LONG];
        for (int i = 0; i < values.length; i++) values[i] = i * i;
        line(retrying(values));
        line(whileLocked(values));
        line(beforeConstruction(5 * LONG));
    }
}
