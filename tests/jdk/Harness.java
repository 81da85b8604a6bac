import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs a test's main method under the conditions that the JDK's tests assume: an exception that ends any of its threads
 * fails it, and threads that it leaves running do not keep it waiting.
 */
public class Harness extends ThreadGroup {
    private volatile boolean failed;

    private Harness() {
        super("MainThreadGroup");
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (thrown instanceof ThreadDeath) return;
        failed = true;
        System.err.print("Uncaught: ");
        thrown.printStackTrace();
    }

    public static void main(String[] arguments) throws Exception {
        Method main = Class.forName(arguments[0], false, Harness.class.getClassLoader()).getMethod("main", String[].class);
        if (!main.canAccess(null)) main.setAccessible(true);
        Harness group = new Harness();
        Thread thread = new Thread(group, "MainThread") {
            @Override
            public void run() {
                try {
                    main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
                } catch (InvocationTargetException wrapped) {
                    group.uncaughtException(this, wrapped.getCause());
                } catch (IllegalAccessException | LinkageError thrown) {
                    group.uncaughtException(this, thrown);
                }
            }
        };
        thread.start();
        thread.join();
        System.exit(group.failed ? 1 : 0);
    }
}
