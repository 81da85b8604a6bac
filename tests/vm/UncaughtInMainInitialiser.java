import static support.Show.line;

/** The main class's initialiser fails before main starts. */
public class UncaughtInMainInitialiser {
    static int value = 1 / "".length();

    public static void main(String[] args) {
        line("unreachable");
    }
}
