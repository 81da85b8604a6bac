import java.lang.management.*;

// run: --allow-all
/** An array that needs no collection still passes its pool's threshold. The pool is roe's own. */
public class ManagementNoticesLargeArrays {
    static volatile Object kept;

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(it -> it.getName().equals("Large Object Space")).findFirst().get();
        System.gc();
        pool.setUsageThreshold(pool.getUsage().getUsed() + (2 << 20));
        System.out.println(pool.isUsageThresholdExceeded());
        kept = new byte[4 << 20];
        while (pool.getUsageThresholdCount() == 0) Thread.sleep(5);
        System.out.println(pool.isUsageThresholdExceeded() + " " + pool.getUsageThresholdCount());
    }
}
