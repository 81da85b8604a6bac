import static support.Show.attempt;
import static support.Show.line;

import java.io.File;
import java.io.FilePermission;
import java.security.AccessController;

/** Classes get their protection domains under a security manager, which is not asked about that. */
@SuppressWarnings("removal")
public class SecurityManagerSeesTheClassPath {
    static class Late {
        static void read(String path) {
            AccessController.checkPermission(new FilePermission(path, "read"));
        }
    }

    static class Guard extends SecurityManager {
        @Override
        public void checkRead(String path) {
            throw new SecurityException("asked about " + path);
        }
    }

    public static void main(String[] arguments) throws Exception {
        String own = new File(System.getProperty("java.class.path")).getCanonicalPath();
        String inside = new File(own).isDirectory() ? own + "/any" : own;
        line(Late.class.getName(), support.Show.Action.class.getName(), support.Show.Computation.class.getName());
        System.setSecurityManager(new Guard());
        attempt("its own code", () -> Late.read(inside));
        attempt("another file", () -> Late.read("/elsewhere"));
        attempt("a restricted package", () -> Class.forName("sun.misc.Signal"));
        attempt("an open one", () -> Class.forName("javax.crypto.Cipher", false, Late.class.getClassLoader()));
        Thread thread = new Thread(() -> attempt("in a new thread", () -> Late.read(inside)));
        thread.start();
        thread.join();
    }
}
