import static support.Show.line;

import java.util.concurrent.atomic.AtomicLong;

/** Many short threads, with thread locals, inheritance and groups. */
public class ThreadsComeAndGo {
    static final ThreadLocal<Integer> OWN = ThreadLocal.withInitial(() -> 1);
    static final InheritableThreadLocal<Integer> INHERITED = new InheritableThreadLocal<>();

    public static void main(String[] args) throws Throwable {
        ThreadGroup group = new ThreadGroup("workers");
        AtomicLong total = new AtomicLong();
        OWN.set(1000);
        for (int batch = 0; batch < 10; batch++) {
            INHERITED.set(batch);
            Thread[] threads = new Thread[20];
            for (int i = 0; i < threads.length; i++) {
                (threads[i] = new Thread(group, () -> total.addAndGet(OWN.get() + INHERITED.get()))).start();
            }
            for (Thread thread : threads) thread.join();
        }
        line(total, group.activeCount(), OWN.get(), new Thread().getName());
    }
}
