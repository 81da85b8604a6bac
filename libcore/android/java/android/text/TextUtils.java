package android.text;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The part that is about plain text. */
public class TextUtils {
    private TextUtils() {}

    public static boolean isEmpty(CharSequence text) {
        return text == null || text.length() == 0;
    }

    public static boolean equals(CharSequence one, CharSequence other) {
        return one == other || one != null && other != null && CharSequence.compare(one, other) == 0;
    }

    public static boolean isDigitsOnly(CharSequence text) {
        return text.codePoints().allMatch(Character::isDigit);
    }

    public static int getTrimmedLength(CharSequence text) {
        return text.toString().trim().length();
    }

    public static String join(CharSequence delimiter, Object[] tokens) {
        return join(delimiter, Arrays.asList(tokens));
    }

    public static String join(CharSequence delimiter, Iterable<?> tokens) {
        StringJoiner text = new StringJoiner(delimiter);
        for (Object token : tokens) text.add(String.valueOf(token));
        return text.toString();
    }

    public static String[] split(String text, String expression) {
        return text.isEmpty() ? new String[0] : text.split(expression, -1);
    }

    public static String[] split(String text, Pattern pattern) {
        return text.isEmpty() ? new String[0] : pattern.split(text, -1);
    }

    public static CharSequence concat(CharSequence... texts) {
        return texts.length == 1 ? texts[0] : join("", texts);
    }

    public static String substring(CharSequence text, int start, int end) {
        return text.subSequence(start, end).toString();
    }

    public static void getChars(CharSequence text, int start, int end, char[] destination, int offset) {
        text.toString().getChars(start, end, destination, offset);
    }

    public static boolean regionMatches(CharSequence one, int offset, CharSequence other, int otherOffset, int length) {
        return one.toString().regionMatches(offset, other.toString(), otherOffset, length);
    }

    public static int indexOf(CharSequence text, char wanted) {
        return indexOf(text, wanted, 0);
    }

    public static int indexOf(CharSequence text, char wanted, int start) {
        return text.toString().indexOf(wanted, start);
    }

    public static int indexOf(CharSequence text, char wanted, int start, int end) {
        return indexOf(text.subSequence(0, end), wanted, start);
    }

    public static int indexOf(CharSequence text, CharSequence wanted) {
        return indexOf(text, wanted, 0);
    }

    public static int indexOf(CharSequence text, CharSequence wanted, int start) {
        return text.toString().indexOf(wanted.toString(), start);
    }

    public static int lastIndexOf(CharSequence text, char wanted) {
        return text.toString().lastIndexOf(wanted);
    }

    public static int lastIndexOf(CharSequence text, char wanted, int last) {
        return text.toString().lastIndexOf(wanted, last);
    }

    public static String htmlEncode(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("'", "&#39;")
                .replace("\"", "&quot;");
    }
}
