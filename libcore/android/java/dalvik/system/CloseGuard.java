package dalvik.system;

import android.util.Log;
import java.util.Objects;

/** Tells where a resource was opened, if its owner finds that it was never closed. */
public final class CloseGuard {
    public interface Reporter {
        void report(String message, Throwable allocationSite);
    }

    private static volatile boolean isEnabled = true;
    private static volatile Reporter reporter = (message, site) -> Log.w("System", message, site);

    private Throwable site;

    private CloseGuard() {}

    public static CloseGuard get() {
        return new CloseGuard();
    }

    public static void setEnabled(boolean enabled) {
        isEnabled = enabled;
    }

    public static boolean isEnabled() {
        return isEnabled;
    }

    public static void setReporter(Reporter replacement) {
        reporter = Objects.requireNonNull(replacement, "reporter == null");
    }

    public static Reporter getReporter() {
        return reporter;
    }

    public void open(String closer) {
        Objects.requireNonNull(closer, "closer == null");
        if (isEnabled) site = new Throwable("Explicit termination method '" + closer + "' not called");
    }

    public void close() {
        site = null;
    }

    public void warnIfOpen() {
        if (site != null) reporter.report("A resource was never released. It was acquired here:", site);
    }
}
