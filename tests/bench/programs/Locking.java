import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Monitors, locks, atomics and a concurrent map, in two threads that mostly keep apart. */
public class Locking {
    static class Account {
        private long balance;

        synchronized void add(long amount) {
            balance += amount;
        }
    }

    static final AtomicLong TOTAL = new AtomicLong();
    static final Map<Integer, Integer> COUNTS = new ConcurrentHashMap<>();

    static void work(int steps) {
        Account account = new Account();
        Lock lock = new ReentrantLock();
        for (int i = 0; i < steps; i++) {
            lock.lock();
            try {
                account.add(i);
            } finally {
                lock.unlock();
            }
            if (i % 8 == 0) TOTAL.addAndGet(COUNTS.merge(i % 4096, 1, Integer::sum) > 0 ? 1 : 0);
        }
        TOTAL.addAndGet(account.balance);
    }

    public static void main(String[] args) throws InterruptedException {
        int steps = Scale.of(args, 20_000_000);
        Thread other = new Thread(() -> work(steps));
        other.start();
        work(steps);
        other.join();
        System.out.println(TOTAL);
    }
}
