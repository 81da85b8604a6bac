import static support.Show.attempt;
import static support.Show.line;

import java.lang.management.*;
import java.util.concurrent.CountDownLatch;
import javax.management.ObjectName;

// options: -Dgiven=yes -Xmx64m
// run: --allow-all
/** The platform's beans follow what the program does. */
public class ManagementBeans {
    static class LoadedLate {}

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    static void runtime() throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        line("arguments", runtime.getInputArguments().contains("-Dgiven=yes"));
        line("pid", runtime.getPid() == ProcessHandle.current().pid());
        long uptime = runtime.getUptime();
        Thread.sleep(20);
        line("uptime", runtime.getUptime() >= uptime + 20);
        line("start", Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000);
        line("processors", ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors()
                == Runtime.getRuntime().availableProcessors());
        long classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        new LoadedLate();
        line("classes", ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() > classes);
    }

    static void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        byte[] block = new byte[8 << 20];
        MemoryUsage usage = memory.getHeapMemoryUsage();
        line("heap", usage.getUsed() >= block.length, usage.getMax() <= 64 << 20);
        line("other", memory.getNonHeapMemoryUsage().getUsed() > 0);
        block = null;
        long before = collections();
        memory.gc();
        line("collected", collections() > before);
        long peak = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) peak += pool.getPeakUsage().getUsed();
            if (pool.getMemoryManagerNames().length == 0) line("unmanaged", pool.getName());
        }
        line("peak", peak >= 8 << 20);
    }

    static void threads() throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int count = threads.getThreadCount(), daemons = threads.getDaemonThreadCount();
        long started = threads.getTotalStartedThreadCount();
        CountDownLatch done = new CountDownLatch(1);
        Thread worker = new Thread(() -> {
            while (threads.getCurrentThreadCpuTime() < 20_000_000) Thread.onSpinWait();
            attempt("await", () -> done.await());
        }, "worker");
        worker.start();
        while (worker.getState() != Thread.State.WAITING) Thread.sleep(1);
        line("counts", threads.getThreadCount() - count, threads.getDaemonThreadCount() - daemons,
                threads.getTotalStartedThreadCount() - started, threads.getPeakThreadCount() > count);
        line("time", threads.getThreadCpuTime(worker.getId()) >= 20_000_000, threads.getThreadUserTime(worker.getId()) >= 0);
        ThreadInfo info = threads.getThreadInfo(worker.getId(), 2);
        line(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getWaitedCount() > 0);
        for (StackTraceElement frame : info.getStackTrace()) line(frame);
        done.countDown();
        worker.join();
        line("ended", threads.getThreadInfo(worker.getId()), threads.getThreadCpuTime(worker.getId()));
    }

    public static void main(String[] args) throws Exception {
        runtime();
        memory();
        threads();
        var server = ManagementFactory.getPlatformMBeanServer();
        line(server.getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));
        line(server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage").getClass());
    }
}
