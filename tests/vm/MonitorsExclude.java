import static support.Show.line;

/** Contended monitors lose no update, on objects, classes and preloaded objects. */
public class MonitorsExclude {
    static int byClass;
    static int byPreloaded;
    int byObject;

    synchronized void addByObject() { byObject++; }
    static synchronized void addByClass() { byClass++; }

    public static void main(String[] args) throws Throwable {
        MonitorsExclude shared = new MonitorsExclude();
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int step = 0; step < 20_000; step++) {
                    shared.addByObject();
                    addByClass();
                    synchronized (String.class) {
                        int before = byPreloaded;
                        if (step % 2000 == 0) Thread.yield();
                        byPreloaded = before + 1;
                    }
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        line(shared.byObject, byClass, byPreloaded);
    }
}
