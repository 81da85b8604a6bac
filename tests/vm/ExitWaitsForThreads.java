import static support.Show.line;

import java.util.concurrent.locks.LockSupport;

/** The VM waits for ordinary threads, then runs the hooks, and does not wait for daemons. */
public class ExitWaitsForThreads {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> line("hook")));
        Thread spinning = new Thread(() -> {
            for (long end = System.nanoTime() + 30_000_000_000L; System.nanoTime() < end; ) Thread.yield();
            line("daemon finished");
        });
        spinning.setDaemon(true);
        spinning.start();
        line("main ends");
        new Thread(() -> {
            LockSupport.parkNanos(30_000_000);
            new Thread(() -> line("started after main ended")).start();
        }).start();
    }
}
