import static support.Show.attempt;
import static support.Show.line;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import support.Show;

/** An interrupt ends each kind of wait, whether it comes before or during it. */
public class ThreadInterrupts {
    static final Object LOCK = new Object();

    static void interruptIn(String label, Show.Action blocking) throws InterruptedException {
        for (boolean early : new boolean[] {true, false}) {
            Thread thread = new Thread(() -> {
                if (early) Thread.currentThread().interrupt();
                synchronized (LOCK) {
                    attempt(label, blocking);
                    line(Thread.holdsLock(LOCK), Thread.interrupted(), Thread.interrupted());
                }
            });
            thread.start();
            if (!early) {
                Thread.sleep(10);
                thread.interrupt();
            }
            thread.join();
        }
    }

    public static void main(String[] args) throws Throwable {
        Thread main = Thread.currentThread();
        interruptIn("sleep", () -> Thread.sleep(Long.MAX_VALUE));
        interruptIn("wait", () -> LOCK.wait());
        interruptIn("timed wait", () -> LOCK.wait(Long.MAX_VALUE));
        interruptIn("join", () -> main.join());
        interruptIn("park", () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
        });
        interruptIn("take", () -> new LinkedBlockingQueue<>().take());
        Thread idle = new Thread();
        idle.interrupt();
        line(idle.isInterrupted());
    }
}
