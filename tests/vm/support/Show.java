package support;

import java.util.Arrays;

/** Prints results. It uses no lambda or string concatenation, so tests of the basics do not need invokedynamic. */
public final class Show {
    public interface Computation {
        Object compute() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    private Show() {}

    /** Prints the values on one line, with the elements of arrays. */
    public static void line(Object... values) {
        String[] texts = new String[values.length];
        for (int i = 0; i < values.length; i++) {
            String wrapped = Arrays.deepToString(new Object[] {values[i]});
            texts[i] = wrapped.substring(1, wrapped.length() - 1);
        }
        System.out.println(String.join(" ", texts));
    }

    /** Prints the result, or the classes of what was thrown and its causes: messages may differ between VMs. */
    public static void attempt(String label, Computation computation) {
        try {
            line(label, "->", computation.compute());
        } catch (Throwable thrown) {
            line(label, "throws", classesOf(thrown));
        }
    }

    public static void attempt(String label, Action action) {
        try {
            action.run();
            line(label, "succeeds");
        } catch (Throwable thrown) {
            line(label, "throws", classesOf(thrown));
        }
    }

    /** Prints what the action throws, with its message. */
    public static void explain(String label, Action action) {
        try {
            action.run();
            line(label, "succeeds");
        } catch (Throwable thrown) {
            line(label, "throws", thrown);
        }
    }

    private static String classesOf(Throwable thrown) {
        StringBuilder text = new StringBuilder(thrown.getClass().getName());
        // Whether the VM gives these a cause is its own affair.
        if (thrown instanceof NoClassDefFoundError || thrown instanceof IncompatibleClassChangeError) {
            return text.toString();
        }
        return (thrown.getCause() == null ? text : text.append(" < ").append(classesOf(thrown.getCause()))).toString();
    }
}
