import static support.Show.line;

import java.util.ArrayList;
import java.util.List;

/** Producers and consumers pass every item through a one-slot buffer. */
public class WaitAndNotify {
    private int item;
    private long total;

    synchronized void step(int produced) {
        try {
            while (produced == 0 ? item == 0 : item != 0) wait();
        } catch (InterruptedException thrown) {
            throw new AssertionError(thrown);
        }
        total += item;
        item = produced;
        notifyAll();
    }

    public static void main(String[] args) throws Throwable {
        WaitAndNotify buffer = new WaitAndNotify();
        List<Thread> threads = new ArrayList<>();
        for (int role : new int[] {0, 1, 0, 1, 0, 1}) {
            threads.add(new Thread(() -> {
                for (int i = 1; i <= 300; i++) buffer.step(i * role);
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        line(buffer.total);
    }
}
