import static support.Show.line;

import com.sun.management.ThreadMXBean;
import java.lang.management.*;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;

// options: -Xmx128m
// run: --allow-all
/** Pools and allocation counters move by what the program allocates and drops. */
public class ManagementMeasuresMemory {
    static final int MIB = 1 << 20;
    static volatile Object kept;

    static long sum(Function<MemoryPoolMXBean, MemoryUsage> usage) {
        long sum = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) sum += usage.apply(pool).getUsed();
        }
        return sum;
    }

    static boolean isAbout(long bytes, long wanted) {
        return Math.abs(bytes - wanted) <= 4 * MIB;
    }

    static void pools() {
        System.gc();
        long base = sum(MemoryPoolMXBean::getCollectionUsage);
        kept = new byte[24 * MIB];
        line("used", isAbout(sum(MemoryPoolMXBean::getUsage) - base, 24 * MIB));
        System.gc();
        line("survived", isAbout(sum(MemoryPoolMXBean::getCollectionUsage) - base, 24 * MIB));
        line("adds up", isAbout(sum(MemoryPoolMXBean::getUsage), ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()));
        kept = null;
        System.gc();
        line("freed", isAbout(sum(MemoryPoolMXBean::getCollectionUsage), base));
        line("peak", sum(MemoryPoolMXBean::getPeakUsage) >= 24 * MIB);
        ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::resetPeakUsage);
        line("reset", sum(MemoryPoolMXBean::getPeakUsage) < 24 * MIB);
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans()) {
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                if (List.of(manager.getMemoryPoolNames()).contains(pool.getName())
                        != List.of(pool.getMemoryManagerNames()).contains(manager.getName())) {
                    line("disagree", manager.getName(), pool.getName());
                }
            }
        }
    }

    /** Each array takes 1,016 bytes. */
    static void allocate(int count) {
        for (int i = 0; i < count; i++) kept = new byte[1000];
    }

    static void threads() throws InterruptedException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        threads.getCurrentThreadAllocatedBytes();
        long before = threads.getCurrentThreadAllocatedBytes();
        allocate(3000);
        kept = new byte[MIB];
        long own = threads.getCurrentThreadAllocatedBytes() - before;
        line("own", Math.abs(own - (3000 * 1016 + MIB)) < 1000);

        CountDownLatch allocated = new CountDownLatch(1), measured = new CountDownLatch(1);
        Thread worker = new Thread(() -> {
            allocate(1000);
            allocated.countDown();
            while (measured.getCount() > 0) Thread.yield();
        });
        long total = threads.getTotalThreadAllocatedBytes();
        worker.start();
        allocated.await();
        line("another's", threads.getThreadAllocatedBytes(new long[] {worker.getId()})[0] / 100_000);
        measured.countDown();
        worker.join();
        line("ended", threads.getThreadAllocatedBytes(worker.getId()));
        line("total", threads.getTotalThreadAllocatedBytes() - total >= 1000 * 1016);
    }

    public static void main(String[] args) throws Exception {
        pools();
        threads();
    }
}
