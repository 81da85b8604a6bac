import static support.Show.attempt;
import static support.Show.line;

import java.util.function.Supplier;

/** StackWalker gives classes, methods and lines, in batches, with and without reflection's frames. */
public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() { return WALKER.getCallerClass(); }
    }

    public static void report(long unused) {
        WALKER.forEach(frame -> line(frame, frame.getDeclaringClass(), frame.getMethodType(), frame.getDescriptor()));
        StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES)
            .forEach(frame -> line(frame.getMethodName(), frame.isNativeMethod(), frame.getLineNumber()));
    }

    static long count(int depth) {
        return depth == 0 ? WALKER.walk(frames -> frames.count()) : count(depth - 1);
    }

    public static void main(String[] args) throws Throwable {
        StackWalking.class.getMethod("report", long.class).invoke(null, 1);
        Supplier<Class<?>> supplier = Callee::caller;
        line(Callee.caller(), supplier.get(), count(300));
        line(WALKER.walk(frames -> frames.findFirst()).get().toStackTraceElement());
        attempt("no caller", () -> WALKER.walk(frames -> frames).count());
    }
}
