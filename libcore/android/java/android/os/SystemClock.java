package android.os;

import android.system.Kernel;

public final class SystemClock {
    private static final int CLOCK_THREAD_CPUTIME_ID = 3, CLOCK_BOOTTIME = 7;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private SystemClock() {}

    public static long uptimeNanos() {
        return System.nanoTime();
    }

    public static long uptimeMillis() {
        return uptimeNanos() / NANOS_PER_MILLI;
    }

    public static long elapsedRealtimeNanos() {
        return Kernel.clockNanos(CLOCK_BOOTTIME);
    }

    public static long elapsedRealtime() {
        return elapsedRealtimeNanos() / NANOS_PER_MILLI;
    }

    public static long currentThreadTimeMillis() {
        return Kernel.clockNanos(CLOCK_THREAD_CPUTIME_ID) / NANOS_PER_MILLI;
    }

    /** An interrupt does not end it, and is kept. */
    public static void sleep(long milliseconds) {
        boolean wasInterrupted = false;
        long start = uptimeMillis();
        for (long left = milliseconds; left > 0; left = milliseconds - (uptimeMillis() - start)) {
            try {
                Thread.sleep(left);
            } catch (InterruptedException interrupt) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) Thread.currentThread().interrupt();
    }
}
