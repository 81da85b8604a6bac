// options: -Xmx256m
import static support.Show.explain;

/** A concatenation measures its result before it allocates anything. */
public class ConcatenationOverflows {
    public static void main(String[] args) {
        String a = "a".repeat(1 << 26);
        explain("too many characters", () -> (a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a
            + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a).length());
        explain("too many bytes", () -> (a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + a + '\u0100').length());
    }
}
