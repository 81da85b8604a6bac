// options: -XX:-OmitStackTraceInFastThrow

import static support.Show.line;

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.DomainCombiner;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/** Traces, handlers and walks of the stack give the same answers however often the code has run. */
@SuppressWarnings("removal")
public class TracesShowInlinedFrames {
    static final int[] small = new int[2];

    static int inner(int n) {
        if (n % 500 == 1) throw new IllegalArgumentException();
        if (n % 500 == 2) return small[n];
        if (n % 500 == 3) return 1 / (n % 500 - 3);
        return n;
    }

    static int passes(int n) {
        try {
            return inner(n) + 1;
        } catch (IllegalStateException unrelated) {
            return -1;
        }
    }

    static int outer(int n) {
        if (n % 1000 < 500) return passes(n);
        return passes(n) * 2;
    }

    static String callers() {
        return StackWalker.getInstance().walk(frames -> frames.map(f -> f.getMethodName() + ":" + f.getLineNumber()).toList()).toString();
    }

    static String asksForCallers() {
        return callers();
    }

    static DomainCombiner combinerInside(AccessControlContext context) {
        PrivilegedAction<AccessControlContext> action = AccessController::getContext;
        return AccessController.doPrivileged(action, context).getDomainCombiner();
    }

    /** It runs once, so compiled code can only take over its frame. */
    static void loop(Set<String> seen) {
        DomainCombiner combiner = (current, assigned) -> current;
        AccessControlContext context = new AccessControlContext(AccessController.getContext(), combiner);
        for (int n = 0; n < 100_000; n++) {
            try {
                outer(n);
            } catch (RuntimeException e) {
                seen.add(e.getClass().getSimpleName() + Arrays.toString(e.getStackTrace()));
            }
            if (n % 1000 == 0) seen.add(asksForCallers());
            if (n % 20 == 0) seen.add(combinerInside(context) == combiner ? "same combiner" : "another combiner");
        }
    }

    public static void main(String[] args) {
        Set<String> seen = new TreeSet<>();
        loop(seen);
        for (String trace : seen) line(trace);
    }
}
