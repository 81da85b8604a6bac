import static support.Show.line;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

// options: -Xmx128m
// run: --allow-all
/** Thresholds, listeners and getLastGcInfo. The names of pools and collectors differ, so none is printed. */
public class ManagementNotifies {
    static final int MIB = 1 << 20;
    static final BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
    static final List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
    static volatile Thread teller;
    static volatile Object kept;

    static final NotificationListener listener = (notification, handback) -> {
        teller = Thread.currentThread();
        heard.add(notification);
    };

    static Notification next() throws InterruptedException {
        return Objects.requireNonNull(heard.poll(60, TimeUnit.SECONDS), "no notification came");
    }

    static long used(Map<String, MemoryUsage> usages) {
        return usages.values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }

    static void collections() throws Exception {
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        line("none yet", collectors.stream().allMatch(it -> it.getLastGcInfo() != null || it.getCollectionCount() == 0));
        NotificationFilter explicit = it -> GarbageCollectionNotificationInfo.from((CompositeData) it.getUserData())
                .getGcCause().equals("System.gc()");
        for (var collector : collectors) ((NotificationEmitter) collector).addNotificationListener(listener, explicit, null);
        kept = new byte[24 * MIB];
        System.gc();
        long start = ManagementFactory.getRuntimeMXBean().getUptime();
        kept = null;
        System.gc();
        var first = GarbageCollectionNotificationInfo.from((CompositeData) next().getUserData());
        Notification notification = next();
        var second = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
        GcInfo info = second.getGcInfo();
        line(notification.getType(), second.getGcAction(), second.getGcCause(), info.getId() > first.getGcInfo().getId());
        line(teller.getName(), teller.isDaemon(), teller.getThreadGroup().getName());
        line("freed", used(info.getMemoryUsageBeforeGc()) - used(info.getMemoryUsageAfterGc()) > 20 * MIB);
        line("times", info.getDuration() >= 0, Math.abs(info.getStartTime() - start) < 60_000,
                Math.abs(notification.getTimeStamp() - System.currentTimeMillis()) < 60_000);
        line("pools", info.getMemoryUsageAfterGc().size() == pools.size());
        for (var collector : collectors) {
            ((NotificationEmitter) collector).removeNotificationListener(listener);
            if (!collector.getName().equals(second.getGcName())) continue;
            long countBefore = collector.getCollectionCount(); // a collection may come between any two of these calls
            GcInfo last = collector.getLastGcInfo();
            line("last", countBefore <= last.getId() && last.getId() <= collector.getCollectionCount(), last.getId() >= info.getId());
            line(new TreeSet<>(last.getCompositeType().keySet()), (Integer) last.get("GcThreadCount") > 0);
        }
    }

    static MemoryPoolMXBean fullestPool() {
        return pools.stream().filter(it -> it.getType() == MemoryType.HEAP)
                .max(Comparator.comparingLong(it -> it.getUsage().getUsed())).get();
    }

    static void describeNext(MemoryPoolMXBean pool) throws InterruptedException {
        Notification notification = next();
        var info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        line(notification.getType(), info.getPoolName().equals(pool.getName()), info.getCount(),
                info.getUsage().getUsed() >= 20 * MIB);
    }

    /** G1 may see a pool's usage one collection late. */
    static void collectAndWait() throws InterruptedException {
        System.gc();
        Thread.sleep(20);
    }

    static void thresholds() throws Exception {
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener(listener, null, null);
        kept = new byte[24 * MIB];
        System.gc();
        MemoryPoolMXBean pool = fullestPool();
        line("supported", pool.isUsageThresholdSupported(), pool.isCollectionUsageThresholdSupported());
        pool.setUsageThreshold(20 * MIB);
        describeNext(pool);
        System.gc();
        kept = null;
        System.gc();
        while (pool.isUsageThresholdExceeded()) collectAndWait();
        line("crossed once", pool.getUsageThresholdCount());
        kept = new byte[24 * MIB];
        while (heard.isEmpty()) collectAndWait();
        describeNext(pool);
        pool.setUsageThreshold(0);

        pool.setCollectionUsageThreshold(20 * MIB);
        System.gc();
        Notification notification = next();
        line(notification.getType(), pool.isCollectionUsageThresholdExceeded());
        long count = pool.getCollectionUsageThresholdCount();
        System.gc();
        while (pool.getCollectionUsageThresholdCount() == count) Thread.sleep(5);
        kept = null;
        System.gc();
        while (pool.isCollectionUsageThresholdExceeded()) collectAndWait();
        pool.setCollectionUsageThreshold(0);
    }

    static void metadataThreshold() throws Exception {
        MemoryPoolMXBean pool = pools.stream().filter(it -> it.getName().startsWith("Meta")).findFirst().get();
        line("metadata", pool.isUsageThresholdSupported(), pool.isCollectionUsageThresholdSupported());
        long threshold = pool.getUsage().getUsed() + 64 * 1024;
        pool.setUsageThreshold(threshold);
        List<Object> proxies = new ArrayList<>();
        while (pool.getUsage().getUsed() < threshold) {
            proxies.add(java.lang.reflect.Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {List.class}, (a, b, c) -> null));
        }
        while (pool.getUsageThresholdCount() == 0) collectAndWait();
        java.lang.ref.Reference.reachabilityFence(proxies);
    }

    public static void main(String[] args) throws Exception {
        collections();
        thresholds();
        metadataThreshold();
    }
}
