// options: -Xss512k

import static support.Show.line;

/** Overflow can be caught again and again, in any thread, and releases monitors. */
public class StackOverflowIsCaught {
    static final Object LOCK = new Object();
    static int depth;

    static int plain(int n) {
        depth++;
        return plain(n + 1) + 1;
    }

    static void locked() {
        synchronized (LOCK) {
            locked();
        }
    }

    static synchronized double wide(long a, double b, long c, double d) {
        return wide(c, d, a, b) + a;
    }

    static void overflow() {
        for (int form = 0; form < 4; form++) {
            try {
                if (form == 0) locked();
                else if (form == 1) wide(1, 2, 3, 4);
                else plain(0);
            } catch (StackOverflowError thrown) {
                line(thrown, thrown.getStackTrace().length > 100, Thread.holdsLock(LOCK),
                    Thread.holdsLock(StackOverflowIsCaught.class));
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        overflow();
        line(depth > 2000);
        Thread thread = new Thread(null, StackOverflowIsCaught::overflow, "small", 256 * 1024);
        thread.start();
        thread.join();
    }
}
