import static support.Show.line;

/** Exceptions that are thrown often reach the right handler through inlined frames, and leave no lock held. */
public class HotHandlersCatch {
    static final IllegalStateException STATE = new IllegalStateException();
    static final Error ERROR = new Error();
    static final int[] VALUES = {1, 2, 3};
    static int cleanups;

    static int fail(int kind, Object object) {
        switch (kind) {
        case 0: throw STATE;
        case 1: throw ERROR;
        case 2: return VALUES[kind + 1];
        case 3: return object.hashCode();
        case 4: return 1 / (kind - 4);
        case 5: return ((String) (Object) VALUES).length();
        default: return kind;
        }
    }

    static synchronized int locked(int kind) {
        return fail(kind, null);
    }

    static int cleaning(int kind) {
        try {
            return locked(kind);
        } finally {
            cleanups++;
        }
    }

    static double inner(int kind) {
        double before = kind * 0.5;
        try {
            before += cleaning(kind);
            return before;
        } catch (ArithmeticException | ClassCastException thrown) {
            return before + (thrown instanceof ArithmeticException ? 100 : 200);
        }
    }

    static long outer(int kind) {
        long progress = 1;
        try {
            progress = 2;
            progress += (long) inner(kind);
        } catch (IllegalStateException thrown) {
            progress += thrown == STATE ? 10 : 0;
        } catch (RuntimeException thrown) {
            progress += thrown.getClass().getName().length();
        }
        return progress;
    }

    public static void main(String[] args) {
        long[] sums = new long[7];
        for (int i = 0; i < 30_000; i++) {
            int kind = i % 100 < 2 ? i % 7 : i % 2 * 6;
            try {
                sums[kind] += outer(kind);
            } catch (Error thrown) {
                sums[kind]--;
            }
        }
        for (long sum : sums) line(sum);
        line(cleanups, Thread.holdsLock(HotHandlersCatch.class));
    }
}
