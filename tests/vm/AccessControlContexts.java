import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;

/** doPrivileged passes results and exceptions, with no security manager. */
public class AccessControlContexts {
    @SuppressWarnings("removal")
    public static void main(String[] args) {
        line(System.getSecurityManager(), AccessController.doPrivileged((PrivilegedAction<String>) () -> "result"));
        attempt("checked", () -> AccessController.doPrivileged((PrivilegedExceptionAction<String>) () ->
            { throw new IOException(); }));
        AccessControlContext context = AccessController.getContext();
        line(AccessController.doPrivileged((PrivilegedAction<Integer>) () -> 1, context), context.getDomainCombiner());
        attempt("an app has no permissions", () -> context.checkPermission(new RuntimePermission("anything")));
    }
}
