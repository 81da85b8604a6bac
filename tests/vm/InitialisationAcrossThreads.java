import static support.Show.line;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One thread runs an initialiser while the others wait for it. */
public class InitialisationAcrossThreads {
    static final AtomicInteger RUNS = new AtomicInteger();

    static class Slow {
        static int value;

        static {
            RUNS.incrementAndGet();
            touch();
            LockSupport.parkNanos(50_000_000);
            value = 42;
        }

        static int touch() { return value; }
    }

    public static void main(String[] args) throws Throwable {
        int[] seen = new int[4];
        Thread[] threads = new Thread[seen.length];
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            (threads[i] = new Thread(() -> seen[index] = Slow.touch())).start();
        }
        for (Thread thread : threads) thread.join();
        line(seen, RUNS);
    }
}
