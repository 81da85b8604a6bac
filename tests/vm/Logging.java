import static support.Show.line;

import java.lang.ref.Reference;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/** java.util.logging and System.Logger find their caller. */
public class Logging {
    public static void main(String[] args) {
        Logger logger = Logger.getLogger("app");
        logger.setUseParentHandlers(false);
        logger.addHandler(new StreamHandler() {
            @Override public void publish(LogRecord entry) {
                line(entry.getLevel(), entry.getSourceClassName(), entry.getSourceMethodName(),
                    getFormatter().formatMessage(entry));
            }
        });
        logger.log(Level.WARNING, "{0} and {1}", new Object[] {"this", "that"});
        logger.fine("too fine");
        System.getLogger("app").log(System.Logger.Level.ERROR, "through the platform");
        Reference.reachabilityFence(logger);
    }
}
