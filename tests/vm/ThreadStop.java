import static support.Show.attempt;
import static support.Show.line;

/** Thread.stop works on the current thread, and on one that is not running. */
@SuppressWarnings("deprecation")
public class ThreadStop {
    public static void main(String[] args) throws InterruptedException {
        Thread unborn = new Thread(() -> line("ran"));
        unborn.stop();
        unborn.start();
        unborn.join();
        unborn.stop();
        line(unborn.getState());
        attempt("own", () -> Thread.currentThread().stop());
    }
}
