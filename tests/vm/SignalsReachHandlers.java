import static support.Show.line;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;

/** A handler gets its signal, and SIGTERM runs the hooks. */
public class SignalsReachHandlers {
    public static void main(String[] args) throws Throwable {
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(new Signal("WINCH"), signal -> {
            line(signal, signal.getNumber());
            handled.countDown();
        });
        Signal.raise(new Signal("WINCH"));
        line(handled.await(20, TimeUnit.SECONDS));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> line("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(20_000);
    }
}
