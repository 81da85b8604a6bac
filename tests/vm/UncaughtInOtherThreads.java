import static support.Show.line;

/** Handlers get other threads' exceptions, which leave the status at 0. */
public class UncaughtInOtherThreads {
    public static void main(String[] args) throws Throwable {
        Runnable failing = () -> { throw new IllegalStateException("in a thread"); };
        finish(new Thread(failing, "unhandled"));
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> line("default", thread.getName(), thrown));
        finish(new Thread(failing, "by default"));
        Thread own = new Thread(failing, "by its own");
        own.setUncaughtExceptionHandler((thread, thrown) -> line("own", thread.getName(), thread.isAlive()));
        finish(own);
    }

    static void finish(Thread thread) throws InterruptedException {
        thread.start();
        thread.join();
    }
}
