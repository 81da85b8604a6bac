import static support.Show.line;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** The locks and synchronisers of java.util.concurrent, under contention. */
public class ConcurrentLocks {
    static long guarded;

    public static void main(String[] args) throws Throwable {
        Lock[] locks = {new ReentrantLock(), new ReentrantLock(true), new ReentrantReadWriteLock().writeLock(),
            new StampedLock().asWriteLock()};
        CyclicBarrier barrier = new CyclicBarrier(3, () -> line(guarded));
        Semaphore finished = new Semaphore(0);
        for (int i = 0; i < barrier.getParties(); i++) {
            new Thread(new FutureTask<>(() -> {
                for (Lock lock : locks) {
                    for (int step = 0; step < 500; step++) {
                        lock.lock();
                        guarded++;
                        lock.unlock();
                    }
                    barrier.await();
                }
                finished.release();
                return null;
            })).start();
        }
        finished.acquire(3);
        Exchanger<String> exchanger = new Exchanger<>();
        new Thread(new FutureTask<>(() -> exchanger.exchange("theirs"))).start();
        line(exchanger.exchange("ours"));
    }
}
