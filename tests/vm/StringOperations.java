import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Show.line;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The string methods that a VM may replace with its own, on Latin-1 and UTF-16 text. */
public class StringOperations {
    public static void main(String[] args) {
        String[] texts = {"", "a", "abcabc", "café au lait, s'il vous plaît, et vite", "abcab\u0100", "日本語のabc", "ÿ"};
        for (String a : texts) {
            line(a.hashCode(), a.indexOf('c'), a.indexOf('c', 3), a.indexOf(0x100), a.lastIndexOf('a'), a.toUpperCase(),
                a.replace('a', 'ł'), a.repeat(2), new StringBuilder(a).reverse(), a.getBytes(UTF_8).length,
                a.getBytes(StandardCharsets.ISO_8859_1), new String(a.getBytes(UTF_8), UTF_8).equals(a));
            for (String b : texts) {
                line(a.compareTo(b), a.equals(b), a.indexOf(b), a.indexOf(b, 1), a.startsWith(b),
                    a.compareToIgnoreCase(b),
                    Arrays.mismatch(a.toCharArray(), b.toCharArray()),
                    Arrays.equals(a.getBytes(UTF_8), b.getBytes(UTF_8)));
            }
        }
    }
}
