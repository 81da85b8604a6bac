import static support.Show.line;

import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A collection can stop threads in loops that neither call nor allocate. */
public class SpinningThreadsStop {
    static volatile boolean done;
    static int published;

    public static void main(String[] args) throws Throwable {
        CountDownLatch started = new CountDownLatch(2);
        Runnable spin = () -> {
            int[] local = {7};
            started.countDown();
            // Bounded, so that a VM that cannot stop the loop still ends.
            for (long i = 0; !done && i < 20_000_000_000L; i++) local[0] |= 1;
            line(local[0] + published);
        };
        List<Thread> threads = List.of(new Thread(spin), new Thread(spin));
        threads.forEach(Thread::start);
        started.await();
        for (int i = 0; i < 3; i++) System.gc();
        published = 35;
        done = true;
        for (Thread thread : threads) thread.join();
    }
}
