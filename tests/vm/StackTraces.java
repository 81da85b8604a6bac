import static support.Show.line;

/** Traces name each frame's class, method, module and line, and leave out the throwable's own frames. */
public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() { this("custom"); }
        Custom(String message) { super(message); }
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Initialised {
        static final Throwable IN_INITIALISER = new Throwable();
        final Throwable inConstructor = new Custom();
    }

    public static void main(String[] args) {
        Initialised.IN_INITIALISER.printStackTrace(System.out);
        new Initialised().inConstructor.printStackTrace(System.out);
        try {
            String.valueOf(1)
                .concat("x")
                .substring(9);
        } catch (RuntimeException thrown) {
            thrown.printStackTrace(System.out);
            thrown.fillInStackTrace().printStackTrace(System.out);
        }
        try {
            args.notify();
        } catch (IllegalMonitorStateException thrown) {
            line((Object) thrown.getStackTrace());
        }
        line((Object) Thread.currentThread().getStackTrace());
        line(deep(100).getStackTrace().length, deep(1500).getStackTrace().length);
        line(new Exception("", null, false, false) {}.getStackTrace().length);
        StackTraceElement top = deep(0).getStackTrace()[0];
        line(top.getClassLoaderName(), top.getModuleName(), top.getFileName(), top.isNativeMethod());
    }

    static Throwable deep(int depth) {
        return depth == 0 ? new Throwable() : deep(depth - 1);
    }
}
