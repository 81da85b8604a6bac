import static support.Show.line;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** Another thread's stack can be read while it waits. */
public class StacksOfOtherThreads {
    static void waitHere(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException thrown) {
            throw new AssertionError(thrown);
        }
    }

    public static void main(String[] args) throws Throwable {
        CountDownLatch latch = new CountDownLatch(1);
        Thread thread = new Thread() {
            @Override public void run() { waitHere(latch); }
        };
        line(thread.getStackTrace().length);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (StackTraceElement frame : thread.getStackTrace()) {
            line(frame.getClassName(), frame.getMethodName(), frame.getLineNumber());
        }
        Map<Thread, StackTraceElement[]> all = Thread.getAllStackTraces();
        line(Arrays.equals(all.get(thread), thread.getStackTrace()), all.containsKey(Thread.currentThread()));
        latch.countDown();
        thread.join();
        line(thread.getStackTrace().length);
    }
}
