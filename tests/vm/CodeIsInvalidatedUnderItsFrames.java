import static support.Show.line;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.CountDownLatch;

/** A class that is loaded late overrides a method whose callers are running, at every kind of place where they stand. */
public class CodeIsInvalidatedUnderItsFrames {
    static final int WARM_UP = 20_000;

    /** By name, so that nothing loads it before. */
    static <T> T late(String name, Class<T> type) {
        try {
            return type.cast(Class.forName("CodeIsInvalidatedUnderItsFrames$" + name).getDeclaredConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /* Callers that wait for a result of each type, and for an exception. */

    static class Scale { int of(int n) { return n; } }
    static class DoubleScale extends Scale { int of(int n) { return 2 * n; } }

    static Scale scale = new Scale();

    static int asInt(int depth, boolean loads) {
        if (depth > 0) return (int) asLong(depth - 1, loads) + scale.of(depth);
        if (loads) {
            scale = late("DoubleScale", Scale.class);
            System.gc();
            throw new IllegalStateException("7");
        }
        return 1;
    }

    static long asLong(int depth, boolean loads) {
        long kept = (long) depth << 40;
        return (long) asDouble(depth, loads) + scale.of(3) + kept;
    }

    static double asDouble(int depth, boolean loads) {
        double kept = depth / 8.0;
        return asFloat(depth, loads) + scale.of(5) + kept;
    }

    static float asFloat(int depth, boolean loads) {
        return asObject(depth, loads)[1] % 1000 + scale.of(7);
    }

    static int[] asObject(int depth, boolean loads) {
        int[] unshared = {depth, 0};
        try {
            unshared[1] = asInt(depth, loads);
        } catch (IllegalStateException e) {
            unshared[1] = Integer.parseInt(e.getMessage());
        }
        return new int[] {0, unshared[0] + unshared[1] + scale.of(11)};
    }

    /* A thread that spins, and one that waits for a lock. */

    static class Signal { boolean isSet() { return false; } }
    static class Set extends Signal { boolean isSet() { return true; } }

    static volatile Signal signal = new Signal();
    static final Object lock = new Object();

    static String spin(long turns, CountDownLatch started) {
        StringBuilder held = new StringBuilder("spun");
        double half = turns / 2.0;
        synchronized (held) {
            for (long i = 0; i < turns && !signal.isSet(); i++) {
                if (i == 1) started.countDown();
            }
            return held + " " + half + " " + Thread.holdsLock(held);
        }
    }

    static boolean underLock() {
        synchronized (lock) {
            return signal.isSet();
        }
    }

    static void otherThreads() throws InterruptedException {
        for (int i = 0; i < WARM_UP; i++) {
            spin(3, new CountDownLatch(1));
            underLock();
        }
        CountDownLatch started = new CountDownLatch(1);
        String[] seen = new String[2];
        Thread spinner = new Thread(() -> seen[0] = spin(Long.MAX_VALUE, started));
        Thread waiter = new Thread(() -> seen[1] = underLock() + " " + Thread.holdsLock(lock));
        synchronized (lock) {
            spinner.start();
            waiter.start();
            started.await();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            signal = late("Set", Signal.class);
        }
        spinner.join();
        waiter.join();
        line(seen[0]);
        line(seen[1]);
    }

    /* A call site that is given a new target. */

    static final MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle invoker = site.dynamicInvoker();

    static int around(Runnable between) throws Throwable {
        int before = (int) invoker.invokeExact();
        between.run();
        return 10 * before + (int) invoker.invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        long total = 0;
        for (int i = 0; i < WARM_UP; i++) total += asInt(2, false);
        line(total);
        line(asInt(300, true));
        otherThreads();
        for (int i = 0; i < WARM_UP; i++) total += around(() -> {});
        line(total);
        line(around(() -> site.setTarget(MethodHandles.constant(int.class, 2))));
    }
}
