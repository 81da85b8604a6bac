import static support.Show.line;

import java.io.FileNotFoundException;
import java.io.IOException;

/** The first matching handler runs, and sees the locals as they were at the throw. */
public class CatchChoosesHandler {
    public static void main(String[] args) {
        Throwable[] all = {new FileNotFoundException(), new IOException(), new IllegalStateException(),
            new ArithmeticException(), new AssertionError(), new Throwable(), null};
        for (Throwable next : all) {
            int stage = 0;
            Object seen = 1.5;
            try {
                try {
                    stage = 1;
                    seen = "text";
                    stage = descend(5, next);
                    seen = null;
                } catch (FileNotFoundException | ArithmeticException thrown) {
                    line("either", stage, seen);
                } catch (IOException thrown) {
                    stage = 2;
                    throw new Error(thrown);
                }
            } catch (Error thrown) {
                line("error", stage, seen, thrown.getCause());
            } catch (Throwable thrown) {
                line("anything", stage, seen, thrown == next);
            }
            line(stage, seen);
        }
    }

    static int descend(int depth, Throwable thrown) throws Throwable {
        if (depth > 0) return descend(depth - 1, thrown) + 1;
        if (thrown != null) throw thrown;
        return 0;
    }
}
