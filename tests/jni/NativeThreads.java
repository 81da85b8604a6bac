import java.util.Arrays;

/** Threads that native code attaches, and collections while other threads are in native code. */
public class NativeThreads {
    static final Object lock = new Object();
    static Thread attached;

    static native String runAttached(String name, ThreadGroup group, boolean daemon);
    static native void incrementCritically(int[] counters);
    static native void awaitRelease();
    static native void release();

    static void visit() {
        attached = Thread.currentThread();
        System.out.println(attached.getName() + " " + attached.getThreadGroup().getName() + " " + attached.isDaemon()
                + " " + attached.isAlive() + " " + Thread.holdsLock(lock) + " "
                + new Throwable().getStackTrace().length);
    }

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("threads");
        System.out.println(runAttached("named", new ThreadGroup("own"), false));
        System.out.println(runAttached(null, null, true));
        synchronized (lock) {
            System.out.println("detaching released the lock; alive: " + attached.isAlive());
        }

        Thread blocked = new Thread(NativeThreads::awaitRelease);
        int[] counters = new int[1000];
        Thread counter = new Thread(() -> {
            for (int i = 0; i < 5000; i++) incrementCritically(counters);
        });
        blocked.start();
        counter.start();
        for (int i = 0; i < 5; i++) System.gc();
        counter.join();
        release();
        blocked.join();
        System.out.println(Arrays.stream(counters).summaryStatistics());
    }
}
