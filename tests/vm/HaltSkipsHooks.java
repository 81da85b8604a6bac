import static support.Show.line;

/** Runtime.halt ends the process at once. */
public class HaltSkipsHooks {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> line("hook")));
        System.out.print("no newline");
        Runtime.getRuntime().halt(7);
    }
}
