import static support.Show.line;

/** A finally block runs on every way out, and may replace the result. */
public class FinallyRunsAfterReturn {
    public static void main(String[] args) {
        line(keepsResult(), replacesResult(), swallows(), inLoop());
        try {
            try {
                throw new IllegalStateException("first");
            } finally {
                try {
                    throw new IllegalArgumentException("inner");
                } catch (IllegalArgumentException thrown) {
                    line(thrown);
                }
            }
        } catch (RuntimeException thrown) {
            line(thrown);
        }
    }

    static long keepsResult() {
        long value = 1;
        try {
            return value;
        } finally {
            value = 2;
        }
    }

    static int replacesResult() {
        try {
            return 1;
        } finally {
            return 2;
        }
    }

    static String swallows() {
        try {
            throw new Error();
        } finally {
            return "swallowed";
        }
    }

    static int inLoop() {
        int trail = 0;
        for (int i = 1; ; i++) {
            try {
                if (i == 1) continue;
                if (i == 3) break;
            } finally {
                trail = trail * 10 + i;
            }
        }
        return trail;
    }
}
