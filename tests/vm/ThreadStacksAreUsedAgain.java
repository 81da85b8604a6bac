import static support.Show.line;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

/** Each of many threads at once has a whole stack of its own, whichever thread had that before. */
public class ThreadStacksAreUsedAgain {
    static final AtomicInteger OVERFLOWS = new AtomicInteger(), INTACT = new AtomicInteger();

    static int endless(int depth) {
        return endless(depth + 1) + 1;
    }

    static long sumAfterMeeting(long count, CyclicBarrier barrier) throws Exception {
        if (count > 0) return count + sumAfterMeeting(count - 1, barrier);
        barrier.await();
        return 0;
    }

    static void work(CyclicBarrier barrier, boolean overflows) {
        try {
            if (sumAfterMeeting(200, barrier) == 200 * 201 / 2) INTACT.incrementAndGet();
            if (overflows) endless(0);
        } catch (StackOverflowError expected) {
            OVERFLOWS.incrementAndGet();
        } catch (Exception unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long[] sizes = {0, 200_000, 0, 2_000_000};
        for (int round = 0; round < 3; round++) {
            Thread[] threads = new Thread[24];
            CyclicBarrier barrier = new CyclicBarrier(threads.length);
            for (int i = 0; i < threads.length; i++) {
                boolean overflows = i % 7 == round;
                threads[i] = new Thread(null, () -> work(barrier, overflows), "worker", sizes[(i + round) % 4]);
                threads[i].start();
            }
            for (Thread thread : threads) thread.join();
            line(INTACT, OVERFLOWS);
        }
    }
}
