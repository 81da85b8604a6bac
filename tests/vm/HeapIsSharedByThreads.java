// options: -Xmx32m
// stress: --check-heap

import static support.Show.line;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Threads allocate and pass objects to each other while collections run. */
public class HeapIsSharedByThreads {
    record Box(int value, int[] copies) {}

    public static void main(String[] args) throws Throwable {
        AtomicReferenceArray<Box> slots = new AtomicReferenceArray<>(64);
        AtomicInteger damaged = new AtomicInteger();
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            (threads[i] = new Thread(() -> {
                for (int step = 0; step < 4000; step++) {
                    int[] copies = new int[1 + step % 1500];
                    copies[0] = copies[copies.length - 1] = step;
                    Box box = slots.getAndSet(step * 7 % 64, new Box(step, copies));
                    if (box != null && box.copies[0] + box.copies[box.copies.length - 1] != 2 * box.value) {
                        damaged.incrementAndGet();
                    }
                    if (step == 2000) System.gc();
                }
            })).start();
        }
        for (Thread thread : threads) thread.join();
        line(damaged);
    }
}
