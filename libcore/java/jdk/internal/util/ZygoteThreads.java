package jdk.internal.util;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.access.SharedSecrets;
import jdk.internal.ref.CleanerImpl;

/**
 * The JDK's own threads in an app's zygote. Its reference daemons can never be ended, so the VM holds them back for the
 * children to start, and one thread that can be ended does their work meanwhile. Its pools are emptied.
 */
final class ZygoteThreads extends Thread {
    private static final long POLL_NANOSECONDS = 5_000_000;
    private static final long PATIENCE_NANOSECONDS = 2_000_000_000;

    private static ZygoteThreads standIn;
    private volatile boolean isDismissed;

    private final Method hasPending = Internals.method(Reference.class, "hasReferencePendingList");
    private final Method processPending = Internals.method(Reference.class, "processPendingReferences");
    private final Field threadTarget = Internals.field(Thread.class, "target");
    private final Field cleanerQueue = Internals.field(CleanerImpl.class, "queue");
    private final ReferenceQueue<?> finalizable =
            (ReferenceQueue<?>) Internals.staticValue("java.lang.ref.Finalizer", "queue");
    private final Field finalizableHead = Internals.field(ReferenceQueue.class, "head");

    private ZygoteThreads() throws ReflectiveOperationException {
        super(currentThread().getThreadGroup().getParent(), null, "Reference Handler", 0, false);
        setDaemon(true);
    }

    private static native Object[] heldBackThreads();

    static void begin() throws ReflectiveOperationException {
        standIn = new ZygoteThreads();
        standIn.start();
    }

    @Override
    public void run() {
        try {
            for (; !isDismissed; LockSupport.parkNanos(POLL_NANOSECONDS)) handleReferences();
        } catch (ReflectiveOperationException failure) {
            throw new InternalError(failure);
        }
    }

    private boolean handleReferences() throws ReflectiveOperationException {
        boolean hadWork = (Boolean) hasPending.invoke(null);
        if (hadWork) processPending.invoke(null);
        for (Object daemon : heldBackThreads()) {
            if (threadTarget.get(daemon) instanceof CleanerImpl cleaner) clean((ReferenceQueue<?>) cleanerQueue.get(cleaner));
        }
        if (finalizableHead.get(finalizable) != null) SharedSecrets.getJavaLangRefAccess().runFinalization();
        return hadWork;
    }

    private static void clean(ReferenceQueue<?> queue) {
        for (Reference<?> reference; (reference = queue.poll()) != null; ) {
            try {
                ((Cleaner.Cleanable) reference).clean();
            } catch (Throwable ignored) {
                // As a cleaner's own thread does.
            }
        }
    }

    /** After end: does what the last collection left to the daemons, and returns whether there was anything. */
    static boolean settleReferences() throws ReflectiveOperationException {
        return standIn.handleReferences();
    }

    /** Ends the JDK's threads, and gives the app's a moment, since shutting a pool down does not wait for them. */
    static void end() throws ReflectiveOperationException, InterruptedException {
        Thread.interrupted(); // the app's code may have left this set, which would cut each wait short
        if (Internals.initializedClass("java.util.concurrent.ForkJoinPool") != null) emptyCommonPool();
        Object reapers = Internals.staticValue("java.lang.ProcessHandleImpl", "processReaperExecutor");
        if (reapers instanceof ExecutorService pool) pool.shutdown(); // each child makes another
        long deadline = System.nanoTime() + PATIENCE_NANOSECONDS;
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread == currentThread() || thread == standIn) continue;
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
        standIn.isDismissed = true;
        LockSupport.unpark(standIn);
        standIn.join();
    }

    /** The pool is a constant, so the same object is given the fields of a new one. A busy one keeps its threads. */
    private static void emptyCommonPool() throws ReflectiveOperationException, InterruptedException {
        ForkJoinPool pool = ForkJoinPool.commonPool();
        if (pool.getPoolSize() == 0 || !pool.awaitQuiescence(PATIENCE_NANOSECONDS, TimeUnit.NANOSECONDS)) return;
        Internals.method(ForkJoinPool.class, "tryTerminate", boolean.class, boolean.class).invoke(pool, true, true);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread instanceof ForkJoinWorkerThread worker && worker.getPool() == pool) {
                thread.join();
            }
        }
        Constructor<ForkJoinPool> constructor = ForkJoinPool.class.getDeclaredConstructor(byte.class);
        constructor.setAccessible(true);
        ForkJoinPool fresh = constructor.newInstance((byte) 0);
        for (Field field : ForkJoinPool.class.getDeclaredFields()) {
            field.setAccessible(true);
            if (!Modifier.isStatic(field.getModifiers())) field.set(pool, field.get(fresh));
        }
    }
}
