import static support.Show.line;

import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.TreeMap;

/** ThreadInfo names the frame that took each monitor, and has the times of waiting once those are asked for. */
public class ThreadInfoTellsWhereAndHowLong {
    static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    static Object shared = new StringBuilder();

    static ThreadInfo own() {
        return threads.getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false)[0];
    }

    static synchronized ThreadInfo outer(Object lock) {
        return middle(lock);
    }

    static ThreadInfo middle(Object lock) {
        synchronized (lock) {
            return inner(lock);
        }
    }

    static ThreadInfo inner(Object lock) {
        return lock == null ? null : own();
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, String> takers = new TreeMap<>();
        for (MonitorInfo monitor : outer(shared).getLockedMonitors()) {
            takers.put(monitor.getClassName(), monitor.getLockedStackFrame().getMethodName());
        }
        line(takers);
        line(own().getWaitedTime(), own().getBlockedTime());
        threads.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(30);
        line(threads.isThreadContentionMonitoringEnabled(), own().getWaitedTime() >= 25, own().getBlockedTime() >= 0);
        threads.setThreadContentionMonitoringEnabled(false);
        line(own().getWaitedTime());
    }
}
