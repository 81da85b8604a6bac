import static support.Show.line;

import java.util.Collections;
import java.util.HashSet;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** Atomics and concurrent collections lose no update. */
public class ConcurrentCollections {
    public static void main(String[] args) throws Throwable {
        ConcurrentMap<Integer, Integer> hashed = new ConcurrentHashMap<>(), ordered = new ConcurrentSkipListMap<>();
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        LongAdder adder = new LongAdder();
        AtomicLongArray array = new AtomicLongArray(3);
        AtomicReference<Integer> reference = new AtomicReference<>(0);
        Callable<Object> task = Executors.callable(() -> {
            for (int i = 0; i < 500; i++) {
                hashed.merge(i, 1, Integer::sum);
                ordered.merge(i % 5, 1, Integer::sum);
                queue.add(i);
                adder.add(i);
                array.addAndGet(i % 3, 1L << 33);
                reference.updateAndGet(value -> value + 1);
            }
        });
        ExecutorService pool = Executors.newCachedThreadPool();
        pool.invokeAll(Collections.nCopies(4, task));
        pool.shutdown();
        line(hashed.size(), new HashSet<>(hashed.values()), ordered, queue.size(), adder, array, reference);
    }
}
