import static support.Show.line;

/** A failed check reaches the right handler with the right locals, whether or not that handler reads the exception. */
public class HandlersThatIgnoreTheirException {
    static final int[] VALUES = {1, 2, 3};
    static int cleanups;

    static int fail(int kind, Object object) {
        switch (kind) {
        case 0: return VALUES[kind + 3];
        case 1: return ((int[]) (kind == 1 ? null : object)).length;
        case 2: return (int) (1L % (kind - 2));
        case 3: return ((String) object).length();
        default: return kind;
        }
    }

    static int ignoring(int kind) {
        int progress = 1;
        try {
            progress = 2;
            progress += fail(kind, VALUES);
        } catch (IllegalStateException | ArithmeticException ignored) {
            return 100 + progress;
        } catch (IndexOutOfBoundsException ignored) {
            return 200 + progress;
        } catch (Exception ignored) {
            return 300 + progress;
        }
        return progress;
    }

    static synchronized int locked(int kind) {
        return fail(kind, VALUES);
    }

    static int throughFinallyAndLock(int kind) {
        try {
            try {
                return locked(kind);
            } finally {
                cleanups++;
            }
        } catch (RuntimeException ignored) {
            return Thread.holdsLock(HandlersThatIgnoreTheirException.class) ? -1 : 7;
        }
    }

    /** The exception is read only on a way that is not taken until the code is hot. */
    static int readingLate(int kind, boolean reads) {
        RuntimeException kept = null;
        try {
            fail(kind, VALUES);
        } catch (NullPointerException ignored) {
            return 1;
        } catch (RuntimeException thrown) {
            kept = thrown;
        }
        return reads && kept != null ? kept.getClass().getName().length() : 0;
    }

    public static void main(String[] args) {
        int rounds = 6000;
        long[] sums = new long[3];
        for (int round = 0; round < rounds; round++) {
            int kind = round % 5;
            sums[0] = sums[0] * 31 + ignoring(kind);
            sums[1] = sums[1] * 31 + throughFinallyAndLock(kind);
            sums[2] = sums[2] * 31 + readingLate(kind, round > rounds - 20);
        }
        line(sums[0], sums[1], sums[2], cleanups);
    }
}
