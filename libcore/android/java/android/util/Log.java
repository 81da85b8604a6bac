package android.util;

import android.os.SystemProperties;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;

/** Writes to standard error, as {@code logcat -v tag} would show it. */
public final class Log {
    public static final int VERBOSE = 2, DEBUG = 3, INFO = 4, WARN = 5, ERROR = 6, ASSERT = 7;

    /** By priority. S is for "suppress". */
    private static final String LETTERS = "??VDIWEFS";

    private Log() {}

    public static int v(String tag, String message) {
        return println(VERBOSE, tag, message);
    }

    public static int v(String tag, String message, Throwable thrown) {
        return println(VERBOSE, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int d(String tag, String message) {
        return println(DEBUG, tag, message);
    }

    public static int d(String tag, String message, Throwable thrown) {
        return println(DEBUG, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int i(String tag, String message) {
        return println(INFO, tag, message);
    }

    public static int i(String tag, String message, Throwable thrown) {
        return println(INFO, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int w(String tag, String message) {
        return println(WARN, tag, message);
    }

    public static int w(String tag, String message, Throwable thrown) {
        return println(WARN, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int e(String tag, String message) {
        return println(ERROR, tag, message);
    }

    public static int e(String tag, String message, Throwable thrown) {
        return println(ERROR, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int wtf(String tag, String message) {
        return println(ASSERT, tag, message);
    }

    public static int wtf(String tag, String message, Throwable thrown) {
        return println(ASSERT, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int w(String tag, Throwable thrown) {
        return println(WARN, tag, getStackTraceString(thrown));
    }

    public static int wtf(String tag, Throwable thrown) {
        return wtf(tag, thrown.getMessage(), thrown);
    }

    public static boolean isLoggable(String tag, int priority) {
        return priority >= threshold(tag, INFO);
    }

    public static String getStackTraceString(Throwable thrown) {
        StringWriter text = new StringWriter();
        if (thrown != null) thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    public static int println(int priority, String tag, String message) {
        Objects.requireNonNull(message, "println needs a message");
        if (priority < threshold(tag, VERBOSE)) return -1;
        char letter = LETTERS.charAt(Math.min(priority, ASSERT));
        StringBuilder text = new StringBuilder();
        for (String line : message.split("\n")) {
            text.append(letter).append('/').append(tag == null ? "" : tag).append(": ").append(line).append('\n');
        }
        System.err.print(text);
        return text.length();
    }

    private static int threshold(String tag, int otherwise) {
        String level = SystemProperties.get("log.tag." + tag, SystemProperties.get("log.tag"));
        int priority = level.isEmpty() ? -1 : LETTERS.indexOf(level.charAt(0) == 'A' ? 'F' : level.charAt(0));
        return priority < VERBOSE ? otherwise : priority;
    }
}
