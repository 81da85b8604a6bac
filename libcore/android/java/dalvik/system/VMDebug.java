package dalvik.system;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

public final class VMDebug {
    private VMDebug() {}

    public static boolean isDebuggerConnected() {
        return false;
    }

    public static boolean isDebuggingEnabled() {
        return false;
    }

    public static long lastDebuggerActivity() {
        return -1;
    }

    public static long threadCpuTimeNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    public static int getLoadedClassCount() {
        return ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
    }

    public static String[] getVmFeatureList() {
        return new String[] {"hprof-heap-dump"};
    }

    public static int getMethodTracingMode() {
        return 0;
    }

    /** Android takes any name and replaces the file; the bean does neither. */
    public static void dumpHprofData(String path) throws IOException {
        Path fresh = Path.of(path + "." + System.nanoTime() + ".hprof");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(fresh.toString(), true);
        Files.move(fresh, Path.of(path), StandardCopyOption.REPLACE_EXISTING);
    }

    /** Null for a figure that roe does not keep. */
    public static String getRuntimeStat(String name) {
        return getRuntimeStats().get(name);
    }

    public static Map<String, String> getRuntimeStats() {
        long count = 0;
        long milliseconds = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += collector.getCollectionCount();
            milliseconds += collector.getCollectionTime();
        }
        return Map.of("art.gc.gc-count", Long.toString(count), "art.gc.gc-time", Long.toString(milliseconds));
    }
}
