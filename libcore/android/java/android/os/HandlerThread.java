package android.os;

import java.util.concurrent.CompletableFuture;

public class HandlerThread extends Thread {
    private final CompletableFuture<Looper> looper = new CompletableFuture<>();
    private final int priority;
    private volatile int tid = -1;

    public HandlerThread(String name) {
        this(name, Process.THREAD_PRIORITY_DEFAULT);
    }

    public HandlerThread(String name, int priority) {
        super(name);
        this.priority = priority;
    }

    protected void onLooperPrepared() {}

    @Override
    public void run() {
        try {
            tid = Process.myTid();
            Looper.prepare();
        } finally {
            looper.complete(Looper.myLooper());
        }
        Process.setThreadPriority(priority);
        onLooperPrepared();
        Looper.loop();
        tid = -1;
    }

    /** Null unless the thread is running. */
    public Looper getLooper() {
        return isAlive() ? looper.join() : null;
    }

    public int getThreadId() {
        return tid;
    }

    public boolean quit() {
        Looper running = getLooper();
        if (running != null) running.quit();
        return running != null;
    }

    public boolean quitSafely() {
        Looper running = getLooper();
        if (running != null) running.quitSafely();
        return running != null;
    }
}
