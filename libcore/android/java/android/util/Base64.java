package android.util;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

public class Base64 {
    public static final int DEFAULT = 0, NO_PADDING = 1, NO_WRAP = 2, CRLF = 4, URL_SAFE = 8, NO_CLOSE = 16;

    private static final int LINE_LENGTH = 76;

    private Base64() {}

    public static byte[] encode(byte[] input, int flags) {
        return encode(input, 0, input.length, flags);
    }

    public static byte[] encode(byte[] input, int offset, int length, int flags) {
        Objects.checkFromIndexSize(offset, length, input.length);
        java.util.Base64.Encoder encoder =
                (flags & URL_SAFE) != 0 ? java.util.Base64.getUrlEncoder() : java.util.Base64.getEncoder();
        if ((flags & NO_PADDING) != 0) encoder = encoder.withoutPadding();
        byte[] text = encoder.encode(Arrays.copyOfRange(input, offset, offset + length));
        if ((flags & NO_WRAP) != 0) return text;
        // Unlike MIME's, the last line is ended too.
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (int start = 0; start < text.length; start += LINE_LENGTH) {
            lines.write(text, start, Math.min(LINE_LENGTH, text.length - start));
            if ((flags & CRLF) != 0) lines.write('\r');
            lines.write('\n');
        }
        return lines.toByteArray();
    }

    public static String encodeToString(byte[] input, int flags) {
        return encodeToString(input, 0, input.length, flags);
    }

    public static String encodeToString(byte[] input, int offset, int length, int flags) {
        return new String(encode(input, offset, length, flags), StandardCharsets.US_ASCII);
    }

    public static byte[] decode(String text, int flags) {
        return decode(text.getBytes(StandardCharsets.UTF_8), flags);
    }

    public static byte[] decode(byte[] input, int flags) {
        return decode(input, 0, input.length, flags);
    }

    /** What is not in the alphabet is skipped. */
    public static byte[] decode(byte[] input, int offset, int length, int flags) {
        boolean isUrlSafe = (flags & URL_SAFE) != 0;
        String signs = isUrlSafe ? "-_=" : "+/=";
        byte[] kept = new byte[length];
        int count = 0;
        for (int i = offset; i < offset + length; i++) {
            byte unit = input[i];
            if (unit > 0 && (Character.isLetterOrDigit(unit) || signs.indexOf(unit) >= 0)) kept[count++] = unit;
        }
        try {
            return (isUrlSafe ? java.util.Base64.getUrlDecoder() : java.util.Base64.getDecoder())
                    .decode(Arrays.copyOf(kept, count));
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException("bad base-64", cause);
        }
    }
}
