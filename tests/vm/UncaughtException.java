import static support.Show.line;

import java.io.IOException;

/** An exception that leaves main is printed, and the status is 1, after other threads finish. */
public class UncaughtException {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread() {
            @Override public void run() {
                try {
                    main.join();
                    line("outlived main");
                } catch (InterruptedException thrown) {
                    throw new AssertionError(thrown);
                }
            }
        }.start();
        throw new IllegalStateException("outer", new IOException("inner"));
    }
}
