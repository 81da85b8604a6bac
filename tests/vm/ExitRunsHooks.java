import static support.Show.attempt;
import static support.Show.line;

/** System.exit from any thread runs the hooks, skips finally blocks and sets the status. */
public class ExitRunsHooks {
    public static void main(String[] args) throws Throwable {
        Thread removed = new Thread(() -> line("removed hook"));
        Runtime.getRuntime().addShutdownHook(removed);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            line("hook");
            attempt("adding another", () -> Runtime.getRuntime().addShutdownHook(new Thread()));
        }));
        line(Runtime.getRuntime().removeShutdownHook(removed));
        new Thread(() -> {
            try {
                System.exit(256 + 42);
            } finally {
                line("finally");
            }
        }).start();
        Thread.sleep(30_000);
        line("main went on");
    }
}
