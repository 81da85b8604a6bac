import static java.nio.charset.StandardCharsets.*;
import static support.Show.line;

import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Random;

/** Searching, comparing, hashing and encoding agree with HotSpot on seeded strings of both widths. */
public class StringLoops {
    static final Random RANDOM = new Random(1);
    static final String[] ALPHABETS = {"a", "ab", "ab\0\u00e9", "a\u007f\u0080\u00ff\u0100\u20ac"};

    static String text(int limit) {
        String alphabet = ALPHABETS[RANDOM.nextInt(ALPHABETS.length)];
        char[] text = new char[RANDOM.nextInt(limit)];
        for (int i = 0; i < text.length; i++) text[i] = alphabet.charAt(RANDOM.nextInt(alphabet.length()));
        return new String(text);
    }

    public static void main(String[] args) {
        for (int round = 0; round < 400; round++) {
            String left = text(40), right = text(RANDOM.nextBoolean() ? 4 : 40);
            int start = RANDOM.nextInt(44) - 2;
            StringBuilder joined = new StringBuilder(left).append(right);
            line(left.hashCode(), left.equals(right), left.equals(joined.substring(0, left.length())), left.equals(joined),
                    left.compareTo(right), joined.compareTo(new StringBuilder(left)), left.indexOf(right, start),
                    joined.indexOf(right, start), left.indexOf('\u00e9', start), left.indexOf('\u0161'),
                    Arrays.mismatch(left.toCharArray(), right.toCharArray()),
                    Arrays.mismatch(left.chars().toArray(), joined.chars().toArray()));
            for (Charset charset : new Charset[] {US_ASCII, ISO_8859_1, UTF_8}) {
                line(new String(left.getBytes(charset), UTF_8).hashCode(),
                        charset.encode(CharBuffer.wrap(left.toCharArray())).hashCode());
            }
        }
    }
}
