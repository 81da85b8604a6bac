import static support.Show.line;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Thread.stop ends a runaway thread, with its handlers run and its monitors released. Suspend holds one still. */
@SuppressWarnings({"deprecation", "removal"})
public class ThreadsAreStoppedAndSuspended {
    interface Work { void run() throws Exception; }

    static final Object LOCK = new Object();
    static volatile boolean isInside;
    static volatile long progress;
    static long sink;

    static void stop(String label, Work work) throws InterruptedException {
        isInside = false;
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Throwable thrown) {
                line(label, thrown.getClass());
            }
        });
        thread.start();
        while (!isInside) Thread.sleep(1);
        Thread.sleep(30); /* for the compiler, and for the thread to block */
        thread.stop();
        thread.join();
        synchronized (LOCK) { line(label, thread.getState()); }
    }

    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static synchronized void spinLocked() { isInside = true; while (true) {} }

    static void keepsItsLocals() {
        int turns = 0;
        Object kept = "before";
        try {
            isInside = true;
            kept = 42;
            for (long state = 1; state != 0; state = state * 3 | 1) turns |= 1;
        } catch (ThreadDeath death) {
            for (int i = 0; i < 300_000; i++) sink += i;
            line("caught", kept, turns, Thread.interrupted());
        }
    }

    static void suspend() throws InterruptedException {
        Thread counter = new Thread(() -> { while (true) progress++; });
        counter.start();
        for (int round = 0; round < 3; round++) {
            for (long seen = progress; progress == seen;) Thread.sleep(1);
            counter.suspend();
            long held = progress;
            System.gc();
            Thread.sleep(10);
            line("held", progress == held, counter.getState(),
                ManagementFactory.getThreadMXBean().getThreadInfo(counter.getId()).isSuspended());
            if (round < 2) counter.resume();
        }
        counter.stop(); /* which resumes it */
        counter.join();

        CountDownLatch resumed = new CountDownLatch(1);
        Thread sleeper = new Thread(() -> { Thread.currentThread().suspend(); resumed.countDown(); });
        sleeper.start();
        while (!ManagementFactory.getThreadMXBean().getThreadInfo(sleeper.getId()).isSuspended()) Thread.sleep(1);
        line("suspended itself", resumed.getCount());
        sleeper.resume();
        resumed.await();
    }

    public static void main(String[] args) throws InterruptedException {
        stop("empty loop", () -> { isInside = true; while (true) {} });
        stop("finally", () -> { try { isInside = true; while (true) {} } finally { line("finally ran"); } });
        stop("locals", ThreadsAreStoppedAndSuspended::keepsItsLocals);
        stop("synchronized", () -> { synchronized (LOCK) { isInside = true; for (int i = 0;; i++) {} } });
        stop("synchronized method", ThreadsAreStoppedAndSuspended::spinLocked);
        synchronized (ThreadsAreStoppedAndSuspended.class) { line("class is free"); }
        stop("switch", () -> { isInside = true; for (int i = 7;;) switch (i) { case 1: i++; case 7: continue; } });
        stop("recursion", () -> { isInside = true; sink = fibonacci(90); });
        stop("allocation", () -> { isInside = true; while (true) sink += ("a" + sink).length(); });
        stop("sleep", () -> { isInside = true; Thread.sleep(600_000); });
        stop("wait", () -> { synchronized (LOCK) { isInside = true; while (true) LOCK.wait(); } });
        stop("park", () -> { isInside = true; while (true) LockSupport.park(); });
        suspend();
    }
}
