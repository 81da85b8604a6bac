import static support.Show.attempt;
import static support.Show.line;

import java.util.concurrent.locks.LockSupport;

/** Names, groups, priorities and states, from creation to the end. */
public class ThreadLifecycle {
    static final Object LOCK = new Object();
    static volatile boolean released;

    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        for (int i = 0; i < 20_000 && thread.getState() != state; i++) Thread.sleep(1);
        line(thread.getState(), thread.isAlive());
    }

    public static void main(String[] args) throws Throwable {
        Thread main = Thread.currentThread();
        line(main, main.getId(), main.isDaemon(), main.getState(), main.getThreadGroup().getParent(),
            Thread.activeCount());
        Thread thread = new Thread(() -> {
            try {
                synchronized (LOCK) {
                    LOCK.wait();
                }
                Thread.sleep(60_000);
            } catch (InterruptedException expected) {
                while (!released) LockSupport.park();
            }
        });
        thread.setPriority(3);
        line(thread, thread.getState(), thread.isAlive());
        synchronized (LOCK) {
            thread.start();
            awaitState(thread, Thread.State.BLOCKED);
        }
        awaitState(thread, Thread.State.WAITING);
        thread.setName("renamed");
        synchronized (LOCK) {
            LOCK.notify();
            awaitState(thread, Thread.State.BLOCKED);
        }
        awaitState(thread, Thread.State.TIMED_WAITING);
        thread.interrupt();
        awaitState(thread, Thread.State.WAITING);
        released = true;
        LockSupport.unpark(thread);
        thread.join();
        line(thread, thread.getState(), thread.isAlive(), thread.getThreadGroup());
        attempt("a second start", () -> thread.start());
    }
}
