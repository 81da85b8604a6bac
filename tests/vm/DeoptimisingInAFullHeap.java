// options: -Xmx16m

import static support.Show.line;

/**
 * A frame gives up its speculation when there is no room for the objects that it did without, and its handlers still run.
 * HotSpot gives this output only with -Xint.
 */
public class DeoptimisingInAFullHeap {
    static final Object outer = new Object(), inner = new Object();
    static boolean fills;
    static Object[] ballast;
    static int finished;

    static void fillHeap(int depth) {
        if (depth > 0) {
            fillHeap(depth - 1);
            return;
        }
        if (!fills) return;
        for (int length = 1 << 16; length > 0; length /= 4) {
            try {
                for (;;) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // on to smaller pieces
            }
        }
    }

    static long work(int n, int[] table) {
        long[] unshared = {n, 1, 2, 3, 4, 5, 6, 7};
        synchronized (outer) {
            try {
                synchronized (inner) {
                    fillHeap(8);
                    return table[n] + unshared[0] + unshared[7];
                }
            } finally {
                finished++;
            }
        }
    }

    public static void main(String[] args) {
        int[] table = {1, 2};
        long total = 0;
        for (int i = 0; i < 50_000; i++) total += work(i & 1, table);
        fills = true;
        try {
            work(2, table);
        } catch (OutOfMemoryError | ArrayIndexOutOfBoundsException expected) {
            ballast = null;
            line(total, Thread.holdsLock(outer), Thread.holdsLock(inner), finished);
        }
    }
}
