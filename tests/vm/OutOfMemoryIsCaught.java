// options: -Xmx24m

import static support.Show.attempt;
import static support.Show.line;

import java.util.ArrayList;
import java.util.List;

/** The heap can be filled, let go and filled again. */
public class OutOfMemoryIsCaught {
    public static void main(String[] args) {
        for (int size : new int[] {1 << 20, 8000, 1 << 20}) {
            List<byte[]> hoard = new ArrayList<>();
            try {
                for (long total = 0; total < 200 << 20; total += size) hoard.add(new byte[size]);
                line("no limit");
            } catch (OutOfMemoryError thrown) {
                long held = (long) hoard.size() * size;
                hoard = null;
                line(thrown, held > 8 << 20, held <= 24 << 20);
            }
        }
        attempt("too large for the heap", () -> new long[100 << 20].length);
        attempt("too large for any", () -> new long[Integer.MAX_VALUE].length);
        attempt("too large in all", () -> new int[4000][8000].length);
        line(Runtime.getRuntime().maxMemory() <= 24 << 20, new byte[4 << 20].length);
    }
}
