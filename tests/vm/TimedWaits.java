import static support.Show.line;

import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import support.Show;

/** Timed waits last at least their time, and a park permit is kept but not counted. */
public class TimedWaits {
    static void atLeast20Milliseconds(String label, Show.Action action) throws Throwable {
        long start = System.nanoTime();
        action.run();
        line(label, System.nanoTime() - start >= 19_000_000);
    }

    public static void main(String[] args) throws Throwable {
        atLeast20Milliseconds("sleep", () -> Thread.sleep(20));
        atLeast20Milliseconds("join", () -> Thread.currentThread().join(20));
        atLeast20Milliseconds("latch", () -> new CountDownLatch(1).await(20, TimeUnit.MILLISECONDS));
        atLeast20Milliseconds("deadline", () -> {
            long deadline = System.currentTimeMillis() + 21;
            while (System.currentTimeMillis() < deadline) LockSupport.parkUntil(deadline);
        });
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkNanos(-1);
        LockSupport.parkUntil(0);
        Thread.sleep(0);
        line(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 10_000);
    }
}
