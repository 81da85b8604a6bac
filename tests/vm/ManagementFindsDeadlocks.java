import static support.Show.line;

import java.lang.management.*;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** ThreadMXBean finds cycles of monitors and of locks, and says who holds what. */
public class ManagementFindsDeadlocks {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static void holding(Object lock, Runnable action) {
        if (lock instanceof ReentrantLock reentrant) {
            reentrant.lock();
            action.run();
        } else {
            synchronized (lock) {
                action.run();
            }
        }
    }

    static void deadlock(String name, Object... locks) {
        Phaser holders = new Phaser(locks.length);
        for (int i = 0; i < locks.length; i++) {
            Object own = locks[i], next = locks[(i + 1) % locks.length];
            Thread thread = new Thread(() -> holding(own, () -> {
                holders.arriveAndAwaitAdvance();
                holding(next, () -> line("not reached"));
            }), name + i);
            thread.setDaemon(true);
            thread.start();
        }
    }

    static long[] awaitDeadlocked(int count) throws InterruptedException {
        for (;; Thread.sleep(5)) {
            long[] ids = THREADS.findDeadlockedThreads();
            if (ids != null && ids.length == count) return Arrays.stream(ids).sorted().toArray();
        }
    }

    public static void main(String[] args) throws Exception {
        line(THREADS.findDeadlockedThreads(), THREADS.findMonitorDeadlockedThreads());
        deadlock("monitors", new Object(), new int[0]);
        awaitDeadlocked(2);
        deadlock("mixed", new ReentrantLock(), new StringBuilder(), new ReentrantLock());
        for (ThreadInfo info : THREADS.getThreadInfo(awaitDeadlocked(5), true, true)) {
            line(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName());
            for (LockInfo held : info.getLockedMonitors()) line("  monitor", held.getClassName());
            for (LockInfo held : info.getLockedSynchronizers()) line("  lock", held.getClassName());
        }
        line(THREADS.findMonitorDeadlockedThreads().length);
    }
}
