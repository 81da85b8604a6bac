import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Threads, pools, futures, locks and atomics. */
final class Threads {
    private static final ThreadLocal<int[]> OWN = ThreadLocal.withInitial(() -> new int[1]);

    private final AtomicInteger small = new AtomicInteger();
    private final AtomicLong large = new AtomicLong();
    private final AtomicBoolean flag = new AtomicBoolean();
    private final AtomicReference<String> name = new AtomicReference<>("");
    private final LongAdder adder = new LongAdder();
    private final Lock lock = new ReentrantLock();
    private final ReadWriteLock shared = new ReentrantReadWriteLock();
    private final Semaphore permits = new Semaphore(1);

    static void run() throws Exception {
        new Threads().pools();
        handOver(new ArrayBlockingQueue<>(2));
        handOver(new LinkedBlockingQueue<>(2));
        commonPool();
        timers();
    }

    private static void commonPool() {
        LibraryTraining.use(LongStream.range(0, 500).parallel().filter(number -> number % 2 == 0).sum(),
                Data.WORDS.parallelStream().collect(Collectors.groupingByConcurrent(String::length)));
        Data.WORDS.parallelStream().forEach(LibraryTraining::use);
        CompletableFuture<String> name = CompletableFuture.supplyAsync(() -> Thread.currentThread().getName());
        CompletableFuture.allOf(name.thenApplyAsync(String::length), CompletableFuture.runAsync(Thread::yield)).join();
        LibraryTraining.use(name.thenApply(Integer::parseInt).exceptionally(failure -> 0).join());
    }

    private static void timers() throws Exception {
        Object signal = new Object();
        Timer timer = new Timer();
        synchronized (signal) {
            timer.schedule(new TimerTask() {
                @Override
                public void run() {
                    synchronized (signal) {
                        signal.notifyAll();
                    }
                }
            }, 1);
            signal.wait();
        }
        timer.cancel();
        ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
        Future<?> repeated = pool.scheduleAtFixedRate(Thread::yield, 0, 1, TimeUnit.MILLISECONDS);
        LibraryTraining.use(pool.schedule(() -> "", 2, TimeUnit.MILLISECONDS).get(1, TimeUnit.MINUTES));
        LibraryTraining.use(repeated.cancel(true), pool.shutdownNow(), pool.awaitTermination(1, TimeUnit.MINUTES));
    }

    private int step() {
        for (Lock each : List.of(lock, shared.readLock(), shared.writeLock())) {
            each.lock();
            try {
                OWN.get()[0]++;
                Thread.yield();
            } finally {
                each.unlock();
            }
        }
        permits.acquireUninterruptibly();
        permits.release();
        adder.increment();
        LibraryTraining.use(large.addAndGet(2), large.get(), flag.compareAndSet(false, true), flag.get(), adder.sum(),
                name.updateAndGet(String::trim), Thread.currentThread().getName());
        return small.incrementAndGet();
    }

    private void pools() throws Exception {
        for (ExecutorService pool : List.of(Executors.newFixedThreadPool(3), Executors.newCachedThreadPool(),
                Executors.newScheduledThreadPool(1), new ForkJoinPool(2))) {
            for (Future<Integer> future : pool.invokeAll(Collections.<Callable<Integer>>nCopies(12, this::step))) {
                future.get();
            }
            CountDownLatch done = new CountDownLatch(5);
            for (int i = 0; i < 5; i++) {
                CompletableFuture<Integer> first = CompletableFuture.supplyAsync(this::step, pool);
                first.thenApply(number -> number + 1).thenCompose(CompletableFuture::completedFuture)
                        .thenCombine(first, Integer::sum).thenAccept(LibraryTraining::use).join();
                pool.submit(done::countDown);
            }
            done.await();
            pool.shutdown();
            LibraryTraining.use(pool.awaitTermination(1, TimeUnit.MINUTES));
        }
    }

    private static void handOver(BlockingQueue<Integer> queue) throws InterruptedException {
        Thread producer = new Thread(() -> {
            try {
                for (int i = 0; i < 20; i++) queue.put(i);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        });
        producer.start();
        for (int i = 0; i < 20; i++) queue.take();
        producer.join();
    }
}
